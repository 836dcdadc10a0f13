import { KEY_THROUGHPUT } from "../shared/limits";
import { chargedBytes } from "../scheduler/keyHistory";
import { Lock } from "../shared/profileFormat";

export const DEFAULT_AUTOSAVE_SECONDS = 15;

/** Kept free in every minute: the final save, and the write with which the next server asks for or takes the key. */
const RESERVED_WRITES = 2;
const WINDOW_SECONDS = KEY_THROUGHPUT.seconds + 1;
/** Above 2 MB any save uses up the minute, so all that helps the final save is for autosaves to be rare. */
const OVERSIZE_SECONDS = 300;
const SHORT_BUDGET_STRETCH = 3;
/** Covers a holder's save that is slow, or needs a few tries. */
const SILENCE_MARGIN_SECONDS = 3;

export function isOversize(bytes: number): boolean {
	return 2 * chargedBytes(bytes) > KEY_THROUGHPUT.writeBytes;
}

/** Seconds from one write of a profile to its next autosave. */
export function autosaveInterval(setting: number, bytes: number, budgetIsShort: boolean): number {
	const writes = KEY_THROUGHPUT.writeBytes.idiv(chargedBytes(bytes));
	const forSize = isOversize(bytes) ? OVERSIZE_SECONDS : WINDOW_SECONDS / math.max(1, writes - RESERVED_WRITES);
	return math.max(forSize, setting * (budgetIsShort ? SHORT_BUDGET_STRETCH : 1));
}

/**
 * How long a holder must be silent before it can have no unsaved change that it is still able to save. Clocks only
 * ever shorten the wait for a long interval that is partly over: the lock's safety does not rest on them.
 */
export function takeoverSilence({ interval, at }: Lock, unixTime: number): number {
	const untilDue = math.min(interval, at + interval - unixTime);
	return math.max(DEFAULT_AUTOSAVE_SECONDS, untilDue) + SILENCE_MARGIN_SECONDS;
}
