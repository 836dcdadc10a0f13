import { t } from "@rbxts/t";
import { Address, makeAddress } from "../../engine/address";
import { JOURNAL_FIELD, JOURNAL_STORE, JournalEntry, JournalRecord } from "../../shared/journalFormat";
import { DEFAULT_SCOPE } from "../../shared/limits";
import { FORMAT_VERSION } from "../../shared/profileFormat";

/** A server that has changed nothing has no journal yet, and would store its first change at once. */
export const NO_JOURNAL: JournalRecord = { [JOURNAL_FIELD]: FORMAT_VERSION, beat: 0, interval: 0, entries: {} };

const isJournal = t.interface({
	[JOURNAL_FIELD]: t.number,
	beat: t.number,
	interval: t.number,
	entries: t.table,
	wanted: t.optional(t.array(t.string)),
});
const isEntry = t.interface({ base: t.number, revision: t.number, differences: t.array(t.table) });

export function journalAddress(id: string): Address {
	return makeAddress(JOURNAL_STORE, DEFAULT_SCOPE, false, id);
}

/** The store is the module's own, so what is not a journal there holds nobody's data. */
export function readJournal(value: unknown): JournalRecord {
	return isJournal(value) ? (value as JournalRecord) : NO_JOURNAL;
}

export function entryOf({ entries }: JournalRecord, session: string): JournalEntry | undefined {
	return isEntry(entries[session]) ? entries[session] : undefined;
}
