// What the benchmarks hand to `tools/bench`. Node.js compiles this file too, so it holds only types.

export type WriterName = "safe" | "plain" | "retries" | "batches";
export type ProfileLibraryName = "safe" | "profileStore" | "tunedProfileStore" | "lapis";

export interface Spread {
	readonly median: number;
	readonly p99: number;
	readonly worst: number;
}

/** What became of a workload's updates, by the stored data rather than by what the callers were told. */
export interface Tally {
	readonly asked: number;
	readonly applied: number;
	readonly twice: number;
	/** Seconds from a call to its answer, whether that was a success or not. */
	readonly wait: Spread;
	readonly requests: number;
	readonly engineQueued: number;
	readonly throttled: number;
}

export interface WorkloadFigures {
	readonly ordinary: Tally;
	readonly faulty: Tally;
	readonly hotKeys: Tally;
	readonly burst: Tally & { readonly leastSeconds: number };
	readonly shutdown: Tally;
	readonly experienceLimit: Tally & { readonly limitUsed: number };
	readonly sharedKey: Tally & { readonly perSecond: number };
}

export interface Moves {
	readonly moves: number;
	/** The new server never got the profile. */
	readonly refused: number;
	/** The new server got data without the player's last change. */
	readonly rolledBack: number;
	/** The seconds of play that those players lost. */
	readonly lostSeconds: Spread;
	/** Over the loads that succeeded. */
	readonly wait: Spread;
}

export type Outage = "short" | "long" | "holder" | "holderCutOff" | "messaging";

export interface ProfileFigures {
	readonly handOver: Moves;
	readonly roughMoves: Moves;
	readonly outage: Moves;
	readonly requests: number;
}

export interface JournalFigures {
	/** The worst of several crashes, and the share of players who were refused. */
	readonly crash: { readonly lostSeconds: number; readonly rejoinSeconds: number; readonly refused: number };
	/** For each player and minute. */
	readonly writes: number;
	readonly trade: { readonly writes: number; readonly wait: Spread };
}

export interface JournalWrite {
	/** The module's own time, and how often it ran `JSONEncode`. */
	readonly seconds: number;
	readonly encodes: number;
	/** The journal's size, and the time that the simulator's encoder takes for it. */
	readonly bytes: number;
	readonly encoding: number;
}

export type PetShape = "byId" | "list" | "byWorld" | "mixed";

/** Seconds to change one field of one pet. `clones` and `copying` are what `byPath` and `whole` are compared with. */
export type EditTimes = Readonly<Record<"byPath" | "withObservers" | "clones" | "whole" | "copying", number>>;

/** Seconds to change one field. `whole` is a copy and check of the whole profile. */
export type ChangeTimes = Readonly<Record<"whole" | "safe" | "profileStore" | "frozenLapis" | "unfrozenLapis", number>>;

export type EntryName = "typescript" | "luau";

export type Shape = "records" | "numbers" | "dictionary" | "deep" | "sentences" | "text";

/** Seconds for one value. */
export type CaptureTimes = Readonly<Record<"capture" | "plain" | "cloning" | "checking", number>>;

export interface MethodTimes {
	readonly method: string;
	/** What a size counts. Absent for a method that has only one size. */
	readonly unit?: string;
	readonly sizes: readonly number[];
	/** For one call, by entry and then by size. */
	readonly seconds: readonly (readonly number[])[];
	/** Runs of `JSONEncode` in one call at each size, which the engine pays for. */
	readonly encodes: readonly number[];
}

/** In kilobytes. */
export interface Memory {
	/** The heap's growth, the simulator's share included. */
	readonly busy: number;
	readonly quiet: number;
	/** What is freed by dropping the quiet module. */
	readonly held: number;
}
