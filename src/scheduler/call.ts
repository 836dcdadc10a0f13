import { Address } from "../engine/address";
import { Latch } from "../engine/latch";
import { Result } from "../shared/result";
import type { Lane } from "./lane";

/** Decides which waiting call gets scarce budget first. It never reorders the calls of one key. */
export type Priority = "high" | "normal" | "low";

/** Most urgent first. */
export const PRIORITIES: readonly Priority[] = ["high", "normal", "low"];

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

export interface Job {
	readonly address: Address;
	readonly method: Method;
	/**
	 * Makes one attempt for the call at the front of its lane. The lane calls it again until the call is answered,
	 * and that is the only retry loop there is.
	 */
	readonly serve: (lane: Lane, call: Call) => void;
	/** What keeps calls in order when they are not about one key. */
	readonly laneId?: string;
	/** Lets in a call that must not be dropped. Whoever sets this bounds the number of such calls. */
	readonly ignoresQueueLimit?: boolean;
	/** Set when the call is about an earlier write that is in doubt, so that no failure of it says `notApplied`. */
	readonly doubt?: object;
}

export interface Call<J extends Job = Job> {
	readonly job: J;
	readonly lane: Lane;
	readonly queue: QueueName;
	readonly answer: Latch<Result<unknown>>;
	readonly madeAt: number;
	readonly deadline: number;
	/** An index into `PRIORITIES`. */
	rank: number;
	/** Whether it takes up a place in its queue, as it does except while it is the request in flight. */
	queued: boolean;
	timer?: thread;
	/** Present while a write of this call may have landed or still may. It holds what could settle the matter. */
	doubt?: object;
}

export function isAnswered(call: Call): boolean {
	return call.answer.value !== undefined;
}
