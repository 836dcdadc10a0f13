import { Address } from "../engine/address";
import { isProblem, Problem } from "../engine/problem";
import { Result } from "../shared/result";
import { CallOptions, Job, Method, METHODS, PRIORITIES } from "../scheduler/call";
import { Scheduler } from "../scheduler/scheduler";
import { checkName } from "../validation/names";
import { BOOLEAN, checkOptions, oneOf, Rules, SECONDS } from "../validation/options";
import { show } from "../validation/show";
import { Step, StepJob } from "../writes/draft";
import { Protocol } from "../writes/protocol";
import { removeJob } from "../writes/remove";
import { serveWrites } from "../writes/write";
import { getJob } from "./reads";
import { Gate, readStep } from "./steps";

/** Options of `get`. */
export interface GetOptions extends CallOptions {
	/** Accept a value up to 4 seconds old from the engine's cache, which costs no budget. */
	readonly cached?: boolean;
}

export const CALL_RULES: Rules<CallOptions> = { timeout: SECONDS, priority: oneOf(...PRIORITIES) };
const GET_RULES: Rules<GetOptions> = { ...CALL_RULES, cached: BOOLEAN };

export function writeJob(address: Address, method: Method, protocol: Protocol, step: Step): StepJob {
	return { address, method, serve: serveWrites, protocol, step };
}

/** The checks and calls that every kind of store shares. */
export class Keyed {
	public readonly read: Step;

	/** `place` has an empty scope for a store that spans all scopes. */
	public constructor(
		public readonly scheduler: Scheduler,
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
			return isProblem(name) ? name : { store, scope, ordered, key: name };
		}
		const slash = typeIs(key, "string") ? key.find("/", 1, true)[0] : undefined;
		if (slash === undefined) {
			return { kind: "invalidKey", code: 518, reason: `with allScopes a key is "scope/key", not ${show(key)}.` };
		}
		const ownScope = checkName("scope", (key as string).sub(1, slash - 1));
		if (isProblem(ownScope)) return ownScope;
		const name = checkName("key", (key as string).sub(slash + 1));
		return isProblem(name) ? name : { store, scope: ownScope, ordered, key: name };
	}

	/** Checks the key and the options, builds the job, and yields for its answer. */
	public call<T, O extends CallOptions>(
		method: Method,
		key: unknown,
		options: O | undefined,
		rules: Rules<O>,
		build: (address: Address) => Job | Problem,
	): Result<T> {
		const address = this.locate(key);
		if (isProblem(address)) return this.scheduler.turnAway({ address: this.place, method }, address);
		const job = (options === undefined ? undefined : checkOptions(options, rules)) ?? build(address);
		if (isProblem(job)) return this.scheduler.turnAway({ address, method }, job);
		return this.scheduler.run(job, options);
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
			return isProblem(step) ? step : writeJob(address, method, protocol, step);
		});
	}

	public get<T>(key: unknown, options?: GetOptions): Result<T> {
		return this.call(METHODS.get, key, options, GET_RULES, (address) =>
			getJob(address, this.read, options?.cached),
		);
	}

	public remove<T>(key: unknown, options?: CallOptions): Result<T> {
		return this.call(METHODS.remove, key, options, CALL_RULES, (address) =>
			// Data that fails the schema can be removed like any other, but it is not handed on as if it had passed.
			removeJob(address, ({ value, info }) => ({ value: this.gate.inspect(value) ? undefined : value, info })),
		);
	}
}
