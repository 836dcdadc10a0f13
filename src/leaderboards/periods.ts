import { LeaderboardOptions } from "./types";

/** A scope of its own keeps out entries that were never counted toward the ranks. */
const SCOPE = "board";
const DAY_SECONDS = 86_400;
/** Unix time began on a Thursday. */
const DAYS_SINCE_MONDAY = 3;

function dayScope(period: string, day: number): string {
	return `${SCOPE}-${period}-${os.date("!%Y-%m-%d", day * DAY_SECONDS)}`;
}

/** The scope that holds a period, named by its first day: `board-week-2027-01-04`, or `board-month-2027-01`. */
export function scopeOf(period: LeaderboardOptions["period"], unixTime: number, periodsAgo: number): string {
	if (period === undefined) return SCOPE;
	const day = math.floor(unixTime / DAY_SECONDS);
	if (period === "day") return dayScope(period, day - periodsAgo);
	if (period === "week") return dayScope(period, day - ((day + DAYS_SINCE_MONDAY) % 7) - 7 * periodsAgo);
	const { year, month } = os.date("!*t", day * DAY_SECONDS);
	const months = year * 12 + month - 1 - periodsAgo;
	return "%s-month-%04d-%02d".format(SCOPE, math.floor(months / 12), (months % 12) + 1);
}
