import { Leftover } from "../../shared/profileFormat";
import { Runtime } from "../../stores/runtime";
import { readOf, stepOn, Terms } from "../../stores/submit";
import { answer, Step, write } from "../../writes/step";
import { journalAddress, NO_JOURNAL, readJournal } from "../record/readJournal";

/**
 * Takes the entry of a session that is over out of its journal, and tells whether it is gone. The journal itself
 * stays: were a sealed one removed, a holder that had been cut off could create it again.
 */
export function sweep(
	runtime: Runtime,
	{ journal, session }: Leftover,
	terms: Terms & {
		/** Write even if the entry is not there, so that a write which is still on its way cannot bring it. */
		readonly fences?: boolean;
	},
	onDone: (isGone: boolean) => void,
): void {
	const address = journalAddress(journal);
	const needsWrite = (value: unknown) => {
		const stored = readJournal(value);
		return terms.fences ? stored !== NO_JOURNAL : stored.entries[session] !== undefined;
	};
	const step: Step = ({ value }) => {
		if (!needsWrite(value)) return answer(undefined);
		const stored = readJournal(value);
		const entries = { ...stored.entries };
		entries[session] = undefined;
		return write({ value: { ...stored, entries } });
	};
	// Nearly always the holder has taken it out already, and a read costs no write.
	readOf(runtime, address).submit(terms, (read) => {
		if (!read.ok || !needsWrite(read.value)) return onDone(read.ok);
		stepOn(runtime, address, step).submit(terms, (swept) => onDone(swept.ok));
	});
}
