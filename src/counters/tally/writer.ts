import { Address } from "../../engine/address";
import { fail, Problem } from "../../engine/problem";
import { DONE } from "../../profiles/session/waiters";
import { KeyInfo, Result } from "../../shared/result";
import { newId } from "../../writes/trail";
import { TimeLeft } from "../background/work";
import { Amounts } from "./amounts";
import { Keys, secondsOf } from "./keys";
import {
	addBatch,
	EMPTY_SHARD,
	findWrite,
	firstShardOf,
	isCrowded,
	Shard,
	shardKey,
	shardsIn,
	TOP_LEVEL,
} from "./shard";
import { LEVEL_SECONDS, movedTo, Summary, writesIn } from "./summary";

/** Far more batches than a server sends between a sum and the read of it. */
const REMEMBERED_BATCHES = 32;

const FORGOTTEN = new Problem({
	kind: "unconfirmed",
	reason: "a write lost its reply, and this server was cut off for so long that its receipt is gone. It is not sent again.",
});

/** Amounts that go in one write. They never change, so their ID says whether they have landed. */
interface Batch {
	readonly id: string;
	readonly amounts: Amounts;
	/** Set while a write of it may land, or may have: only on this shard, and only as a write later than `after`. */
	tried?: { readonly shard: number; readonly after: number };
}

interface Landed {
	readonly id: string;
	readonly amounts: Amounts;
	readonly shard: number;
	readonly write: number;
}

/** Takes this server's amounts to a shard, each exactly once. */
export class Writer {
	public waiting: Amounts = new Map();
	private batch?: Batch;
	private readonly landed: Landed[] = [];
	/** Where this server falls among the shards of any level. */
	private readonly position: number;

	public constructor(private readonly keys: Keys) {
		this.position = keys.runtime.platform.random();
	}

	public isEmpty(): boolean {
		return this.batch === undefined && this.waiting.isEmpty();
	}

	public address(): Address {
		return this.keys.addressOf(shardKey(this.batch?.tried?.shard ?? this.shardAt(this.keys.latest.level)));
	}

	/** Whether the summary may hold a batch that this server has yet to hear about. */
	public isUnsureOf(summary: Summary): boolean {
		const tried = this.batch?.tried;
		return tried !== undefined && writesIn(summary, tried.shard) > tried.after;
	}

	/** This server's amounts that are certainly not in the summary. */
	public missingFrom(summary: Summary): Amounts[] {
		const parts = this.landed
			.filter(({ shard, write }) => write > writesIn(summary, shard))
			.map(({ amounts }) => amounts);
		if (this.batch !== undefined && !this.isUnsureOf(summary)) parts.push(this.batch.amounts);
		return [...parts, this.waiting];
	}

	/** Yields until all that is waiting is stored. After a failure, the next call carries on. */
	public send(timeLeft: TimeLeft): Result<unknown> {
		const { keys } = this;
		const { clock, random } = keys.runtime.platform;
		if (clock() - keys.seenAt > LEVEL_SECONDS) {
			const read = keys.readSummary(timeLeft());
			if (!read.ok) return read;
		}
		const earlier = this.finishBatch(timeLeft);
		if (!earlier.ok || this.waiting.isEmpty()) return earlier;
		this.batch = { id: newId(random), amounts: this.waiting };
		this.waiting = new Map();
		return this.finishBatch(timeLeft);
	}

	private shardAt(level: number): number {
		return firstShardOf(level) + math.floor(this.position * shardsIn(level));
	}

	private finishBatch(timeLeft: TimeLeft): Result<unknown> {
		let result: Result<unknown> = DONE;
		while (result.ok && this.batch !== undefined) result = this.tryBatch(this.batch, timeLeft);
		return result;
	}

	/** One `update`. If it succeeds and the batch is still there, the fleet has moved to another level. */
	private tryBatch(batch: Batch, timeLeft: TimeLeft): Result<unknown> {
		const { keys, landed } = this;
		const { level } = keys.latest;
		const index = batch.tried?.shard ?? this.shardAt(level);
		// What an earlier call left in doubt may land until the shard's next write, so it has to be settled here.
		const mayMove = batch.tried === undefined && level < TOP_LEVEL;
		const isForgotten = (shard: Shard) => batch.tried !== undefined && shard.forgotten > batch.tried.after;
		const transform = (shard = EMPTY_SHARD, info?: KeyInfo) => {
			if (findWrite(shard, batch.id) !== undefined || isForgotten(shard)) return undefined;
			if (mayMove && isCrowded(shard, secondsOf(info), keys.now())) return undefined;
			// The engine may give a value from its cache, which is older than one that was seen before.
			const after = math.max(shard.writes, batch.tried?.after ?? 0, writesIn(keys.latest, index));
			batch.tried = { shard: index, after };
			return addBatch(shard, secondsOf(info), batch.id, batch.amounts, landed[landed.size() - 1]?.id);
		};
		const result = keys.timed(() => keys.shards.update(shardKey(index), transform, { timeout: timeLeft() }));
		if (!result.ok) return result;

		const shard = result.value ?? EMPTY_SHARD;
		const write = findWrite(shard, batch.id);
		if (write !== undefined) {
			if (landed.push({ id: batch.id, amounts: batch.amounts, shard: index, write }) > REMEMBERED_BATCHES)
				landed.shift();
		} else if (isForgotten(shard)) {
			const address = this.address();
			keys.runtime.monitor.failed(address, fail(address, FORGOTTEN, "unknown").error, "a write to");
			keys.runtime.monitor.noteUnsaved(address);
		} else {
			batch.tried = undefined;
			const widen = (summary: Summary) =>
				summary.level === level ? movedTo(summary, level + 1, math.floor(keys.now())) : undefined;
			return keys.changeSummary(timeLeft(), widen);
		}
		this.batch = undefined;
		return DONE;
	}
}
