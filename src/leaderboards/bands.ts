import { MAX_INTEGER } from "../shared/limits";

/** 1 where high scores rank first, and -1 where low ones do. A score times this is its merit: more is better. */
export type Direction = 1 | -1;

/** A range of scores that are counted together. The ends are inclusive. */
export interface Band {
	readonly low: number;
	readonly high: number;
}

/** Below 100 each score has a band to itself. Above, a band is 1% to 2.5% wide, and round numbers begin one. */
export function bandOf(score: number): Band {
	if (score < 0) {
		const { low, high } = bandOf(-score);
		return { low: -high, high: -low };
	}
	let unit = 1;
	while (score >= 1000 * unit) unit *= 10;
	const width = score < 100 ? 1 : unit * (score < 200 * unit ? 2 : score < 500 * unit ? 5 : 10);
	const low = score - (score % width);
	return { low, high: math.min(low + (width - 1), MAX_INTEGER) };
}

/** What the score's band is stored under: its lowest score. */
export function bandName(score: number): string {
	// Adding 0 turns -0 into 0.
	return "%.0f".format(bandOf(score).low + 0);
}
