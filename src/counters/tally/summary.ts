import { t } from "@rbxts/t";
import { Amounts, isAmounts, sumOf } from "./amounts";
import { countWritersSince, firstShardOf, Shard, shardsIn, TOP_LEVEL } from "./shard";

export const SUMMARY_KEY = "summary";

/** A writer's idea of the level is at most this old. */
export const LEVEL_SECONDS = 60;
/** The levels that are out of use are read for this long after a move, and then now and again, for late writes. */
const SETTLING_SECONDS = 2 * LEVEL_SECONDS;
const SWEEP_SECONDS = 300;
/** The fleet moves down a level once that would have had few writers for each shard, for this long. */
const SHRINK_SECONDS = 600;
const SHRINK_WRITERS_PER_SHARD = 16;

/** The key that tells writers which shards to use, and spares readers from reading them. Times are Unix seconds. */
export interface Summary {
	readonly level: number;
	/** The highest level that was ever used. */
	readonly reach: number;
	readonly movedAt: number;
	/** How many sums have been stored. */
	readonly sums: number;
	readonly summedAt: number;
	/** Set by a server that has begun the next sum. */
	readonly claimed?: boolean;
	readonly total: Amounts;
	/** By shard: how many of its writes are in `total`. */
	readonly writes: readonly number[];
	/** The part of `total` that is outside level `restOf`, as it was read at `sweptAt`. */
	readonly rest: Amounts;
	readonly restOf: number;
	readonly sweptAt: number;
}

const isLevel = t.intersection(t.integer, t.numberConstrained(0, TOP_LEVEL));

export const isSummary = t.interface({
	level: isLevel,
	reach: isLevel,
	movedAt: t.number,
	sums: t.integer,
	summedAt: t.number,
	claimed: t.optional(t.boolean),
	total: isAmounts,
	writes: t.array(t.integer),
	rest: isAmounts,
	restOf: isLevel,
	sweptAt: t.number,
}) as t.check<Summary>;

export const EMPTY_SUMMARY: Summary = {
	level: 0,
	reach: 0,
	movedAt: 0,
	sums: 0,
	summedAt: 0,
	total: new Map(),
	writes: [],
	rest: new Map(),
	restOf: 0,
	sweptAt: 0,
};

export function writesIn({ writes }: Summary, shard: number): number {
	return writes[shard] ?? 0;
}

export function movedTo(summary: Summary, level: number, now: number): Summary {
	return { ...summary, level, reach: math.max(summary.reach, level), movedAt: now };
}

function needsSweep({ level, restOf, movedAt, sweptAt }: Summary, now: number): boolean {
	return restOf !== level || sweptAt < movedAt + SETTLING_SECONDS || math.abs(now - sweptAt) > SWEEP_SECONDS;
}

/** The shards that a sum which begins `now` has to read. */
export function shardsToRead(summary: Summary, now: number): number[] {
	const [lowest, highest] = needsSweep(summary, now) ? [0, summary.reach] : [summary.level, summary.level];
	const indices: number[] = [];
	for (const index of $range(firstShardOf(lowest), firstShardOf(highest + 1) - 1)) indices.push(index);
	return indices;
}

/** The summary after a sum that began at `summedAt`, and read the shards that `shardsToRead` gave. */
export function withSum(summary: Summary, shards: ReadonlyMap<number, Shard>, summedAt: number): Summary {
	const { level } = summary;
	const writes = [...summary.writes];
	const inside: Amounts[] = [];
	const outside: Amounts[] = [];
	let writers = 0;
	for (const index of shardsToRead(summary, summedAt)) {
		const shard = shards.get(index)!;
		writes[index] = shard.writes;
		if (index >= firstShardOf(level) && index < firstShardOf(level + 1)) {
			inside.push(shard.amounts);
			writers += countWritersSince(shard, summedAt - SHRINK_SECONDS);
		} else {
			outside.push(shard.amounts);
		}
	}
	const [rest, sweptAt] = needsSweep(summary, summedAt)
		? [sumOf(outside), summedAt]
		: [summary.rest, summary.sweptAt];
	const total = sumOf([rest, ...inside]);
	const summed = {
		...summary,
		sums: summary.sums + 1,
		summedAt,
		claimed: undefined,
		total,
		writes,
		rest,
		restOf: level,
		sweptAt,
	};

	let fitting = level;
	while (fitting > 0 && writers <= SHRINK_WRITERS_PER_SHARD * shardsIn(fitting - 1)) fitting -= 1;
	return fitting < level && summedAt - summary.movedAt > SHRINK_SECONDS ? movedTo(summed, fitting, summedAt) : summed;
}
