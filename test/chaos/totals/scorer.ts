import type { Counter, Leaderboard, LeaderboardOptions, Result } from "../../../src";
import { DEFAULT_TIMEOUT } from "../calls";
import { Host, Stage } from "../stage";

export const COUNTER = "Kills";
export const BOARD = "Best";
/** The one key that every server submits to. Its scores are negative, and all others positive. */
export const SHARED_KEY = "guild";

export type Keep = NonNullable<LeaderboardOptions["keep"]>;

export interface Add {
	readonly at: number;
	/** Of this server's adds, up to and including this one. */
	readonly sum: number;
}

export interface Reading {
	readonly madeAt: number;
	readonly at: number;
	readonly total: number;
	/** A short timeout may be answered with the last good total. */
	readonly hadTime: boolean;
}

/** What one server's game does with a counter and a leaderboard, and the record of it. */
export class Scorer {
	public readonly adds: Add[] = [];
	public readonly readings: Reading[] = [];
	/** What each `flush` of the counter said was stored, and when. */
	public readonly flushes: Add[] = [];
	public readonly scores = new Map<string, number[]>();
	/** The keys that it has tried to remove, which get no more scores, and whether that succeeded. */
	public readonly removals = new Map<string, boolean>();
	private readonly counter: Counter;
	private readonly board: Leaderboard;

	public constructor(
		private readonly stage: Stage,
		public readonly host: Host,
		keep: Keep,
	) {
		this.counter = host.library.getCounter(COUNTER);
		this.board = host.library.getLeaderboard(BOARD, { keep });
	}

	public sumAt(time: number): number {
		return this.adds.reduce((sum, add) => (add.at <= time ? add.sum : sum), 0);
	}

	/** Deltas are large and random, so that a sum tells which adds it holds. */
	public add(): void {
		const { stage } = this;
		const delta = stage.dice.whole(1, 1_000_000);
		if (!this.counter.add(delta).ok) return;
		stage.note(`server ${this.host.server.id} adds ${delta}`);
		this.adds.push({ at: stage.world.now(), sum: this.sumAt(math.huge) + delta });
	}

	public submit(): void {
		const { stage } = this;
		const key = stage.dice.chance(0.2) ? SHARED_KEY : this.drawOwnKey();
		const score = stage.dice.whole(1, 5000) * (key === SHARED_KEY ? -1 : 1);
		if (this.removals.has(key) || !this.board.submit(key, score).ok) return;
		stage.note(`server ${this.host.server.id} submits ${score} for ${key}`);
		this.scores.set(key, [...(this.scores.get(key) ?? []), score]);
	}

	public get(): void {
		const { world } = this.stage;
		const madeAt = world.now();
		let hadTime = false;
		const result = this.call(COUNTER, "get", (options) => {
			hadTime = options.timeout >= DEFAULT_TIMEOUT;
			return this.counter.get(options);
		});
		if (result.ok) this.readings.push({ madeAt, at: world.now(), total: result.value, hadTime });
	}

	public flush(): void {
		const sum = this.sumAt(math.huge);
		const result = this.call(COUNTER, "flush", (options) => this.counter.flush(options));
		if (result.ok) this.flushes.push({ at: this.stage.world.now(), sum });
	}

	public browse(): void {
		this.call(BOARD, "top", (options) => this.board.top(10, options));
		this.call(BOARD, "rankOf", (options) => this.board.rankOf(this.stage.dice.whole(0, 5000), options));
	}

	public remove(): void {
		const key = this.drawOwnKey();
		if (this.removals.has(key)) return;
		this.removals.set(key, false);
		this.removals.set(key, this.call(`${BOARD}/${key}`, "remove", (options) => this.board.remove(key, options)).ok);
	}

	private drawOwnKey(): string {
		return `player${this.host.server.id}-${this.stage.dice.whole(1, 4)}`;
	}

	private call<T>(subject: string, label: string, make: (options: { timeout: number }) => Result<T>): Result<T> {
		const { stage, host } = this;
		const timeout = stage.drawTimeout();
		return stage.finish(stage.begin({ host, subject, label, timeout, saves: false }), make({ timeout }));
	}
}
