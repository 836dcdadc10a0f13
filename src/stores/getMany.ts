import { t } from "@rbxts/t";
import { Address, identify } from "../engine/address";
import { MAX_BATCH_KEYS } from "../shared/limits";
import { isProblem, Problem } from "../engine/problem";
import { Result } from "../shared/result";
import { Call, CallOptions, Job, METHODS } from "../scheduler/call";
import { Lane } from "../scheduler/lane";
import { Key } from "../validation/names";
import { checkArgument, checkOptions, Rule } from "../validation/options";
import { CALL_RULES, Keyed } from "./keyed";
import { getJob } from "./reads";

const MAX_KEYS = 10_000;
const isList = t.array(t.any);
const KEYS: Rule = {
	check: (keys) => typeIs(keys, "table") && (keys as defined[]).size() <= MAX_KEYS && isList(keys),
	accepts: `an array of at most ${MAX_KEYS} keys`,
};

/** Each key costs one read, so a batch is as large as the budget allows at that moment. */
function batchJob({ scheduler, place }: Keyed, keys: string[], found: Map<string, number>): Job {
	let done = 0;
	const serve = (lane: Lane, call: Call): void => {
		if (done === keys.size()) return scheduler.answer(call, { ok: true, value: undefined });
		const units = lane.ready(call, "OrderedRead", { units: math.min(MAX_BATCH_KEYS, keys.size() - done) });
		if (units === undefined) return;
		const batch = keys.move(done, done + units - 1, 0, []);
		const reply = lane.send(call, () => scheduler.engine.open(place).BatchGetAsync(batch));
		if (!reply.ok) return lane.refuseIfFinal(call, reply.error);
		for (const [key, { value }] of reply.value) found.set(key, value);
		done += units;
		lane.madeProgress();
	};
	return { address: place, method: METHODS.get, serve, laneId: scheduler.newLaneId() };
}

export function getMany<K extends Key>(
	keyed: Keyed,
	keys: readonly K[],
	options?: CallOptions,
): Result<Map<K, number>> {
	const { scheduler, place } = keyed;
	const turnAway = (problem: Problem) => scheduler.turnAway({ address: place, method: METHODS.get }, problem);
	const problem =
		checkArgument("the keys", keys, KEYS) ?? checkOptions(options, CALL_RULES) ?? scheduler.checkThread();
	if (problem !== undefined) return turnAway(problem);

	const names = new Map<K, string>();
	const addresses = new Map<string, Address>();
	for (const key of keys) {
		const address = keyed.locate(key);
		if (isProblem(address)) return turnAway(address);
		names.set(key, address.key!);
		addresses.set(address.key!, address);
	}

	// A key with calls waiting is read behind them, as a single get would be.
	const idle: string[] = [];
	const calls: Call[] = [];
	for (const [name, address] of addresses) {
		if (scheduler.lanes.has(identify(address))) calls.push(scheduler.submit(getJob(address, keyed.read), options));
		else idle.push(name);
	}
	const found = new Map<string, number>();
	calls.push(scheduler.submit(batchJob(keyed, idle, found), options));
	for (const call of calls) {
		const result = call.answer.wait()!;
		if (!result.ok) return result;
		if (result.value !== undefined) found.set(call.job.address.key!, result.value as number);
	}

	const values = new Map<K, number>();
	for (const [key, name] of names) values.set(key, found.get(name)!);
	return { ok: true, value: values };
}
