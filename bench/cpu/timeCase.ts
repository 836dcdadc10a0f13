import { MAX_RATE_LIMIT } from "../../src/shared/limits";
import type { EntryName, MethodTimes } from "../figures";
import type { MethodCase } from "./methodCases";
import { Rig } from "./rig";
import { bestOf } from "./sampling";

/** Lets the budgets and the key's throughput recover, so that no call is timed while it polls for them. */
const REST_SECONDS = 180;
const ROUNDS = 3;
const SMALL_TRIES = 10;
const AMPLE_LIMITS = { StandardList: MAX_RATE_LIMIT, OrderedList: MAX_RATE_LIMIT, OrderedRead: MAX_RATE_LIMIT };

/** Times a case at each of its sizes, once for each of `entries`. `"bare"` is the library with no entry module. */
export function timeCase(
	{ method, unit, sizes = [1], repeats = 1, prepare }: MethodCase,
	entries: readonly (EntryName | "bare")[],
): MethodTimes {
	const encodes = sizes.map(() => 0);
	const sampler = (entry: EntryName | "bare", size: number) => {
		const rig = new Rig({}, entry === "bare" ? undefined : entry);
		rig.library.start({ rateLimits: AMPLE_LIMITS });
		const { before, call } = prepare(rig, size);
		const timeCall = () => {
			rig.world.advance(REST_SECONDS);
			before?.();
			rig.encodes = 0;
			rig.stopwatch.lap();
			rig.run(() => {
				for (const _ of $range(1, repeats)) assert(call().ok, method);
			});
			encodes[sizes.indexOf(size)] = rig.encodes / repeats;
			return rig.stopwatch.lap() / repeats;
		};
		if (size === sizes[0]) return () => bestOf(SMALL_TRIES, [timeCall])[0];
		// Ten large calls do the work of one ten times as large, so both meet as many pauses and garbage collections.
		const calls = sizes[sizes.size() - 1] / size;
		return () => {
			let seconds = 0;
			for (const _ of $range(1, calls)) seconds += timeCall();
			return seconds / calls;
		};
	};
	const samplers: (() => number)[] = [];
	for (const entry of entries) for (const size of sizes) samplers.push(sampler(entry, size));
	const best = bestOf(ROUNDS, samplers);
	return { method, unit, sizes, seconds: entries.map(() => sizes.map(() => best.shift()!)), encodes };
}
