import { Problem } from "../../engine/problem";
import { ProfileRecord } from "../../shared/profileFormat";
import { Failure, KeyInfo } from "../../shared/result";
import { Tags } from "../../validation/tags";
import { Journal } from "../journal/journal";

/** What the lock is wanted for. It is done in the write that takes the lock, so a failure leaves nothing behind. */
export interface Purpose {
	/** Gives the record, or a reason not to disturb its holder at all. */
	readonly read: (value: unknown) => ProfileRecord | Problem;
	/** What to write along with the lock. Nothing means that `getReady` has to run first. */
	readonly prepare: (record: ProfileRecord, session: string) => Prepared | Problem | undefined;
	/** A `locked` failure is tried again. */
	readonly getReady?: (onDone: (failure?: Failure) => void) => void;
	/** Starts work that needs the lock. `onDone` runs once, with the record as it then is. */
	readonly sequel?: (taken: Taken, onDone: (record: ProfileRecord, failure?: Failure) => void) => Sequel;
	/** Support work changes the data, and ends a session of this same server to do so. */
	readonly isSupport?: boolean;
}

export interface Prepared {
	readonly record: ProfileRecord;
	readonly tags?: Tags;
}

/** Work between the taking of a lock and the start of its session. */
export interface Sequel {
	/** Ends it as soon as nothing is in doubt. */
	stop(): void;
	/** Whether a write of the profile may land. */
	isInDoubt(): boolean;
	needsLonger(): boolean;
	/** What it is waiting for, and what Roblox last said if its requests are failing. */
	obstacle(): Failure | undefined;
	cause(): string | undefined;
}

export interface Taken {
	readonly record: ProfileRecord;
	readonly info?: KeyInfo;
	readonly journal: Journal;
	/** A moment before the lock was written. */
	readonly at: number;
	/** Set when the sequel failed, so that the lock is only to be released. */
	readonly failure?: Failure;
}
