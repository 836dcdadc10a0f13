import { Address } from "../engine/address";
import { fail, Problem } from "../engine/problem";
import { Outbox } from "../counters/background/outbox";
import { forEachAtOnce, TimeLeft } from "../counters/background/work";
import { DONE } from "../profiles/session/waiters";
import { METHODS } from "../scheduler/call";
import { Result } from "../shared/result";
import { CALL_RULES, Keyed } from "../stores/keyed";
import { OrderedStore } from "../stores/orderedStore";
import { ORDERED_IDEMPOTENT } from "../writes/protocol";
import { answer, Step, write } from "../writes/step";
import { LeaderboardOptions } from "./types";

/** Four writes a minute for a key that keeps changing, of the five that each player adds to the budget. */
const PAUSE_SECONDS = 15;
const FIRST_SECONDS = 1;
/** Scores wait here, where they fold, rather than in the queue that the game's own calls share. */
const WRITES_AT_ONCE = 16;
/** With less of a send's time left than this, the other keys wait for the next send rather than time out. */
const LEAST_SECONDS = 40;

const OUT_OF_TIME = new Problem({
	kind: "timeout",
	retryable: true,
	reason: "more scores wait than one send can take.",
});

export type Keep = NonNullable<LeaderboardOptions["keep"]>;

const KEEPERS: Record<Keep, (earlier: number, later: number) => number> = {
	highest: math.max,
	lowest: math.min,
	latest: (_, later) => later,
};

interface Waiting {
	score: number;
	/** Lower goes sooner, so that when the budget is short no key waits for ever. */
	turn: number;
	/** The latest write, until it is settled: from `over` to `to`, of a key that the bands count at `counted`. */
	tried?: { readonly counted?: number; readonly over?: number; readonly to: number };
}

/** The score at which the bands count a key that holds `stored`. They do not yet know of this server's write. */
function countedAs(waiting: Waiting | undefined, stored: number | undefined): number | undefined {
	const tried = waiting?.tried;
	return tried !== undefined && (stored === tried.to || stored === tried.over) ? tried.counted : stored;
}

/** The scores of one period that this server has yet to store. */
export class Scores {
	public readonly outbox: Outbox;
	private readonly waiting = new Map<string, Waiting>();
	private turns = 0;

	/** `onMove` is told of each change that this server makes, once. */
	public constructor(
		private readonly keyed: Keyed,
		private readonly store: OrderedStore,
		unsent: Set<Outbox>,
		private readonly keep: Keep,
		private readonly onMove: (key: string, from: number | undefined, to: number | undefined) => void,
	) {
		const keys = () => {
			const waiting = [...this.waiting];
			return waiting.sort(([, a], [, b]) => a.turn < b.turn).map(([key]) => key);
		};
		this.outbox = new Outbox(keyed.runtime, unsent, keyed.place, {
			isEmpty: () => this.waiting.isEmpty(),
			send: (timeLeft) => forEachAtOnce(keyed.runtime, keys(), WRITES_AT_ONCE, (key) => this.send(key, timeLeft)),
			pauseSeconds: () => PAUSE_SECONDS,
			firstSeconds: FIRST_SECONDS,
			unsaved: () => keys().map((key) => keyed.locate(key) as Address),
		});
	}

	public submit(key: string, score: number): void {
		const waiting = this.waiting.get(key);
		if (waiting === undefined) this.waiting.set(key, { score, turn: ++this.turns });
		else waiting.score = KEEPERS[this.keep](waiting.score, score);
		this.outbox.poke();
	}

	/** It yields. A score of the key that is still waiting is dropped. */
	public remove(key: string, timeout: number): Result<number | undefined> {
		const waiting = this.waiting.get(key);
		this.waiting.delete(key);
		const removed = this.store.remove(key, { timeout });
		if (removed.ok) this.onMove(key, countedAs(waiting, removed.value), undefined);
		return removed;
	}

	private kept(stored: number | undefined, score: number): number {
		return stored === undefined ? score : KEEPERS[this.keep](stored, score);
	}

	private send(key: string, timeLeft: TimeLeft): Result<unknown> {
		const waiting = this.waiting.get(key);
		if (waiting === undefined) return DONE;
		if (timeLeft() < LEAST_SECONDS) return fail(this.keyed.place, OUT_OF_TIME);
		const { score } = waiting;
		// Reads are plentiful, and even an update that changes nothing may cost one of the few writes.
		const read = this.store.get(key, { timeout: timeLeft() });
		if (!read.ok || this.waiting.get(key) !== waiting) return read;
		if (waiting.tried !== undefined || this.kept(read.value, score) !== read.value) {
			const written = this.write(key, waiting, score, timeLeft());
			if (!written.ok) return written;
			const from = countedAs(waiting, written.value);
			waiting.tried = undefined;
			this.onMove(key, from, written.value);
		}
		if (waiting.score === score && this.waiting.get(key) === waiting) this.waiting.delete(key);
		else waiting.turn = ++this.turns;
		return DONE;
	}

	/** As `keepHighest` does, but with a step of its own, as the bands need the score that was replaced. */
	private write(key: string, waiting: Waiting, score: number, timeout: number): Result<number> {
		const step: Step = ({ value }) => {
			const stored = value as number | undefined;
			const to = this.kept(stored, score);
			// An earlier score that is in doubt could still land, unless a write comes between.
			const needsFence = this.keep === "latest" && waiting.tried !== undefined && waiting.tried.to !== to;
			if (to === stored && !needsFence) return answer(stored);
			waiting.tried = { counted: countedAs(waiting, stored), over: stored, to };
			return write({ value: to });
		};
		return this.keyed.write(METHODS.update, ORDERED_IDEMPOTENT, key, { timeout }, CALL_RULES, () => step);
	}
}
