import { t } from "@rbxts/t";
import { Address, identify } from "../engine/address";
import { isProblem } from "../engine/problem";
import { Call, CallOptions, METHODS } from "../scheduler/call";
import { Lane } from "../scheduler/lane";
import { checkThread } from "../scheduler/scheduler";
import { MAX_BATCH_KEYS } from "../shared/limits";
import { Result } from "../shared/result";
import { Key } from "../validation/names";
import { checkArgument, checkOptions, Rule } from "../validation/options";
import { GetCall } from "../writes/getCall";
import { CALL_RULES, Keyed } from "./keyed";

const MAX_KEYS = 10_000;
const isList = t.array(t.any);
const KEYS: Rule = {
	check: (keys) => typeIs(keys, "table") && (keys as defined[]).size() <= MAX_KEYS && isList(keys),
	accepts: `an array of at most ${MAX_KEYS} keys`,
};

/** Reads keys in batches. Each key costs one read, so a batch is as large as the budget allows at that moment. */
class BatchGetCall extends Call {
	public readonly found = new Map<string, number>();
	private done = 0;

	public constructor(
		private readonly keyed: Keyed,
		private readonly keys: readonly string[],
	) {
		super(keyed.place, METHODS.get);
		this.laneId = keyed.runtime.scheduler.newLaneId();
	}

	public serve(lane: Lane): void {
		const { keys, done } = this;
		if (done === keys.size()) return lane.answer(this, { ok: true, value: undefined });
		const units = lane.ready(this, "OrderedRead", { units: math.min(MAX_BATCH_KEYS, keys.size() - done) });
		if (units === undefined) return;
		const batch = keys.move(done, done + units - 1, 0, []);
		lane.send(this, {
			perform: () => this.keyed.runtime.engine.open(this.address).BatchGetAsync(batch),
			onReply: (reply) => {
				if (!reply.ok) return lane.refuseIfFinal(this, reply.error);
				for (const [key, { value }] of reply.value) this.found.set(key, value);
				this.done += units;
				lane.madeProgress();
			},
		});
	}
}

/** The values of the keys at `addresses`, by name, each as it was at this call's turn on its key. */
function readAll(keyed: Keyed, addresses: Map<string, Address>, options?: CallOptions): Result<Map<string, number>> {
	const { runtime, place } = keyed;
	const { scheduler, batchReads, platform } = runtime;
	const deadline = platform.clock() + (options?.timeout ?? scheduler.timeout);
	const singles: Call[] = [];
	const readAlone = (address: Address) => {
		const call = new GetCall(runtime, address, keyed.read);
		addresses.delete(address.key!);
		singles.push(call);
		scheduler.submit(call, { priority: options?.priority, timeout: deadline - platform.clock() });
	};

	// A batch is in no key's lane. So a key with calls waiting is read behind them, and ahead of a write that comes later.
	const idle: string[] = [];
	for (const [name, address] of addresses) {
		if (scheduler.lanes.has(identify(address))) readAlone(address);
		else idle.push(name);
	}
	const batch = new BatchGetCall(keyed, idle);
	const beforeWrite = ({ store, scope, ordered, key }: Address) => {
		if (batch.result !== undefined) batchReads.delete(beforeWrite);
		else if (ordered && store === place.store && scope === place.scope && addresses.has(key!))
			readAlone(addresses.get(key!)!);
	};
	batchReads.add(beforeWrite);
	scheduler.submit(batch, options);
	const batched = scheduler.await(batch);
	batchReads.delete(beforeWrite);
	if (!batched.ok) return batched;

	for (const call of singles) {
		const result = scheduler.await<number>(call);
		if (!result.ok) return result;
		batch.found.set(call.address.key!, result.value);
	}
	return { ok: true, value: batch.found };
}

export function getMany<K extends Key>(
	keyed: Keyed,
	keys: readonly K[],
	options?: CallOptions,
): Result<Map<K, number>> {
	const problem = checkArgument("the keys", keys, KEYS) ?? checkOptions(options, CALL_RULES) ?? checkThread();
	if (problem !== undefined) return keyed.turnAway(METHODS.get, problem);

	const names = new Map<K, string>();
	const addresses = new Map<string, Address>();
	for (const key of keys) {
		const address = keyed.locate(key);
		if (isProblem(address)) return keyed.turnAway(METHODS.get, address);
		names.set(key, address.key!);
		addresses.set(address.key!, address);
	}
	const found = readAll(keyed, addresses, options);
	if (!found.ok) return found;
	const values = new Map<K, number>();
	for (const [key, name] of names) values.set(key, found.value.get(name)!);
	return { ok: true, value: values };
}
