import { Threads } from "../../engine/threads";
import { Result } from "../../shared/result";

export const DONE: Result<undefined> = table.freeze({ ok: true, value: undefined });

export type OnResult = (result: Result<undefined>) => void;

/** Callbacks that each wait for something, up to a deadline, and are each called once. */
export class Waiters<T> {
	private waiting: { readonly awaited: T; readonly onResult: OnResult }[] = [];

	public constructor(private readonly threads: Threads) {}

	public add(awaited: T, timeout: number, onTimeout: () => Result<undefined>, onResult: OnResult): void {
		const expire = () => this.answer((other) => (other === awaited ? onTimeout() : undefined));
		const timer = timeout < math.huge ? this.threads.delay(timeout, expire) : undefined;
		const finish: OnResult = (result) => {
			this.threads.cancel(timer);
			onResult(result);
		};
		this.waiting.push({ awaited, onResult: finish });
	}

	public some(matches: (awaited: T) => boolean): boolean {
		return this.waiting.some(({ awaited }) => matches(awaited));
	}

	/** Answers those for which `decide` has a result. */
	public answer(decide: (awaited: T) => Result<undefined> | undefined): void {
		if (this.waiting.isEmpty()) return;
		const decided = this.waiting.map((waiter) => ({ waiter, result: decide(waiter.awaited) }));
		this.waiting = decided.filter(({ result }) => result === undefined).map(({ waiter }) => waiter);
		for (const { waiter, result } of decided) if (result !== undefined) waiter.onResult(result);
	}
}
