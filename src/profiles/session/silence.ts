// The takeover decision: how long a holder must be silent before it is taken for dead. A holder that is alive and has
// changes shows life within that time, unless it can reach neither its journal nor the server that waits.
import { Lock } from "../../shared/profileFormat";
import { LONGEST_QUIET_INTERVAL, LOOK_SECONDS, SHORTEST_INTERVAL } from "../journal/timing";

/** Covers a write that needs a few tries, and a nudge's way there and back. */
const MARGIN_SECONDS = 2.5;
/** When Roblox is slow for us, it is slow for the holder. */
const MARGIN_ROUND_TRIPS = 10;
/** For a holder that has shown life since we began to wait, or when our own requests have been failing. */
const WARY_SECONDS = 18;

/** What a waiting server knows of a holder. Times are by its own clock. */
export interface Evidence {
	/** When the silence began. */
	readonly since: number;
	readonly isWary: boolean;
	/** The latest moment for the holder's next write, if it has changes. */
	readonly dueBy: number;
	readonly interval: number;
	/** When a request was first seen in the journal, which a holder with a long interval looks for. */
	readonly askedAt?: number;
	readonly roundTrip: number;
}

export function takeoverTime({ since, isWary, dueBy, interval, askedAt, roundTrip }: Evidence): number {
	const noticedBy = interval > LONGEST_QUIET_INTERVAL && askedAt !== undefined ? askedAt + LOOK_SECONDS : math.huge;
	const quietUntil = math.max(since + SHORTEST_INTERVAL, math.min(dueBy, noticedBy));
	const margin = math.max(MARGIN_SECONDS, MARGIN_ROUND_TRIPS * roundTrip);
	return math.max(quietUntil + margin, isWary ? since + WARY_SECONDS : -math.huge);
}

/** A format 1 holder has no journal, and announces its next save in the lock. A clock can only shorten a long wait. */
export function secondsUntilSave({ interval = 0, at = 0 }: Lock, unixTime: number): number {
	return math.max(LONGEST_QUIET_INTERVAL, math.min(interval, at + interval - unixTime));
}
