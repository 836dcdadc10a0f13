import { Tasks } from "./platform";

/** A value that arrives once, and the one thread of the game that waits for it. */
export class Latch<T extends defined> {
	public value?: T;
	/** Set from the start of a wait until its thread runs again, which one that was cancelled or destroyed never does. */
	public isAwaited = false;
	private waiter?: thread;

	public constructor(private readonly tasks: Tasks) {}

	/** Keeps the first value, and resumes the waiter before returning. */
	public open(value: T): void {
		if (this.value !== undefined) return;
		this.value = value;
		const { waiter } = this;
		this.waiter = undefined;
		if (waiter !== undefined && coroutine.status(waiter) === "suspended") this.tasks.spawn(waiter);
	}

	public wait(): T {
		if (this.value === undefined) {
			this.waiter = coroutine.running();
			this.isAwaited = true;
			coroutine.yield();
			this.isAwaited = false;
		}
		return this.value!;
	}
}
