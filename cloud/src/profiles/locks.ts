import type { JournalEntry } from "../../../src/shared/journalFormat";
import type { Lock, ProfileRecord } from "../../../src/shared/profileFormat";
import { CloudError } from "../errors";
import type { Transport } from "../http/transport";
import type { Entry, EntryApi } from "../writes/entryApi";
import { type Edit, type WriteLog, writeEntry, type Written } from "../writes/writeEntry";
import { applyEntry } from "./applyEntry";
import { checkGameStore, entryOf, readJournal, sealJournal } from "./journals";
import { isNewer, salvageRecord, toJson } from "./record";

/** From outside the game nobody can hear a holder answer, so this is far longer than a server waits. */
const SILENCE = 3_600_000;

/** A locked profile, and what its holder has left in the journal. */
export interface Hold {
	readonly lock: Lock;
	readonly isLive: boolean;
	/** The beat at which the journal was read, if it has to be sealed before the lock is taken. */
	readonly beatToSeal?: number;
	/** The entry does not fit the record, as when the holder saved between the two reads. */
	readonly isStale: boolean;
	/** The profile with its journal entry applied: as it stands, and as the write that frees the lock leaves it. */
	readonly shown: Entry;
	readonly freed: Entry;
}

export function heldError(): CloudError {
	return new CloudError("locked", "a game server holds this profile. Try again once the player has left.");
}

function withEntry(stored: Entry, record: ProfileRecord, { journal, session }: Lock, entry?: JournalEntry) {
	// A field that is not sound stays, so that it is neither hidden from a reader nor dropped by a transform.
	const applied = { ...(stored.value as object), ...applyEntry(record, entry) };
	const leftovers = journal && entry ? [...(record.leftovers ?? []), { journal, session }] : record.leftovers;
	return {
		shown: { ...stored, value: toJson(applied) },
		freed: { ...stored, value: toJson({ ...applied, lock: undefined, leftovers }) },
	};
}

/** Undefined unless the entry is a locked profile. It only reads. */
export async function inspectLock(transport: Transport, stored: Entry | undefined): Promise<Hold | undefined> {
	const record = salvageRecord(stored?.value);
	const { lock } = record;
	if (!stored || !lock) return undefined;
	const isRecent = (time: number): boolean => transport.robloxTime() - time < SILENCE;
	if (!lock.journal) {
		// A format 1 lock says when its holder wrote it, whatever mail has come since.
		const isLive = isRecent(lock.at ? lock.at * 1000 : stored.info.updatedTime);
		return { lock, isLive, isStale: false, ...withEntry(stored, record, lock) };
	}
	const { journal, writtenAt } = await readJournal(transport, lock.journal);
	const entry = entryOf(journal, lock.session);
	const isStale = (entry?.base ?? 0) > (lock.revision ?? 0);
	const isOver = journal.sealed === true || entry?.released === true;
	return {
		lock,
		isStale,
		isLive: !isOver && isRecent(Math.max(writtenAt, stored.info.updatedTime)),
		beatToSeal: isOver ? undefined : journal.beat,
		...withEntry(stored, record, lock, isStale ? undefined : entry),
	};
}

/** Reads an entry, and the journal of a locked profile, until the two fit or the entry has stayed as it was. */
export async function readWithHold(api: EntryApi, key: string): Promise<{ stored?: Entry; hold?: Hold }> {
	let etag: string | undefined;
	for (let tries = 0; tries < api.transport.attempts; tries++) {
		const stored = await api.read(key);
		const hold = isNewer(stored?.value) ? undefined : await inspectLock(api.transport, stored);
		if (!hold?.isStale || stored?.etag === etag) return { stored, hold };
		etag = stored?.etag;
	}
	throw new CloudError("unavailable", "the profile was saved between each read of it and of its journal.");
}

/** The entry as the game has it: a held or crashed profile comes with its journal entry applied. */
export async function readLatest(api: EntryApi, key: string): Promise<Entry | undefined> {
	const { stored, hold } = await readWithHold(api, key);
	return hold?.shown ?? stored;
}

/** Comes before the write that takes the lock. It throws if the holder has shown life since, unless `evenIfHeld`. */
export async function sealFor(transport: Transport, { lock, beatToSeal }: Hold, evenIfHeld = false): Promise<void> {
	if (!lock.journal || beatToSeal === undefined) return;
	const { beat } = await sealJournal(transport, lock.journal, evenIfHeld ? undefined : beatToSeal);
	if (!evenIfHeld && beat !== beatToSeal) throw heldError();
}

/** Writes an entry, unless it is a profile in use. A lock that is no longer live is freed in the same write. */
export function editEntry(api: EntryApi, key: string, edit: Edit, log?: WriteLog): Promise<Written> {
	checkGameStore(api.store);
	const editFreed: Edit = async (stored) => {
		const hold = await inspectLock(api.transport, stored);
		if (hold?.isLive) throw heldError();
		const change = await edit(hold?.freed ?? stored);
		if (change && hold) await sealFor(api.transport, hold);
		return change;
	};
	return writeEntry(api, key, editFreed, log);
}
