import { makeAddress } from "../engine/address";
import { Outbox } from "../counters/background/outbox";
import { countDown } from "../counters/background/work";
import { Pace, Tally } from "../counters/tally/tally";
import { Result } from "../shared/result";
import { Keyed } from "../stores/keyed";
import { openOrderedStore, OrderedStore } from "../stores/orderedStore";
import { Runtime } from "../stores/runtime";
import { ORDERED_GATE } from "../stores/steps";
import { FadingMap } from "../writes/fadingMap";
import { bandName, Direction } from "./bands";
import { countBands, countInBand } from "./estimate";
import { Keep, Scores } from "./scores";
import { TopList } from "./topList";
import { LeaderboardEntry, Rank } from "./types";

/** Bands take more bytes than a counter, and one entry more or less matters little. */
const PACE: Pace = { send: 30, sum: 45, read: 60, topFactor: 2 };
/** A count within a band is kept for one to two times this long. */
const COUNT_SECONDS = 30;
/** An estimate is at hand, so a better one is not worth a long wait, or the listings that `top` needs. */
const LISTING_SECONDS = 5;
const RESERVED_LISTINGS = 3;

/** One period of a leaderboard: its entries in an ordered store, and a tally of them by band of scores. */
export class Standings {
	public readonly keyed: Keyed;
	public readonly scores: Scores;
	private readonly store: OrderedStore;
	private readonly direction: Direction;
	private readonly topList: TopList;
	private readonly bands: Tally;
	private readonly counted: FadingMap<number>;

	public constructor(
		private readonly runtime: Runtime,
		private readonly unsent: Set<Outbox>,
		name: string,
		scope: string,
		keep: Keep,
	) {
		this.keyed = new Keyed(runtime, makeAddress(name, scope, true), ORDERED_GATE);
		this.store = openOrderedStore(runtime, name, { scope });
		this.direction = keep === "lowest" ? -1 : 1;
		this.topList = new TopList(runtime, this.keyed.place, this.store, this.direction);
		this.bands = new Tally(runtime, unsent, name, scope, PACE);
		this.counted = new FadingMap(runtime.threads, COUNT_SECONDS);
		this.scores = new Scores(this.keyed, this.store, unsent, keep, (key, from, to) => {
			this.topList.change(key, to);
			if (from !== undefined) this.bands.add(bandName(from), -1);
			if (to !== undefined) this.bands.add(bandName(to), 1);
		});
	}

	public isIdle(): boolean {
		return !this.unsent.has(this.scores.outbox) && !this.unsent.has(this.bands.outbox);
	}

	public flush(timeout: number): Result<undefined> {
		const timeLeft = countDown(this.runtime, timeout);
		const flushed = this.scores.outbox.flush(timeout);
		return flushed.ok ? this.bands.outbox.flush(timeLeft()) : flushed;
	}

	public top(count: number, timeout: number): Result<LeaderboardEntry[]> {
		const top = this.topList.cached.get(timeout);
		if (!top.ok) return top;
		const lines: LeaderboardEntry[] = [];
		for (const { key, value: score } of top.value.entries) {
			const above = lines[lines.size() - 1];
			if (lines.push({ rank: above?.score === score ? above.rank : lines.size() + 1, key, score }) === count)
				break;
		}
		return { ok: true, value: lines };
	}

	public rankOf(score: number, timeout: number): Result<Rank> {
		const { direction } = this;
		const timeLeft = countDown(this.runtime, timeout);
		const top = this.topList.cached.get(timeout);
		if (!top.ok) return top;
		const listed = top.value.entries.filter(({ value }) => value * direction > score * direction).size();
		if (score * direction >= top.value.floor) return { ok: true, value: { rank: listed + 1, exact: true } };

		const counts = this.bands.read(timeLeft());
		if (!counts.ok) return counts;
		const { ahead, within } = countBands(counts.value, score, direction);
		const better = ahead + this.countInBand(score, ahead, within, timeLeft());
		return { ok: true, value: { rank: math.max(listed, better) + 1, exact: false } };
	}

	private countInBand(score: number, ahead: number, within: number, timeout: number): number {
		const { runtime, store, direction, counted } = this;
		const id = "%.0f".format(score);
		const known = counted.get(id);
		if (known !== undefined) return known;
		const { clock } = runtime.platform;
		// Each page gets the whole of a listing's timeout, so none is begun after the first half of the time.
		const seconds = math.min(LISTING_SECONDS, timeout / 2);
		const lastPageAt = clock() + seconds;
		const budget = runtime.scheduler.dispatcher.budgets.OrderedList;
		const mayList = () => clock() < lastPageAt && budget.spare() > RESERVED_LISTINGS;
		const count = countInBand({ store, direction, timeout: seconds, mayList }, score, ahead, within);
		counted.set(id, count);
		return count;
	}
}
