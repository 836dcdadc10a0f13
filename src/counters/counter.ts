import { fail, Problem } from "../engine/problem";
import { DONE } from "../profiles/session/waiters";
import type { WaitOptions } from "../profiles/types";
import { Result } from "../shared/result";
import { Runtime } from "../stores/runtime";
import { requireColon } from "../validation/methods";
import { isWhole } from "../validation/names";
import { demandName } from "../validation/options";
import { checkInteger } from "../validation/values";
import { refuseChange, runChecked, WAIT_RULES } from "./background/calls";
import { holdShutdown } from "./background/outbox";
import { Pace, Tally } from "./tally/tally";
import { Counter } from "./types";

/** A scope of its own keeps a counter apart from a store of the same name. */
const SCOPE = "counter";
const AMOUNT = "sum";
const PACE: Pace = { send: 12, sum: 8, read: 10, topFactor: 1.3 };

const TOO_LARGE = new Problem({
	kind: "invalidStoredData",
	reason: "the total is beyond 2^53, where whole numbers lose digits. Count in larger units.",
});

class CounterHandle implements Counter {
	public constructor(
		private readonly runtime: Runtime,
		private readonly tally: Tally,
	) {}

	public add(delta = 1): Result<undefined> {
		const { runtime, tally } = this;
		const problem =
			checkInteger("the delta", delta) ?? checkInteger("the new total", tally.waiting(AMOUNT) + delta);
		const refusal = refuseChange(runtime, tally.place, problem);
		if (refusal === undefined) tally.add(AMOUNT, delta);
		return refusal ?? DONE;
	}

	public get(options?: WaitOptions): Result<number> {
		const { runtime, tally } = this;
		return runChecked(runtime, tally.place, [options, WAIT_RULES], undefined, (timeout): Result<number> => {
			const read = tally.read(timeout);
			if (!read.ok) return read;
			const total = read.value.get(AMOUNT) ?? 0;
			return isWhole(total) ? { ok: true, value: total } : fail(tally.place, TOO_LARGE);
		});
	}

	public flush(options?: WaitOptions): Result<undefined> {
		const { runtime, tally } = this;
		return runChecked(runtime, tally.place, [options, WAIT_RULES], undefined, (timeout) =>
			tally.outbox.flush(timeout),
		);
	}
}
requireColon(CounterHandle, "counter");

/** Gives `getCounter` for one server. */
export function bindCounters(runtime: Runtime): (name: string) => Counter {
	const unsent = holdShutdown(runtime);
	const counters = new Map<string, Counter>();
	return (given) => {
		const name = demandName("getCounter", "counter name", given);
		const counter = counters.get(name) ?? new CounterHandle(runtime, new Tally(runtime, unsent, name, SCOPE, PACE));
		counters.set(name, counter);
		return counter;
	};
}
