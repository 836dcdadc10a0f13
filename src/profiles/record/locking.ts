import { JournalEntry } from "../../shared/journalFormat";
import { FORMAT_FIELD, FORMAT_VERSION, Lock, ProfileRecord } from "../../shared/profileFormat";
import { applyEntry } from "./applyEntry";

function noteLeftover(record: ProfileRecord, { journal, session }: Lock): ProfileRecord {
	return journal === undefined
		? record
		: { ...record, leftovers: [...(record.leftovers ?? []), { journal, session }] };
}

/** The record as its holder left it, with no lock. The holder must have released it, or have had its journal sealed. */
export function recover(record: ProfileRecord, entry: JournalEntry | undefined): ProfileRecord {
	const recovered = { ...applyEntry(record, entry), lock: undefined };
	return entry === undefined ? recovered : noteLeftover(recovered, record.lock!);
}

export function withLock(record: ProfileRecord, lock: Lock | undefined): ProfileRecord {
	return { ...record, [FORMAT_FIELD]: FORMAT_VERSION, lock };
}

/** A holder's write. When its lock stops naming a journal that may have some of the player's data, the record says so. */
export function relock(record: ProfileRecord, lock: Lock | undefined, hasChanged: boolean): ProfileRecord {
	const leavesJournal = hasChanged && lock?.journal !== record.lock!.journal;
	return withLock(leavesJournal ? noteLeftover(record, record.lock!) : record, lock);
}
