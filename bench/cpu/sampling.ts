/**
 * The least that each sampler gives. They take turns, so that a busy spell of the machine meets them all alike, and
 * every other round goes backwards, so that none always inherits the same one's garbage.
 */
export function bestOf(rounds: number, samplers: readonly (() => number)[]): number[] {
	const best = samplers.map(() => math.huge);
	const last = samplers.size() - 1;
	for (const round of $range(1, rounds)) {
		for (const turn of $range(0, last)) {
			const index = round % 2 === 1 ? turn : last - turn;
			best[index] = math.min(best[index], samplers[index]());
		}
	}
	return best;
}

/** Far above the step of the clock, and short enough that some samples escape other processes. */
const SAMPLE_SECONDS = 0.0005;
/** A coarse clock may not move at all during a first run. */
const SHORTEST_SECONDS = 1e-6;

/** A sampler of the seconds that one run of `work` takes. */
export function timing(work: () => unknown): () => number {
	let best = math.huge;
	return () => {
		const runs = math.max(1, math.floor(SAMPLE_SECONDS / best));
		const startedAt = os.clock();
		for (const _ of $range(1, runs)) work();
		const seconds = math.max(os.clock() - startedAt, SHORTEST_SECONDS) / runs;
		best = math.min(best, seconds);
		return seconds;
	};
}
