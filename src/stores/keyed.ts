import { Address, makeAddress } from "../engine/address";
import { isProblem, Problem } from "../engine/problem";
import { Call, CallOptions, Method, METHODS, PRIORITIES } from "../scheduler/call";
import { LaneCall } from "../scheduler/lane";
import { Failure, Result } from "../shared/result";
import { checkName } from "../validation/names";
import { BOOLEAN, checkOptions, oneOf, Rules, SECONDS } from "../validation/options";
import { show } from "../validation/show";
import { GetCall } from "../writes/getCall";
import { Protocol } from "../writes/protocol";
import { RemoveCall } from "../writes/removeCall";
import { Step } from "../writes/step";
import { WriteCall } from "../writes/writeCall";
import { Runtime } from "./runtime";
import { Gate, readStep } from "./steps";

/** Options of `get`. */
export interface GetOptions extends CallOptions {
	/** Accept what a `get` on this server read up to 4 seconds ago, which costs no budget. */
	readonly cached?: boolean;
}

export const CALL_RULES: Rules<CallOptions> = { timeout: SECONDS, priority: oneOf(...PRIORITIES) };
const GET_RULES: Rules<GetOptions> = { ...CALL_RULES, cached: BOOLEAN };

/** The checks and calls that every kind of store shares. */
export class Keyed {
	public readonly read: Step;

	/** `place` has an empty scope for a store that spans all scopes. */
	public constructor(
		public readonly runtime: Runtime,
		public readonly place: Address,
		public readonly gate: Gate,
	) {
		this.read = readStep(gate);
	}

	/** A key has one address through every handle, which is what keeps its calls in order. */
	public locate(key: unknown): Address | Problem {
		const { store, scope, ordered } = this.place;
		if (scope !== "") {
			const name = checkName("key", key);
			return isProblem(name) ? name : makeAddress(store, scope, ordered, name);
		}
		const slash = typeIs(key, "string") ? key.find("/", 1, true)[0] : undefined;
		if (slash === undefined) {
			const reason = `with allScopes a key is "scope/key", not ${show(key)}.`;
			return new Problem({ kind: "invalidKey", code: 518, reason });
		}
		const ownScope = checkName("scope", (key as string).sub(1, slash - 1));
		if (isProblem(ownScope)) return ownScope;
		const name = checkName("key", (key as string).sub(slash + 1));
		return isProblem(name) ? name : makeAddress(store, ownScope, ordered, name);
	}

	/** Fails a call that could not be made. */
	public turnAway(method: Method, problem: Problem, address = this.place): Failure {
		return this.runtime.scheduler.turnAway(new Call(address, method), problem);
	}

	/** Checks the key and the options, builds the call, and yields for its answer. */
	public call<T, O extends CallOptions>(
		method: Method,
		key: unknown,
		options: O | undefined,
		rules: Rules<O>,
		build: (address: Address) => LaneCall | Problem,
	): Result<T> {
		const { scheduler, batchReads } = this.runtime;
		const address = this.locate(key);
		if (isProblem(address)) return this.turnAway(method, address);
		const call = (options === undefined ? undefined : checkOptions(options, rules)) ?? build(address);
		if (isProblem(call)) return this.turnAway(method, call, address);
		if (method.writes) for (const tell of batchReads) tell(address);
		return scheduler.run(call, options);
	}

	public write<T, O extends CallOptions>(
		method: Method,
		protocol: Protocol,
		key: unknown,
		options: O | undefined,
		rules: Rules<O>,
		makeStep: () => Step | Problem,
	): Result<T> {
		return this.call(method, key, options, rules, (address) => {
			const step = makeStep();
			return isProblem(step) ? step : new WriteCall(this.runtime, address, method, step, protocol);
		});
	}

	public get<T>(key: unknown, options?: GetOptions): Result<T> {
		const build = (address: Address) => new GetCall(this.runtime, address, this.read, options?.cached);
		return this.call(METHODS.get, key, options, GET_RULES, build);
	}

	public remove<T>(key: unknown, options?: CallOptions): Result<T> {
		// Data that fails the schema can be removed like any other, but it is not handed on as if it had passed.
		const present = (removed: unknown) => (this.gate.inspect(removed) ? undefined : removed);
		const build = (address: Address) => new RemoveCall(this.runtime, address, present);
		return this.call(METHODS.remove, key, options, CALL_RULES, build);
	}
}
