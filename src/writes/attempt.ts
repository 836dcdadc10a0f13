import { Problem } from "../engine/problem";
import { KeyInfo } from "../shared/result";
import { TrailMark } from "../shared/trailRules";
import { Weight } from "./traffic";

/** What a transform gives the engine. Sending it again on the same version is always safe. */
export interface Attempt extends Weight {
	readonly value: unknown;
	readonly userIds?: number[];
	readonly metadata?: object;
	readonly mark?: TrailMark;
	/**
	 * What is known of the sends so far.
	 * - `clear`: none has landed, and none still can.
	 * - `refused`: none still can. But the engine repeats requests by itself, so the refusal may have met a repeat.
	 * - `unchecked`: one failed in a way that leaves the outcome open.
	 * - `pending`: a read since then found the key unchanged.
	 */
	state: "clear" | "refused" | "unchecked" | "pending";
	/** The key's throughput refused the latest send, and no read has been tried since. */
	wasJustThrottled?: boolean;
	/** The refusal, if no retry can cure it. */
	finalRefusal?: Problem;
	/** For a key's first write: whether this server has removed the key since, and the evidence with it. */
	firstWrite?: { removed: boolean };
	/** The final word, kept because the trail that gave it will not last. */
	settled?: { readonly applied: boolean; readonly info?: KeyInfo };
}

export function mayStillLand({ state }: Attempt): boolean {
	return state === "unchecked" || state === "pending";
}
