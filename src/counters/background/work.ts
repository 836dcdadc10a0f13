import { Address } from "../../engine/address";
import { fail, Problem } from "../../engine/problem";
import { DONE } from "../../profiles/session/waiters";
import { waitFor } from "../../stores/waitFor";
import { Result } from "../../shared/result";
import { Runtime } from "../../stores/runtime";

const WORK_SECONDS = 60;
/** For the last calls of the work to answer, once their timeouts have come. */
const GRACE_SECONDS = 2;
const LEAST_TIMEOUT_SECONDS = 0.05;

const INTERRUPTED = new Problem({
	kind: "timeout",
	retryable: true,
	reason: "the work was cut off, as when the script that started it is destroyed.",
});

/** The seconds that are left, as the timeout of the next call. */
export type TimeLeft = () => number;

export function countDown({ platform }: Runtime, seconds: number): TimeLeft {
	const endsAt = platform.clock() + seconds;
	return () => math.max(LEAST_TIMEOUT_SECONDS, endsAt - platform.clock());
}

/** Runs work that yields, in a thread of the module's. `onResult` runs once, even if that thread is lost. */
export function inBackground<T>(
	runtime: Runtime,
	address: Address,
	work: (timeLeft: TimeLeft) => Result<T>,
	onResult: (result: Result<T>) => void,
): void {
	const { threads } = runtime;
	let isOver = false;
	const finish = (result: Result<T>) => {
		if (isOver) return;
		isOver = true;
		threads.cancel(deadline);
		onResult(result);
	};
	const deadline = threads.delay(WORK_SECONDS + GRACE_SECONDS, () => finish(fail(address, INTERRUPTED)));
	threads.spawn(() => finish(work(countDown(runtime, WORK_SECONDS))));
}

/** For use inside `inBackground`. It works on `width` items at once, and starts on no more after a failure. */
export function forEachAtOnce<T extends defined>(
	runtime: Runtime,
	items: readonly T[],
	width: number,
	work: (item: T) => Result<unknown>,
): Result<undefined> {
	return waitFor(runtime, (onResult) => {
		let outcome = DONE;
		let started = 0;
		let working = width;
		for (const _ of $range(1, width)) {
			runtime.threads.spawn(() => {
				while (outcome.ok && started < items.size()) {
					const result = work(items[started++]);
					if (!result.ok) outcome = result;
				}
				working -= 1;
				if (working === 0) onResult(outcome);
			});
		}
	});
}
