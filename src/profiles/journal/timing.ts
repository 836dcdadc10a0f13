// The timing that a journal's holder keeps to, and that a waiting server relies on.

export const SHORTEST_INTERVAL = 2;
/** Also the interval of a server with one player. */
export const LONGEST_QUIET_INTERVAL = 15;
/** A holder that announces more than that reads its journal this often while it has changes, to see who is waiting. */
export const LOOK_SECONDS = 12;

/** Seconds from one write of the journal to the next, unless `autosaveSeconds` says otherwise. */
export function defaultInterval(players: number): number {
	return math.max(SHORTEST_INTERVAL, LONGEST_QUIET_INTERVAL / math.max(1, players));
}
