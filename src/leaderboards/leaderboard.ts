import { Address, makeAddress } from "../engine/address";
import { isProblem, Problem } from "../engine/problem";
import { refuseChange, runChecked, WAIT_RULES } from "../counters/background/calls";
import { holdShutdown, Outbox } from "../counters/background/outbox";
import { countDown } from "../counters/background/work";
import { DONE } from "../profiles/session/waiters";
import type { WaitOptions } from "../profiles/types";
import { waitFor } from "../stores/waitFor";
import { DEFAULT_SCOPE } from "../shared/limits";
import { Result } from "../shared/result";
import { Runtime } from "../stores/runtime";
import { requireColon } from "../validation/methods";
import { checkName, Key } from "../validation/names";
import { checkArgument, checkOptions, demand, demandName, oneOf, Rules, wholeNumber } from "../validation/options";
import { checkInteger } from "../validation/values";
import { scopeOf } from "./periods";
import { Keep } from "./scores";
import { Standings } from "./standings";
import { TOP_SIZE } from "./topList";
import { Leaderboard, LeaderboardEntry, LeaderboardOptions, PeriodOptions, Rank } from "./types";

const CALLER = "getLeaderboard";
/** Weeks that far back are still after the start of Unix time. */
const MOST_PERIODS_AGO = 2500;
/** Periods whose caches are kept, beside the present one, the last, and those with something to send. */
const MOST_PERIODS_KEPT = 16;

const BOARD_RULES: Rules<LeaderboardOptions> = {
	keep: oneOf("highest", "lowest", "latest"),
	period: oneOf("day", "week", "month"),
};
const PERIOD_RULES: Rules<PeriodOptions> = { ...WAIT_RULES, periodsAgo: wholeNumber(0, MOST_PERIODS_AGO) };
const NO_PERIOD_RULES: Rules<PeriodOptions> = {
	...WAIT_RULES,
	periodsAgo: { check: (value) => value === 0, accepts: "0 on a leaderboard that has no period" },
};
const COUNT = wholeNumber(1, TOP_SIZE);

/** The periods of one leaderboard that this server has used. */
class Board {
	public readonly place: Address;
	public readonly periods = new Map<string, Standings>();

	public constructor(
		public readonly runtime: Runtime,
		private readonly unsent: Set<Outbox>,
		name: string,
		public readonly keep: Keep,
		public readonly period: LeaderboardOptions["period"],
	) {
		this.place = makeAddress(name, DEFAULT_SCOPE, true);
	}

	public standings(periodsAgo = 0): Standings {
		const { runtime, periods } = this;
		const scopeAt = (ago: number) => scopeOf(this.period, runtime.platform.unixTime(), ago);
		const scope = scopeAt(periodsAgo);
		const known = periods.get(scope);
		if (known !== undefined) return known;
		if (periods.size() >= MOST_PERIODS_KEPT) {
			const recent = [scopeAt(0), scopeAt(1)];
			for (const [other, standings] of periods)
				if (standings.isIdle() && !recent.includes(other)) periods.delete(other);
		}
		const standings = new Standings(runtime, this.unsent, this.place.store, scope, this.keep);
		periods.set(scope, standings);
		return standings;
	}

	/** Runs a checked call on the period that its options name. */
	public call<T>(
		options: PeriodOptions | undefined,
		problem: Problem | undefined,
		run: (standings: Standings, timeout: number) => Result<T>,
	): Result<T> {
		const rules = this.period === undefined ? NO_PERIOD_RULES : PERIOD_RULES;
		return runChecked(this.runtime, this.place, [options, rules], problem, (timeout) =>
			run(this.standings(options?.periodsAgo), timeout),
		);
	}
}

class LeaderboardHandle implements Leaderboard {
	public constructor(public readonly board: Board) {}

	public submit(key: Key, score: number): Result<undefined> {
		const { board } = this;
		const name = checkName("key", key);
		const refusal = refuseChange(
			board.runtime,
			board.place,
			isProblem(name) ? name : checkInteger("the score", score),
		);
		if (refusal === undefined) board.standings().scores.submit(name as string, score);
		return refusal ?? DONE;
	}

	public top(count = TOP_SIZE, options?: PeriodOptions): Result<LeaderboardEntry[]> {
		const problem = checkArgument("the count", count, COUNT);
		return this.board.call(options, problem, (standings, timeout) => standings.top(count, timeout));
	}

	public rankOf(score: number, options?: PeriodOptions): Result<Rank> {
		const problem = checkInteger("the score", score);
		return this.board.call(options, problem, (standings, timeout) => standings.rankOf(score, timeout));
	}

	public remove(key: Key, options?: PeriodOptions): Result<number | undefined> {
		const { runtime } = this.board;
		const name = checkName("key", key);
		// In the module's thread, so that the bands hear of the removal even if the caller's script is destroyed.
		return this.board.call(options, isProblem(name) ? name : undefined, ({ scores }, timeout) =>
			waitFor<number | undefined>(runtime, (onResult) =>
				runtime.threads.spawn(() => onResult(scores.remove(name as string, timeout))),
			),
		);
	}

	public flush(options?: WaitOptions): Result<undefined> {
		const { runtime, place, periods } = this.board;
		return runChecked(runtime, place, [options, WAIT_RULES], undefined, (timeout) => {
			const timeLeft = countDown(runtime, timeout);
			for (const [, standings] of table.clone(periods)) {
				const flushed = standings.flush(timeLeft());
				if (!flushed.ok) return flushed;
			}
			return DONE;
		});
	}
}
requireColon(LeaderboardHandle, "leaderboard");

/** Gives `getLeaderboard` for one server. */
export function bindLeaderboards(runtime: Runtime): (name: string, options?: LeaderboardOptions) => Leaderboard {
	const unsent = holdShutdown(runtime);
	const handles = new Map<string, LeaderboardHandle>();
	return (given, options) => {
		const name = demandName(CALLER, "leaderboard name", given);
		demand(CALLER, checkOptions(options, BOARD_RULES));
		const { keep = "highest", period } = options ?? {};
		// Each kind of period has scopes of its own, so one name can have a daily and a weekly board.
		const id = `${period}/${name}`;
		const handle = handles.get(id) ?? new LeaderboardHandle(new Board(runtime, unsent, name, keep, period));
		handles.set(id, handle);
		if (handle.board.keep !== keep) {
			const reason = `"${name}" already keeps the ${handle.board.keep} score. Use another name to keep the ${keep}.`;
			demand(CALLER, new Problem({ kind: "invalidArgument", reason }));
		}
		return handle;
	};
}
