import { waitFor } from "../../stores/waitFor";
import { DONE } from "../../profiles/session/waiters";
import { KeyInfo, Result } from "../../shared/result";
import { forEachAtOnce, TimeLeft } from "../background/work";
import { Keys, secondsOf } from "./keys";
import { EMPTY_SHARD, Shard, shardKey } from "./shard";
import { shardsToRead, Summary, withSum } from "./summary";

/** How long the others leave a sum to the server that has claimed it, and how often they look for the result. */
const CLAIM_SECONDS = 5;
const LOOK_SECONDS = 1.5;
/** While the next sum is being made, one that is up to this many times as old as a fresh one will do. */
const STALE_FACTOR = 2;
/** A write of the summary is not worth a longer wait, as the sum can be used without it. */
const SUMMARY_WRITE_SECONDS = 3;
/** A server reads a shard a second at most, on average, which leaves its players' share of the budget to them. */
const SECONDS_PER_SHARD = 1;
const READS_AT_ONCE = 16;

/** Reads the summary. When that is out of date, one server of those that notice sums the shards for them all. */
export class Reader {
	private own?: Summary;
	private maySumAt = -math.huge;

	public constructor(private readonly keys: Keys) {}

	public read(freshSeconds: number, timeLeft: TimeLeft): Result<Summary> {
		const { keys } = this;
		const { platform, threads } = keys.runtime;
		const leavesUntil = platform.clock() + CLAIM_SECONDS;
		while (true) {
			const read = keys.readSummary(timeLeft());
			if (!read.ok) return read;
			// A sum of this server's that could not be stored is still the newer one.
			const { own } = this;
			const best =
				own !== undefined && own.sums > read.value.sums && own.summedAt > read.value.summedAt
					? own
					: read.value;
			const age = math.abs(keys.now() - best.summedAt);
			if (age < freshSeconds || platform.clock() < this.maySumAt) return { ok: true, value: best };

			const isClaimed = read.value.claimed && math.abs(keys.now() - secondsOf(read.info)) < CLAIM_SECONDS;
			if (platform.clock() > leavesUntil || (!isClaimed && this.claim(read.info)))
				return this.sum(keys.latest, timeLeft);
			if (age < STALE_FACTOR * freshSeconds) return { ok: true, value: best };
			waitFor(keys.runtime, (onResult) => threads.delay(LOOK_SECONDS, () => onResult(DONE)));
		}
	}

	/** False if another server has changed the summary since it was seen. */
	private claim(seen: KeyInfo | undefined): boolean {
		const result = this.keys.changeSummary(SUMMARY_WRITE_SECONDS, (summary, info) =>
			info?.version === seen?.version ? { ...summary, claimed: true } : undefined,
		);
		return !result.ok || !result.cancelled;
	}

	private sum(base: Summary, timeLeft: TimeLeft): Result<Summary> {
		const { keys } = this;
		const summedAt = math.floor(keys.now());
		const indices = shardsToRead(base, summedAt);
		const shards = new Map<number, Shard>();
		const read = forEachAtOnce(keys.runtime, indices, math.min(READS_AT_ONCE, indices.size()), (index) => {
			const result = keys.shards.get(shardKey(index), { timeout: timeLeft() });
			if (result.ok) shards.set(index, result.value ?? EMPTY_SHARD);
			return result;
		});
		if (!read.ok) return read;

		const summed = withSum(base, shards, summedAt);
		this.own = summed;
		this.maySumAt = keys.runtime.platform.clock() + SECONDS_PER_SHARD * indices.size();
		// Only a sum that began after the stored one was stored is sure to be the newer.
		const stored = keys.changeSummary(SUMMARY_WRITE_SECONDS, ({ sums, level, reach, movedAt }) => {
			if (sums !== base.sums) return undefined;
			return level === base.level && reach === base.reach ? summed : { ...summed, level, reach, movedAt };
		});
		return stored.ok ? stored : { ok: true, value: summed };
	}
}
