import { MAX_RATE_LIMIT } from "../../src/shared/limits";
import type { MethodTimes } from "../figures";
import { METHOD_CASES, MethodCase } from "./methodCases";
import { Rig } from "./rig";
import { bestOf } from "./sampling";

/** Lets the budgets and the key's throughput recover, so that no call is timed while it polls for them. */
const REST_SECONDS = 180;
const SMALL_TRIES = 10;
const AMPLE_LIMITS = { StandardList: MAX_RATE_LIMIT, OrderedList: MAX_RATE_LIMIT, OrderedRead: MAX_RATE_LIMIT };

function timeMethod({ method, unit, sizes = [1], prepare }: MethodCase): MethodTimes {
	let encodes = 0;
	const samplers = sizes.map((size) => {
		const rig = new Rig();
		rig.library.start({ rateLimits: AMPLE_LIMITS });
		const { before, call } = prepare(rig, size);
		const timeCall = () => {
			rig.world.advance(REST_SECONDS);
			before?.();
			rig.encodes = 0;
			rig.stopwatch.lap();
			rig.run(() => assert(call().ok, `${method} failed`));
			encodes = rig.encodes;
			return rig.stopwatch.lap();
		};
		if (size === sizes[0]) return () => bestOf(SMALL_TRIES, [timeCall])[0];
		// Ten large calls do the work of one ten times as large, so both meet as many pauses and garbage collections.
		const calls = sizes[sizes.size() - 1] / size;
		return () => {
			let seconds = 0;
			for (const _ of $range(1, calls)) seconds += timeCall();
			return seconds / calls;
		};
	});
	const seconds = bestOf(3, samplers);
	return { method, unit, sizes, seconds, encodes };
}

export function main(): MethodTimes[] {
	return METHOD_CASES.map(timeMethod);
}
