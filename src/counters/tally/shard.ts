import { t } from "@rbxts/t";
import { Amounts, isAmounts, sumOf } from "./amounts";

/** Level 0 is one shard, and each level has four times as many. Shards are numbered on through the levels. */
export const TOP_LEVEL = 3;
const GROWTH = 4;

/** A receipt is kept for this long, unless it is one of the newest few or there are too many. */
const RECEIPT_SECONDS = 3600;
const FEWEST_RECEIPTS = 32;
const MOST_RECEIPTS = 300;

/** A shard takes a write for each round trip at best, and fewer than that when they are large. */
const CROWD_WRITES = 16;
const CROWD_SECONDS = 4;
const CROWD_BYTES = 4000;
const RECEIPT_BYTES = 32;
const AMOUNT_BYTES = 10;
const CROWD_RECEIPTS = 200;
/** A crowded shard turns writers away for this long, which sends those with an old summary on to the next level. */
const CROWD_MEMORY_SECONDS = 300;

/** The proof of a server's latest batch: its ID, which of the shard's writes it was, and when, in Unix seconds. */
type Receipt = readonly [id: string, write: number, time: number];

/** A key that holds part of a total. The trail proves a write for only 41 more, and receipts do so for an hour. */
export interface Shard {
	readonly amounts: Amounts;
	readonly writes: number;
	/** Oldest first. */
	readonly receipts: readonly Receipt[];
	/** The latest write whose receipt was dropped by anyone but its own server. */
	readonly forgotten: number;
}

export const isShard = t.interface({
	amounts: isAmounts,
	writes: t.integer,
	receipts: t.array(t.strictArray(t.string, t.integer, t.number)),
	forgotten: t.integer,
}) as t.check<Shard>;

export const EMPTY_SHARD: Shard = { amounts: new Map(), writes: 0, receipts: [], forgotten: 0 };

export function shardsIn(level: number): number {
	return GROWTH ** level;
}

export function firstShardOf(level: number): number {
	return (shardsIn(level) - 1) / (GROWTH - 1);
}

export function shardKey(index: number): string {
	return `shard${index}`;
}

/** Which write stored the batch, if one did. */
export function findWrite({ receipts }: Shard, id: string): number | undefined {
	return receipts.find(([other]) => other === id)?.[1];
}

/** Whether its writers should move to the next level. Times are Unix seconds. */
export function isCrowded({ receipts, amounts }: Shard, updatedAt: number, now: number): boolean {
	const count = receipts.size();
	if (count < CROWD_WRITES || now - updatedAt > CROWD_MEMORY_SECONDS) return false;
	const weight = math.max(1, (count * RECEIPT_BYTES + amounts.size() * AMOUNT_BYTES) / CROWD_BYTES);
	return count >= CROWD_RECEIPTS || updatedAt - receipts[count - CROWD_WRITES][2] < CROWD_SECONDS * weight;
}

export function countWritersSince({ receipts }: Shard, time: number): number {
	return receipts.filter((receipt) => receipt[2] >= time).size();
}

/**
 * The shard with a batch added, whose receipt takes the place of the one named `replaces`. Servers' clocks may be
 * wrong, so each write dates the receipt before its own, by the `updatedAt` that Roblox gave that version.
 */
export function addBatch(shard: Shard, updatedAt: number, id: string, amounts: Amounts, replaces?: string): Shard {
	const others = shard.receipts.filter(([other]) => other !== replaces);
	const receipts: Receipt[] = [];
	let { forgotten } = shard;
	others.forEach(([other, write, time], index) => {
		const newer = others.size() - index;
		const isStale = newer >= FEWEST_RECEIPTS && updatedAt - time > RECEIPT_SECONDS;
		if (isStale || newer >= MOST_RECEIPTS) forgotten = math.max(forgotten, write);
		else receipts.push([other, write, write === shard.writes ? updatedAt : time]);
	});
	receipts.push([id, shard.writes + 1, updatedAt]);
	return { amounts: sumOf([shard.amounts, amounts]), writes: shard.writes + 1, receipts, forgotten };
}
