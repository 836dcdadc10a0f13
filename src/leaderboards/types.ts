import type { WaitOptions } from "../profiles/types";
import type { Result } from "../shared/result";
import type { Key } from "../validation/names";

/** Options of `getLeaderboard`. Every server must give the same ones. */
export interface LeaderboardOptions {
	/** Which of a key's scores counts. With `"lowest"`, low scores also rank first. Default `"highest"`. */
	readonly keep?: "highest" | "lowest" | "latest";
	/** The board starts afresh at midnight UTC: every day, on Mondays, or on the first of the month. Default never. */
	readonly period?: "day" | "week" | "month";
}

/** Options of the calls that are about one period of a leaderboard. */
export interface PeriodOptions extends WaitOptions {
	/** 1 is the period that ended last. Default 0, the present one. */
	readonly periodsAgo?: number;
}

/** A line of a leaderboard. */
export interface LeaderboardEntry {
	/** One more than the number of better scores, so equal scores share a rank. */
	readonly rank: number;
	/** As a string, also where it was submitted as a number. */
	readonly key: string;
	/** The score that is kept. */
	readonly score: number;
}

/** Where a score stands. */
export interface Rank {
	/** One more than the number of better scores. */
	readonly rank: number;
	/** True if it was counted in the top 100, and false if it is an estimate. */
	readonly exact: boolean;
}

/** Scores that every server can submit and rank. Its reads yield unless their cache is fresh. */
export interface Leaderboard {
	/** Offers a whole number as the key's score. It does not yield, and is stored within about 15 s. */
	submit(key: Key, score: number): Result<undefined>;
	/** The best 1 to 100 entries, 100 by default, up to a minute old. It answers the last good list through an outage. */
	top(count?: number, options?: PeriodOptions): Result<LeaderboardEntry[]>;
	/** The rank that a score has, or would have. */
	rankOf(score: number, options?: PeriodOptions): Result<Rank>;
	/** Yields until the key's entry in one period is gone for good, and answers the score that it had. */
	remove(key: Key, options?: PeriodOptions): Result<number | undefined>;
	/** Yields until this server's scores so far are stored. If it fails they still wait. */
	flush(options?: WaitOptions): Result<undefined>;
}
