import { Address } from "../engine/address";
import { Timer } from "../engine/threads";
import { Result, StoreError } from "../shared/result";

/** Decides which waiting call gets scarce budget first. It never reorders the calls of one key. */
export type Priority = "high" | "normal" | "low";

export const PRIORITIES: readonly Priority[] = ["high", "normal", "low"];

/** Lower goes sooner. `first` is the module's own, for the one write that saves every player at once. */
export const RANKS = { first: 0, high: 1, normal: 2, low: 3 };
export const RANK_COUNT = 4;

/** The engine's four queues. */
export type QueueName = "get" | "set" | "orderedGet" | "orderedSet";

/** What every call that reaches Roblox accepts. */
export interface CallOptions {
	/** Seconds until the call answers, whatever Roblox does. Default 60, or the `timeout` given to `start`. */
	readonly timeout?: number;
	/** Default `"normal"`. */
	readonly priority?: Priority;
}

export interface Method {
	readonly writes: boolean;
	/** The engine's code for a full queue. It has none for most listings and for versions. */
	readonly overflowCode?: number;
}

export const METHODS = {
	get: { writes: false, overflowCode: 301 },
	set: { writes: true, overflowCode: 302 },
	increment: { writes: true, overflowCode: 303 },
	update: { writes: true, overflowCode: 304 },
	sorted: { writes: false, overflowCode: 305 },
	remove: { writes: true, overflowCode: 306 },
	inspect: { writes: false },
} satisfies Record<string, Method>;

/** One call, from its place in a queue to its answer. Each kind of call extends this with the way to serve it. */
export class Call {
	/** What keeps calls in order when they are not about one key. */
	public laneId?: string;
	/** Set on the module's own calls. A full queue lets them in, and whoever makes them reports their failures. */
	public isInternal?: boolean;
	/** Lowers the ceiling of the backoff while this call is in front. */
	public maxBackoff?: number;
	public madeAt = 0;
	public deadline = math.huge;
	public rank = RANKS.normal;
	/** Whether it takes up a place in its queue, as it does except while it is the request in flight. */
	public isQueued = false;
	public timer?: Timer;
	public result?: Result<unknown>;
	public onAnswer?: (result: Result<unknown>) => void;

	public constructor(
		public readonly address: Address,
		public readonly method: Method,
	) {}

	/** Whether a failure now would have to say `unknown`. */
	public isInDoubt(): boolean {
		return false;
	}

	/** Runs before anyone else hears of the failure. */
	public onFailure(_failure: StoreError): void {}
}

export function isAnswered(call: Call): boolean {
	return call.result !== undefined;
}
