import { Call } from "../scheduler/call";
import { KEY_THROUGHPUT } from "../shared/limits";
import { Snapshot } from "./entry";

/** A rest fades by this factor with each win, and grows by this share of the time by which the race was too long. */
const REST_KEPT = 0.95;
const REST_GAIN = 0.5;
const EASY_RACE_SECONDS = 0.8;
/** Beyond this a race is mostly bad luck, and the server that had it must not also have the longest rest. */
const HARD_RACE_SECONDS = 4;
/** A rest is at least the time by which its race was too long, up to this, so a sudden crowd is soon in order. */
const FIRST_REST_SECONDS = 8;
const MAX_REST_SECONDS = 40;
/** Shares of a call's timeout: the most that a rest may take, and the most that is given up to avoid a late try. */
const REST_LIMIT = 0.6;
const LATE_LIMIT = 0.25;
/** A loser soon tries again, or newcomers would pass it. A long race means a crowd, so there the pause grows. */
const PAUSE_SECONDS = 0.5;
const LONG_RACE_SECONDS = 12;
const LONG_RACE_PAUSE_SHARE = 0.15;
/** A race with no loss for this long is over, as when its calls timed out or had nothing left to write. */
const RACE_MEMORY_SECONDS = 15;
/** How many times as long as the race's slowest try the next may take, with the look that may follow it. */
const TRY_MARGIN = 3;

/** An ordered store has no versions, and its values are only numbers. */
function versionOf({ value, info }: Snapshot): unknown {
	return info?.version ?? value;
}

/** Rests grow until only a few servers race at once, whatever the size of the fleet, and shrink as it leaves. */
function nextRest(restSeconds: number, raceSeconds: number): number {
	const excess = math.min(raceSeconds, HARD_RACE_SECONDS) - EASY_RACE_SECONDS;
	const least = math.clamp(raceSeconds - EASY_RACE_SECONDS, 0, FIRST_REST_SECONDS);
	const adjusted = REST_KEPT * restSeconds + REST_GAIN * excess;
	return math.clamp(adjusted, least, MAX_REST_SECONDS);
}

/**
 * This server's turns on a key that others write too. A server that raced again as soon as it won would keep the
 * losers out, and one that rests gathers more calls into its next write.
 */
export class Turns {
	private restSeconds = 0;
	private wonAt = -math.huge;
	private wonVersion?: unknown;
	private racingSince = 0;
	private lostAt = -math.huge;
	private throttledAt = -math.huge;
	private trySeconds = 0;
	/** A key can also be throttled for the size of its value, and resting would not help with that. */
	private hasMetRival = false;

	/** A try that was sent at `sentAt` met another server's write, or found the key's throughput used up. */
	public lost(to: "rival" | "throttle", sentAt: number, now: number): void {
		if (!this.isRacing(now)) {
			this.racingSince = sentAt;
			this.trySeconds = 0;
		}
		this.lostAt = now;
		this.trySeconds = math.max(this.trySeconds, now - sentAt);
		if (to === "rival") this.hasMetRival = true;
		else this.throttledAt = now;
	}

	public won(base: Snapshot, landed: Snapshot, now: number): void {
		const [since, raceSeconds] = this.isRacing(now) ? [this.racingSince, this.lostAt - this.racingSince] : [now, 0];
		const idleSeconds = math.max(0, since - this.wonAt - this.restSeconds);
		const isAlone = !this.hasMetRival || versionOf(base) === this.wonVersion;
		this.restSeconds = isAlone ? 0 : nextRest(this.restSeconds - idleSeconds, raceSeconds);
		this.wonAt = now;
		this.wonVersion = versionOf(landed);
		this.lostAt = -math.huge;
	}

	public restsUntil({ madeAt, deadline }: Call): number {
		return math.min(this.wonAt + this.restSeconds, madeAt + REST_LIMIT * (deadline - madeAt));
	}

	/** The ceiling of the backoff after a lost try. Lost tries use up throughput, so after a throttle it has none. */
	public longestPause(now: number): number | undefined {
		if (now - this.throttledAt < KEY_THROUGHPUT.seconds) return undefined;
		const raceSeconds = now - this.racingSince;
		return raceSeconds < LONG_RACE_SECONDS ? PAUSE_SECONDS : LONG_RACE_PAUSE_SHARE * raceSeconds;
	}

	public isRacing(now: number): boolean {
		return now - this.lostAt < RACE_MEMORY_SECONDS;
	}

	/** A deadline in the middle of a try makes a call `unknown`, though in a race most tries lose. */
	public isTooLate({ madeAt, deadline }: Call, now: number): boolean {
		return deadline - now < math.min(TRY_MARGIN * this.trySeconds, LATE_LIMIT * (deadline - madeAt));
	}
}
