import { isDeepStrictEqual } from "node:util";
import { FORMAT_FIELD, type Leftover } from "../../../src/shared/profileFormat";
import { eraseRecord } from "../../../src/shared/recordRules";
import { CloudError, expected } from "../errors";
import { ifDifferent } from "../writes/edits";
import type { Entry, EntryApi } from "../writes/entryApi";
import { writeEntry } from "../writes/writeEntry";
import { clearEntry } from "./journals";
import { heldError, inspectLock, readWithHold, sealFor } from "./locks";
import { signalHolder } from "./mail";
import { salvageRecord, toJson } from "./record";

/** An ordinary hand-over is over well within this. */
const HAND_OVER = 5000;
const POLL = 1000;

/** Sealing a living server's journal disturbs its other players, so it is first asked to let this one go. */
export async function askForRelease(api: EntryApi, key: string): Promise<void> {
	const { transport } = api;
	const { hold } = await readWithHold(api, key);
	if (!hold?.isLive || (await signalHolder(transport, "nudge", hold.lock))) return;
	for (const until = transport.clock.now() + HAND_OVER; transport.clock.now() < until;) {
		await transport.clock.sleep(POLL);
		if (!(await readWithHold(api, key)).hold?.isLive) return;
	}
}

async function clearJournals(api: EntryApi, key: string, leftovers: readonly Leftover[]): Promise<void> {
	try {
		for (const leftover of leftovers) await clearEntry(api.transport, leftover);
		await writeEntry(api, key, (stored) => {
			const record = salvageRecord(stored?.value);
			if (!isDeepStrictEqual(record.leftovers, leftovers)) return undefined;
			return { value: toJson({ ...record, leftovers: undefined }) };
		});
	} catch (thrown) {
		const { kind, message } = expected(thrown);
		const reason = `the profile is erased, but a journal may still hold some of its data. Erase it again (${message})`;
		throw new CloudError(kind, reason, { outcome: "unknown", cause: message });
	}
}

/**
 * Leaves only the marker that stops the player's old data from being imported again. The marker names the journals
 * until they are cleared, so a second run finishes what a first one left. Resolves to what was erased.
 */
export async function eraseProfile(api: EntryApi, key: string, evenIfHeld: boolean): Promise<Entry | undefined> {
	let erased: Entry | undefined;
	let leftovers: readonly Leftover[] | undefined;
	await writeEntry(api, key, async (stored) => {
		const hold = await inspectLock(api.transport, stored);
		if (hold?.isLive && !evenIfHeld) throw heldError();
		const record = salvageRecord(stored?.value);
		erased = hold?.shown ?? stored;
		leftovers = record.leftovers;
		if (hold?.lock.journal) {
			await sealFor(api.transport, hold, evenIfHeld);
			leftovers = [...(leftovers ?? []), { journal: hold.lock.journal, session: hold.lock.session }];
		}
		// A server that knows only format 1 must still be able to load the player afresh.
		const marker = { ...eraseRecord({ ...record, leftovers }), [FORMAT_FIELD]: record[FORMAT_FIELD] };
		return ifDifferent({ value: toJson(marker), userIds: [], metadata: {} }, stored);
	});
	if (leftovers?.length) await clearJournals(api, key, leftovers);
	return erased;
}
