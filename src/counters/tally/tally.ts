import { Address } from "../../engine/address";
import { Result } from "../../shared/result";
import { Runtime } from "../../stores/runtime";
import { Cached } from "../background/cached";
import { Outbox } from "../background/outbox";
import { countDown } from "../background/work";
import { addAmount, Amounts, sumOf } from "./amounts";
import { Keys } from "./keys";
import { Reader } from "./reader";
import { TOP_LEVEL } from "./shard";
import { Summary } from "./summary";
import { Writer } from "./writer";

const REPLY_SECONDS = 5;

/** In seconds. */
export interface Pace {
	/** Between two writes of one server. */
	readonly send: number;
	/** The age at which the shards are summed again. */
	readonly sum: number;
	/** Between two reads of one server. */
	readonly read: number;
	/** With no more shards to move to, `send` and `read` are this many times as long. */
	readonly topFactor: number;
}

/** Amounts that a whole fleet adds to and reads. */
export class Tally {
	public readonly place: Address;
	public readonly outbox: Outbox;
	private readonly writer: Writer;
	private readonly summary: Cached<Summary>;
	private shown?: Summary;

	public constructor(
		private readonly runtime: Runtime,
		unsent: Set<Outbox>,
		name: string,
		scope: string,
		pace: Pace,
	) {
		const keys = new Keys(runtime, name, scope);
		const writer = new Writer(keys);
		const reader = new Reader(keys);
		const paced = (seconds: number) => () => (keys.latest.level === TOP_LEVEL ? seconds * pace.topFactor : seconds);
		this.place = keys.place;
		this.writer = writer;
		this.summary = new Cached(runtime, keys.place, paced(pace.read), (timeLeft) => reader.read(pace.sum, timeLeft));
		this.outbox = new Outbox(runtime, unsent, keys.place, {
			isEmpty: () => writer.isEmpty(),
			send: (timeLeft) => writer.send(timeLeft),
			pauseSeconds: paced(pace.send),
			// A whole fleet may begin to add at one moment, on one shard.
			firstSeconds: pace.send,
			unsaved: () => (writer.isEmpty() ? [] : [writer.address()]),
		});
	}

	public waiting(name: string): number {
		return this.writer.waiting.get(name) ?? 0;
	}

	public add(name: string, delta: number): void {
		addAmount(this.writer.waiting, name, delta);
		if (!this.writer.isEmpty()) this.outbox.poke();
	}

	/** The fleet's amounts as they were a little while ago, with all of this server's. It may yield. */
	public read(timeout: number): Result<Amounts> {
		const { writer } = this;
		const timeLeft = countDown(this.runtime, timeout);
		const summary = this.summary.get(timeout);
		if (!summary.ok) return summary;
		// With a batch in flight, only an older sum is sure to be without it. If there is none, the reply will tell.
		if (this.shown === undefined && writer.isUnsureOf(summary.value))
			this.outbox.flush(math.min(REPLY_SECONDS, timeLeft()));
		if (this.shown === undefined || !writer.isUnsureOf(summary.value)) this.shown = summary.value;
		return { ok: true, value: sumOf([this.shown.total, ...writer.missingFrom(this.shown)]) };
	}
}
