// The stored form of a server's journal. The Open Cloud client compiles this file too.

/** The store of every journal, in the default scope. */
export const JOURNAL_STORE = "SafeDataStoreJournals";
/** The field that marks a value as a journal. It holds the version of the profile format. */
export const JOURNAL_FIELD = "safeJournal";

/** Names and array positions, which count from 1. It starts with `data`, `purchases`, `gifts`, `opened` or `uncopied`. */
export type Path = readonly (string | number)[];

/** Puts a value at the path, or with none, removes the name. */
export type Put = readonly [revision: number, path: Path, value?: unknown];
/** In the array at the path, replaces `removed` items from `position` on with `items`. */
export type Splice = readonly [
	revision: number,
	path: Path,
	position: number,
	removed: number,
	items: readonly unknown[],
];
export type Difference = Put | Splice;

/** What one session has changed since it last saved. */
export interface JournalEntry {
	/** It fits a record whose lock has a revision from `base` up to `revision`. */
	readonly base: number;
	readonly revision: number;
	/** In order. Those of a revision that the record already has are skipped. */
	readonly differences: readonly Difference[];
	/** The session is over, and this entry final, so the profile may be taken without sealing the journal. */
	readonly released?: boolean;
}

export interface JournalRecord {
	readonly [JOURNAL_FIELD]: number;
	/** Rises with each of the holder's writes, and with nobody else's. */
	readonly beat: number;
	/** The most seconds from this beat to the next, if the holder has a change to store. */
	readonly interval: number;
	/** By session. */
	readonly entries: Readonly<Record<string, JournalEntry | undefined>>;
	/** The sessions that other servers are waiting for. */
	readonly wanted?: readonly string[];
	/** Set by a server that took the holder for dead. The holder never writes a sealed journal. */
	readonly sealed?: boolean;
}
