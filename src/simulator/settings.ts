import { RateLimits, REQUEST_TYPES, RequestType } from "../shared/limits";
import { checkChoice, checkFields } from "./names";
import type { Faults } from "./network/conditions";

/** How a world behaves. Most of these are matters that Roblox does not document: test a game both ways. */
export interface WorldSettings {
	/** The same seed and the same calls give the same run. Default 1. */
	readonly seed: number;
	/** Unix seconds when the world begins. The default is the start of a UTC hour. */
	readonly startTime: number;
	/** Seconds for a round trip. The commit happens half way, and `UpdateAsync` makes two trips. Default 0.15. */
	readonly latency: number;
	/** The fraction by which each half of a trip may be longer or shorter. Default 0.3. */
	readonly latencyJitter: number;
	/** The world's first fault rates. Default none. */
	readonly faults: Faults;

	/** A new server's budgets. Default 300, but 100 for ordered writes and removals and 25 for listings. */
	readonly startingBudgets: Partial<Record<RequestType, number>>;
	/** How many minutes of budget a server can save up. Default 3. */
	readonly budgetCeiling: number;
	/** Whether saved budget falls with its ceiling, as when players leave. Default true. */
	readonly clampBudgets: boolean;
	/** Whether the `OrderedList` budget always reads 0, though its requests pass. Default false. */
	readonly orderedListReadsZero: boolean;
	/** Whether every re-run of a transform costs another read and write. Default false. */
	readonly chargeReruns: boolean;
	/** Whether a cancelled `UpdateAsync` costs a write. Default true. */
	readonly chargeCancels: boolean;
	/** Whether a closing server ignores its own budgets. Default false. */
	readonly bypassBudgetsAtShutdown: boolean;

	/** Replaces the documented limits of the whole experience. */
	readonly experienceLimits: Partial<RateLimits>;
	/** `"bucket"` refills steadily and holds a minute's worth; `"window"` counts the last 60 s. Default `"bucket"`. */
	readonly experienceLimiter: "bucket" | "window";
	/** Users on servers that are not simulated. They raise the experience's limits and spend nothing. Default 0. */
	readonly otherUsers: number;
	/** Whether a write that loses a conflict counts toward its key's throughput. Default true. */
	readonly conflictsUseThroughput: boolean;

	/** The fraction of committed writes that the engine sends again by itself. Default 0. */
	readonly repeatRate: number;
	/** Whether a transform's first run may be given the cached value. Default false. */
	readonly transformSeesCache: boolean;
	/** Whether a removal keeps a version that was written in the same hour. Default true. */
	readonly removalKeepsVersion: boolean;
	/** Seconds before a new key is listed. Versions and stores are listed at once. Default 2. */
	readonly listingLag: number;
	/** The fraction of key, version and store pages that come back empty, with more to follow. Default 0. */
	readonly emptyPageRate: number;

	/** Whether `PlayerRemoving` fires before the `BindToClose` callbacks start, or a frame after. Default before. */
	readonly playersLeave: "beforeClose" | "afterClose";
	/**
	 * The fraction of waits for a whole number of frames that take one more, as Roblox's frames vary in length:
	 * `task.wait(1 / 30)` takes two or three. Default 0, so that times can be compared exactly.
	 */
	readonly lateWaitRate: number;
	/** Whether event handlers are deferred, as with `SignalBehavior.Deferred`. Default false. */
	readonly deferredSignals: boolean;
	/**
	 * What a module can make while it is being required, so that threads started through it later outlive the calling
	 * script: a parked coroutine, a connection to a `BindableEvent`, both or neither. Default both.
	 */
	readonly ownerPassesThrough: "both" | "coroutine" | "event" | "neither";
	/** The most seconds by which a server's Unix time is off, either way. Default 0. */
	readonly clockSkew: number;
	/** Seconds from a publish to its delivery on each other server. Default 1 to 2. */
	readonly messageDelay: { readonly min: number; readonly max: number };

	/** Whether `backend.commits` is kept. Default true. */
	readonly logCommits: boolean;
	/** Whether an error in a spawned thread is thrown from `advance` and `run`, or kept in `errors`. Default true. */
	readonly rethrowErrors: boolean;
}

const DEFAULTS: WorldSettings = {
	seed: 1,
	startTime: 1_800_000_000,
	latency: 0.15,
	latencyJitter: 0.3,
	faults: {},
	startingBudgets: {},
	budgetCeiling: 3,
	clampBudgets: true,
	orderedListReadsZero: false,
	chargeReruns: false,
	chargeCancels: true,
	bypassBudgetsAtShutdown: false,
	experienceLimits: {},
	experienceLimiter: "bucket",
	otherUsers: 0,
	conflictsUseThroughput: true,
	repeatRate: 0,
	transformSeesCache: false,
	removalKeepsVersion: true,
	listingLag: 2,
	emptyPageRate: 0,
	playersLeave: "beforeClose",
	lateWaitRate: 0,
	deferredSignals: false,
	ownerPassesThrough: "both",
	clockSkew: 0,
	messageDelay: { min: 1, max: 2 },
	logCommits: true,
	rethrowErrors: true,
};

export function withDefaults(settings: Partial<WorldSettings>): WorldSettings {
	for (const [name, value] of pairs(settings)) {
		const expected = typeOf(DEFAULTS[name]);
		if (expected === "nil") error(`createWorld: there is no setting named ${name}`, 0);
		if (typeOf(value) !== expected) error(`createWorld: ${name} must be a ${expected}`, 0);
	}
	checkFields("a request type", settings.startingBudgets, REQUEST_TYPES);
	checkFields("a request type", settings.experienceLimits, REQUEST_TYPES);
	checkChoice("an experience limiter", settings.experienceLimiter, ["bucket", "window"]);
	checkChoice("a time for players to leave", settings.playersLeave, ["beforeClose", "afterClose"]);
	checkChoice("a way to pass on an owner", settings.ownerPassesThrough, ["both", "coroutine", "event", "neither"]);
	return { ...DEFAULTS, ...settings };
}
