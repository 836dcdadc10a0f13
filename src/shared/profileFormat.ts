// The stored form of a profile. The Open Cloud client compiles this file too.

/** The field that marks a value as a profile. It holds the format's version. */
export const FORMAT_FIELD = "safeProfile";
export const FORMAT_VERSION = 1;

/** The most JSON that a profile's data may take. The rest of the key is kept for the inbox and the purchases. */
export const MAX_PROFILE_BYTES = 3_700_000;

/** Present exactly while a server holds the profile. An idle holder does not refresh it, so its age proves nothing. */
export interface Lock {
	/** Names the holder's messaging topic. */
	readonly server: string;
	/** Different for every load. */
	readonly session: string;
	/** Counts the session's writes, so that a waiting server can tell them from anyone else's. */
	readonly writes: number;
	/** The longest that the holder sits on a change, in seconds from this write. */
	readonly interval: number;
	/** Unix seconds of this write, by the holder's clock. */
	readonly at: number;
	/** Set by a server that waits for the profile. The holder's next save releases it. */
	readonly wanted?: boolean;
}

export interface StoredMessage {
	readonly id: string;
	readonly body: unknown;
}

export interface ProfileRecord {
	readonly [FORMAT_FIELD]: number;
	/** Absent until the first load, as when a gift is sent to someone who never played. */
	readonly data?: object;
	/** How many of the game's migrations `data` has been through. */
	readonly dataVersion?: number;
	/** The template's fields that have been filled in once, as a tree of names. */
	readonly defaults?: object;
	readonly lock?: Lock;
	/** The latest granted purchase IDs, oldest first. */
	readonly purchases?: readonly string[];
	readonly inbox?: readonly StoredMessage[];
	/** Set by an erasure, so that the next load does not import the player's old data again. */
	readonly erased?: boolean;
}
