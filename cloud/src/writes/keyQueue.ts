import type { Clock } from "../http/clock";

/** How long a lost write that has no condition is given to land, before the key's next write goes. */
const HOLD = 20_000;

/** Runs one client's writes to a key in call order, so that they neither overtake nor conflict with each other. */
export class KeyQueue {
	readonly #tails = new Map<string, Promise<unknown>>();
	readonly #heldUntil = new Map<string, number>();
	readonly #clock: Clock;

	constructor(clock: Clock) {
		this.#clock = clock;
	}

	async run<T>(path: string, write: () => Promise<T>): Promise<T> {
		const turn = (this.#tails.get(path) ?? Promise.resolve()).then(async () => {
			const wait = (this.#heldUntil.get(path) ?? -Infinity) - this.#clock.now();
			this.#heldUntil.delete(path);
			if (wait > 0) await this.#clock.sleep(wait);
			return write();
		});
		const tail = turn.catch(() => undefined);
		this.#tails.set(path, tail);
		await tail;
		if (this.#tails.get(path) === tail) this.#tails.delete(path);
		return turn;
	}

	/** Milliseconds until no lost write is still being waited for. */
	holdLeft(): number {
		return [...this.#heldUntil.values()].reduce((most, until) => Math.max(most, until - this.#clock.now()), 0);
	}

	hold(path: string): void {
		this.#heldUntil.set(path, this.#clock.now() + HOLD);
	}
}
