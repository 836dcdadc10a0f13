import { DEFAULT_SCOPE } from "../shared/limits";
import { Problem } from "../engine/problem";
import { Result } from "../shared/result";
import { CallOptions, Method, METHODS } from "../scheduler/call";
import { makeAddress } from "../engine/address";
import { requireColon } from "../validation/methods";
import { Key } from "../validation/names";
import { CALLBACK, checkArgument, checkOptions, demand, demandName, NAME, Rules } from "../validation/options";
import { Step } from "../writes/step";
import { ORDERED_IDEMPOTENT, ORDERED_ONCE, ORDERED_SET, Protocol } from "../writes/protocol";
import { getMany } from "./getMany";
import { CALL_RULES, GetOptions, Keyed } from "./keyed";
import { Listing } from "./listing";
import { listSorted, ListSortedOptions, SortedEntry } from "./listSources";
import { Runtime } from "./runtime";
import { incrementStep, keepStep, ORDERED_GATE, setStep, updateStep } from "./steps";

/** Options of `getOrderedStore`. */
export interface OrderedStoreOptions {
	/** Default `"global"`. */
	readonly scope?: string;
}

/** An ordered data store: whole numbers that can be listed by size. Its calls yield and never throw. */
export interface OrderedStore {
	/** A missing key is `ok` with no value. */
	get(key: Key, options?: GetOptions): Result<number | undefined>;
	/** The values of up to 10,000 keys, under the keys as given. Missing keys are left out. */
	getMany<K extends Key>(keys: readonly K[], options?: CallOptions): Result<Map<K, number>>;
	/** Replaces the value. */
	set(key: Key, value: number, options?: CallOptions): Result<number>;
	/** Changes the value atomically; undefined cancels. If its reply is lost, it is `unknown` and is not repeated. */
	update(
		key: Key,
		transform: (value: number | undefined) => number | undefined,
		options?: CallOptions,
	): Result<number | undefined>;
	/** Adds a whole number, 1 by default. If its reply is lost, it is `unknown` and is not repeated. */
	increment(key: Key, delta?: number, options?: CallOptions): Result<number>;
	/** Stores the value if it is higher than the stored one, and answers the higher. It is always safe to repeat. */
	keepHighest(key: Key, value: number, options?: CallOptions): Result<number>;
	/** Stores the value if it is lower than the stored one, and answers the lower. It is always safe to repeat. */
	keepLowest(key: Key, value: number, options?: CallOptions): Result<number>;
	/** Removes the key for good, and answers the value that it had. */
	remove(key: Key, options?: CallOptions): Result<number | undefined>;
	/** Entries by value, highest first by default. It does not yield: its pages do. */
	listSorted(options?: ListSortedOptions): Listing<SortedEntry>;
}

const STORE_RULES: Rules<OrderedStoreOptions> = { scope: NAME };

function write<T>(
	keyed: Keyed,
	method: Method,
	protocol: Protocol,
	key: Key,
	options: CallOptions | undefined,
	step: Step | Problem,
): Result<T> {
	return keyed.write(method, protocol, key, options, CALL_RULES, () => step);
}

class OrderedHandle implements OrderedStore {
	public constructor(public readonly keyed: Keyed) {}

	public get(key: Key, options?: GetOptions): Result<number | undefined> {
		return this.keyed.get(key, options);
	}

	public getMany<K extends Key>(keys: readonly K[], options?: CallOptions): Result<Map<K, number>> {
		return getMany(this.keyed, keys, options);
	}

	public set(key: Key, value: number, options?: CallOptions): Result<number> {
		return write(this.keyed, METHODS.set, ORDERED_SET, key, options, setStep(ORDERED_GATE, value));
	}

	public update(key: Key, transform: (value?: number) => unknown, options?: CallOptions): Result<number | undefined> {
		const step = checkArgument("the transform", transform, CALLBACK) ?? updateStep(ORDERED_GATE, transform);
		return write(this.keyed, METHODS.update, ORDERED_ONCE, key, options, step);
	}

	public increment(key: Key, delta = 1, options?: CallOptions): Result<number> {
		return write(this.keyed, METHODS.increment, ORDERED_ONCE, key, options, incrementStep(ORDERED_GATE, delta));
	}

	public keepHighest(key: Key, value: number, options?: CallOptions): Result<number> {
		const step = keepStep(ORDERED_GATE, value, math.max);
		return write(this.keyed, METHODS.update, ORDERED_IDEMPOTENT, key, options, step);
	}

	public keepLowest(key: Key, value: number, options?: CallOptions): Result<number> {
		const step = keepStep(ORDERED_GATE, value, math.min);
		return write(this.keyed, METHODS.update, ORDERED_IDEMPOTENT, key, options, step);
	}

	public remove(key: Key, options?: CallOptions): Result<number | undefined> {
		return this.keyed.remove(key, options);
	}

	public listSorted(options?: ListSortedOptions): Listing<SortedEntry> {
		return listSorted(this.keyed, options);
	}
}
requireColon(OrderedHandle, "store");

export function openOrderedStore(runtime: Runtime, name: unknown, options?: OrderedStoreOptions): OrderedStore {
	const store = demandName("getOrderedStore", "store name", name);
	demand("getOrderedStore", checkOptions(options, STORE_RULES));
	const scope = demandName("getOrderedStore", "scope", options?.scope ?? DEFAULT_SCOPE);
	return new OrderedHandle(new Keyed(runtime, makeAddress(store, scope, true), ORDERED_GATE));
}
