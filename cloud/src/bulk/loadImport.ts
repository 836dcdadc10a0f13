import { createHash } from "node:crypto";
import { DEFAULT_SCOPE } from "../../../src/shared/limits";
import { CloudError } from "../errors";
import { type EntryLine, idOf } from "./entryLines";
import { readEntries } from "./readEntries";
import type { Spool } from "./spool";

export type ImportItem = EntryLine & { readonly line: number };

export interface ImportOptions {
	readonly scope: string;
	readonly ordered?: boolean;
	/** Only these keys. */
	readonly key?: readonly string[];
}

const MAX_FAULTS = 20;

function findMisfit(line: EntryLine, first: EntryLine, { scope, ordered }: ImportOptions): string | undefined {
	if (line.ordered && !ordered) return "this entry is from an ordered store. Add --ordered.";
	if (ordered && !Number.isSafeInteger(line.change.value)) return "an ordered store holds only whole numbers.";
	if ((line.scope === undefined) !== (first.scope === undefined)) return "give a scope on every line, or on none.";
	if (line.scope !== undefined && scope !== DEFAULT_SCOPE) return "this line names its scope. Leave out --scope.";
	return undefined;
}

/**
 * Checks the whole file, and copies it to the spool so that what is written is what was checked. Resolves to a digest
 * of its entries, which line endings and blank lines do not alter.
 */
export async function loadImport(
	file: string,
	options: ImportOptions,
	spool: Spool<ImportItem>,
	onFault: (fault: CloudError) => void,
): Promise<string> {
	const hash = createHash("sha256");
	const [wanted, unseen] = [options.key && new Set(options.key), new Set(options.key)];
	let first: EntryLine | undefined;
	let faults = 0;

	const take = async (number: number, line: EntryLine): Promise<CloudError | undefined> => {
		hash.update(JSON.stringify(line));
		const misfit = findMisfit(line, (first ??= line), options);
		if (misfit) return new CloudError("invalidValue", misfit);
		if (wanted?.has(line.key) === false) return undefined;
		unseen.delete(line.key);
		const earlier = await spool.put(idOf(line), { ...line, line: number });
		if (!earlier || line.replacedBy !== undefined) return undefined;
		const message = `the key ${JSON.stringify(line.key)} is also on line ${earlier.line}. Keep one.`;
		return new CloudError("invalidKey", message);
	};

	for await (const [number, line] of readEntries(file)) {
		const fault = line instanceof CloudError ? line : await take(number, line);
		if (fault) onFault(fault.about(`${file}, line ${number}`));
		if (fault && ++faults >= MAX_FAULTS) break;
	}
	if (faults > 0) {
		const count = faults >= MAX_FAULTS ? `${faults} or more` : faults;
		const advice = 'Each entry is one JSON object, such as {"key":"a","value":1}.';
		throw new CloudError("invalidValue", `Nothing was written. Bad lines in ${file}: ${count}. ${advice}`);
	}
	if (unseen.size === 0) return hash.digest("hex");
	throw new CloudError("notFound", `Nothing was written. ${file} has no entry for ${[...unseen].join(", ")}.`);
}
