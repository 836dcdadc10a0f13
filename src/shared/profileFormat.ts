// The stored form of a profile. The Open Cloud client compiles this file too.

/** The field that marks a value as a profile. It holds the format's version. */
export const FORMAT_FIELD = "safeProfile";
export const FORMAT_VERSION = 2;

/** The most JSON that a profile's data may take. The rest of the key is kept for its purchases, inbox and gifts. */
export const MAX_PROFILE_BYTES = 3_700_000;

/** Present exactly while a server holds the profile. An idle holder does not refresh it, so its age proves nothing. */
export interface Lock {
	/** Names the holder's messaging topic. */
	readonly server: string;
	/** Different for every load. */
	readonly session: string;
	/** The key of the journal that holds the session's later changes. Format 1 has none. */
	readonly journal?: string;
	/** How many of the session's changes this record has. */
	readonly revision?: number;
	/** Format 1: how many times the session has written, and the most seconds for which it then sits on a change. */
	readonly writes?: number;
	readonly interval?: number;
	/** Format 1: Unix seconds of this write, by the holder's clock. */
	readonly at?: number;
}

export interface StoredMessage {
	readonly id: string;
	readonly body: unknown;
}

/** A message that has been paid for, and is sent until the receiver is known to have it. Its ID is `session:revision`. */
export interface Gift extends StoredMessage {
	readonly key: string;
}

/** A journal that may still hold an entry of an earlier session, and so some of the player's data. */
export interface Leftover {
	readonly journal: string;
	readonly session: string;
}

/** What a profile knows of the key that it was imported from. */
export interface Origin {
	/** A digest of that key's address. */
	readonly key: string;
	/** A digest of the old data that was last taken up. Absent in a profile that was imported in format 1. */
	readonly digest?: string;
	/** The number of the old key's last message that has been put in the inbox. */
	readonly mail?: number;
	/** Set while the old key is kept in step. What an old server then does there is newer than this record. */
	readonly inStep?: boolean;
	/** Rises with each load that keeps in step, and outranks earlier loads at the old key's lock. */
	readonly turn?: number;
	/** The stamp of the write-back that the old data had started from. */
	readonly stamp?: number;
	/** The stamp of the latest change that has been saved to the profile's own key. */
	readonly saved?: number;
}

/** Something that must happen once, and that the old key may not have yet. It is undone if an old server plays on without it. */
export interface Uncopied {
	readonly purchase?: string;
	/** The ID of a gift that was paid for. */
	readonly gift?: string;
	/** A message from the inbox that was opened. */
	readonly message?: StoredMessage;
	/** The number of a message in the old key that was opened. */
	readonly oldMessage?: number;
	/** The record's `defaults` from before a load filled in more. */
	readonly defaults?: object;
}

export interface ProfileRecord {
	readonly [FORMAT_FIELD]: number;
	/** Absent until the first load, as when a gift is sent to someone who never played. */
	readonly data?: object;
	/** How many of the game's migrations `data` has been through. */
	readonly dataVersion?: number;
	/** A game with at least `from` migrations may load the data as it is. It holds only while `dataVersion` is `to`. */
	readonly compatible?: { readonly from: number; readonly to: number };
	/** The template's fields that have been filled in once, as a tree of names. */
	readonly defaults?: object;
	readonly lock?: Lock;
	/** The latest granted purchase IDs, oldest first. */
	readonly purchases?: readonly string[];
	readonly inbox?: readonly StoredMessage[];
	readonly gifts?: readonly Gift[];
	/** The giver's key, by the ID of each gift that has arrived and that the giver could still send again. */
	readonly received?: Readonly<Record<string, string>>;
	readonly leftovers?: readonly Leftover[];
	/** Set by an erasure, so that the next load does not import the player's old data again. */
	readonly erased?: boolean;
	readonly origin?: Origin;
	/** By the stamp of the change. */
	readonly uncopied?: Readonly<Record<string, Uncopied>>;
}
