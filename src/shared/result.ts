// The Open Cloud client compiles this file too.

/** Why a call failed. */
export type ErrorKind =
	/** The key is empty, too long, or neither a string nor a whole number. */
	| "invalidKey"
	/** Roblox would refuse or silently change the value, or it fails the schema. */
	| "invalidValue"
	/** An option or argument is wrong: metadata, user IDs, a page size, a range, a timestamp. */
	| "invalidArgument"
	/** What is stored fails the schema or is not what the call needs. It is left as it is. */
	| "invalidStoredData"
	/** The game's callback threw or yielded. */
	| "transformFailed"
	/** Too many calls already wait in this queue. */
	| "queueFull"
	/** Roblox refused the request for its rate. */
	| "throttled"
	/** The deadline passed. */
	| "timeout"
	/** Roblox or the network failed. */
	| "unavailable"
	/** A write's reply was lost, and nothing on the key shows whether it landed. */
	| "unconfirmed"
	/** This server or API key may not use data stores. */
	| "accessDenied"
	/** The store was deleted, or what the call names does not exist. */
	| "notFound"
	/** The server is closing. */
	| "shutdown"
	/** Another session holds the profile. */
	| "locked"
	/** This server no longer holds the profile. */
	| "released"
	/** The game gave up on a profile's load. */
	| "cancelled"
	/** A profile's migration or import failed. */
	| "migrationFailed"
	/** A newer version of the game, or of this library, wrote the profile. */
	| "newerData"
	/** The profile's inbox has no room for the message. */
	| "inboxFull";

/** Whether a failed write happened: `notApplied` means that it never did and never will. */
export type Outcome = "notApplied" | "unknown";

/** What went wrong, and whether the write happened all the same. */
export interface StoreError {
	/** Why the call failed. */
	readonly kind: ErrorKind;
	/** The store, the key, the cause, and what to do about it. */
	readonly message: string;
	/** Whether the write happened. Reads are always `notApplied`. */
	readonly outcome: Outcome;
	/** Whether the same call is safe to make again and may then succeed. Never true of an `unknown` write. */
	readonly retryable: boolean;
	/** Roblox's code, also where the refusal is ours. */
	readonly code?: number;
	/** Where in the value the fault is, such as `inventory[3].position`. */
	readonly path?: string;
	/** The engine's own text, or what the game's callback threw. */
	readonly cause?: string;
}

/** What Roblox keeps beside a value. Times are Unix milliseconds. */
export interface KeyInfo {
	/** Changes with every write. */
	readonly version: string;
	/** When the key was first written. */
	readonly createdTime: number;
	/** When this version was written. */
	readonly updatedTime: number;
	/** The users that the key is tagged with. */
	readonly userIds: number[];
	/** The game's own metadata. */
	readonly metadata: Record<string, unknown>;
}

/** A call that succeeded. A write that answers this was applied exactly once, unless `cancelled` is set. */
export interface Success<T> {
	readonly ok: true;
	readonly value: T;
	/** Absent for a missing key, on ordered stores, and for a reconciled write that another has since replaced. */
	readonly info?: KeyInfo;
	/** Set when a transform returned nil. `value` is then the current value. */
	readonly cancelled?: true;
}

/** A call that failed. */
export interface Failure {
	readonly ok: false;
	readonly error: StoreError;
}

/** What every call answers. Check `ok` to reach `value` or `error`. */
export type Result<T> = Success<T> | Failure;
