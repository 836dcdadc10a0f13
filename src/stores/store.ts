import { t } from "@rbxts/t";
import { DEFAULT_SCOPE, MAX_TIMESTAMP_LEAD_SECONDS } from "../shared/limits";
import { fail, isProblem, Problem } from "../engine/problem";
import { KeyInfo, Result, StoreError } from "../shared/result";
import { CallOptions, Method, METHODS } from "../scheduler/call";
import { makeAddress } from "../engine/address";
import { requireColon } from "../validation/methods";
import { isText, Key } from "../validation/names";
import {
	BOOLEAN,
	CALLBACK,
	checkArgument,
	checkOptions,
	demand,
	demandName,
	NAME,
	Rule,
	Rules,
	TABLE,
	wholeNumber,
} from "../validation/options";
import { Schema } from "../validation/schema";
import { Tags } from "../validation/tags";
import { Step } from "../writes/step";
import { STANDARD } from "../writes/protocol";
import { ResolveCall } from "../writes/resolveCall";
import { VersionCall } from "../writes/versionCall";
import { CALL_RULES, GetOptions, Keyed } from "./keyed";
import { Listing } from "./listing";
import { listKeys, ListKeysOptions, listVersions, ListVersionsOptions, VersionInfo } from "./listSources";
import { Runtime } from "./runtime";
import { Gate, incrementStep, setStep, standardGate, updateStep } from "./steps";

/** Options of `getStore`. */
export interface StoreOptions<T> {
	/** Default `"global"`. */
	readonly scope?: string;
	/** Reach every scope. Each key is then `scope/key`. */
	readonly allScopes?: boolean;
	/** Types the store, and checks what is read and what is written. */
	readonly schema?: Schema<T>;
}

/** Options of `set`, `update` and `increment`. */
export interface WriteOptions extends CallOptions, Tags {}

/**
 * Gives a key's new value, or undefined to cancel. It may change `value` in place. It can run more than once, so it
 * must have no side effects, and it must not yield.
 */
export type Transform<T> = (value: T | undefined, info: KeyInfo | undefined) => T | undefined;

/** A standard data store. Its calls yield, never throw, and take effect in call order on each key. */
export interface Store<T> {
	/** A missing key is `ok` with no value. */
	get(key: Key, options?: GetOptions): Result<T | undefined>;
	/** Replaces the value, whatever it was. The value is copied at the moment of the call. */
	set(key: Key, value: T, options?: WriteOptions): Result<T>;
	/** Changes the value atomically, and answers the new one. After a cancel it answers the current one. */
	update<R extends T | undefined>(
		key: Key,
		transform: (...args: Parameters<Transform<T>>) => R,
		options?: WriteOptions,
	): Result<undefined extends R ? T | undefined : T>;
	/** Adds a whole number, 1 by default, and answers the total. A missing key counts as 0. */
	increment(key: Key, delta?: number, options?: WriteOptions): Result<number>;
	/** Removes the key, and answers the value that it had if that passes the schema. */
	remove(key: Key, options?: CallOptions): Result<T | undefined>;
	/** Takes the error of an `unknown` write, stops the write from landing later, and answers what became of it. */
	resolve(failure: StoreError, options?: CallOptions): Result<T>;
	/** The value of a version from `listVersions`. Roblox keeps one for each hour, for 30 days. */
	getVersion(key: Key, version: string, options?: CallOptions): Result<T | undefined>;
	/** The kept version that was current at a time, in Unix milliseconds. */
	getVersionAt(key: Key, time: number, options?: CallOptions): Result<T | undefined>;
	/** The store's keys. It does not yield: its pages do. */
	listKeys(options?: ListKeysOptions): Listing<string>;
	/** A key's kept versions. It does not yield: its pages do. */
	listVersions(key: Key, options?: ListVersionsOptions): Listing<VersionInfo>;
}

const STORE_RULES: Rules<StoreOptions<unknown>> = { scope: NAME, allScopes: BOOLEAN, schema: CALLBACK };
const WRITE_RULES: Rules<WriteOptions> = {
	...CALL_RULES,
	userIds: { ...TABLE, code: 513 },
	metadata: { ...TABLE, code: 513 },
};
export const VERSION: Rule = { check: (value) => isText(value) && value !== "", accepts: "a string from listVersions" };
const ERROR: Rule = {
	check: t.interface({ outcome: t.string, message: t.string }),
	accepts: "the error of a result, as in resolve(result.error)",
};

function write<T>(
	keyed: Keyed,
	method: Method,
	key: unknown,
	options: WriteOptions | undefined,
	makeStep: (gate: Gate, tags?: Tags) => Step | Problem,
): Result<T> {
	return keyed.write(method, STANDARD, key, options, WRITE_RULES, () => {
		const tags = options && keyed.gate.admitTags!(options);
		return isProblem(tags) ? tags : makeStep(keyed.gate, tags);
	});
}

export class StandardStore<T> implements Store<T> {
	public constructor(public readonly keyed: Keyed) {}

	public get(key: Key, options?: GetOptions): Result<T | undefined> {
		return this.keyed.get(key, options);
	}

	public set(key: Key, value: T, options?: WriteOptions): Result<T> {
		return write(this.keyed, METHODS.set, key, options, (gate, tags) => setStep(gate, value, tags));
	}

	public update<R>(key: Key, transform: Transform<T>, options?: WriteOptions): Result<R> {
		const makeStep = (gate: Gate, tags?: Tags) =>
			checkArgument("the transform", transform, CALLBACK) ?? updateStep(gate, transform, tags);
		return write(this.keyed, METHODS.update, key, options, makeStep);
	}

	public increment(key: Key, delta = 1, options?: WriteOptions): Result<number> {
		return write(this.keyed, METHODS.increment, key, options, (gate, tags) => incrementStep(gate, delta, tags));
	}

	public remove(key: Key, options?: CallOptions): Result<T | undefined> {
		return this.keyed.remove(key, options);
	}

	public resolve(failure: StoreError, options?: CallOptions): Result<T> {
		const { runtime, place } = this.keyed;
		const problem = checkArgument("the argument", failure, ERROR) ?? checkOptions(options, CALL_RULES);
		if (problem !== undefined) {
			// The write in question is as unknown as it was, and `notApplied` here would invite a second one.
			const refusal = fail(place, problem, "unknown");
			runtime.monitor.failed(place, refusal.error);
			return refusal;
		}
		const doubt = failure.outcome === "unknown" ? runtime.doubts.find(failure) : undefined;
		if (doubt?.attempt.mark === undefined) return { ok: false, error: failure };
		return runtime.scheduler.run(new ResolveCall(runtime, doubt), options);
	}

	public getVersion(key: Key, version: string, options?: CallOptions): Result<T | undefined> {
		const { keyed } = this;
		return keyed.call(METHODS.inspect, key, options, CALL_RULES, (address) => {
			const problem = checkArgument("the version", version, VERSION);
			return (
				problem ??
				new VersionCall(keyed.runtime, address, keyed.read, (store, name) =>
					store.GetVersionAsync(name, version),
				)
			);
		});
	}

	public getVersionAt(key: Key, time: number, options?: CallOptions): Result<T | undefined> {
		const { keyed } = this;
		return keyed.call(METHODS.inspect, key, options, CALL_RULES, (address) => {
			const latest = (keyed.runtime.platform.unixTime() + MAX_TIMESTAMP_LEAD_SECONDS) * 1000;
			const accepts = "whole Unix milliseconds, above 0 and at most ten minutes ahead";
			const problem = checkArgument("the time", time, { ...wholeNumber(1, latest), accepts });
			return (
				problem ??
				new VersionCall(keyed.runtime, address, keyed.read, (store, name) =>
					store.GetVersionAtTimeAsync(name, time),
				)
			);
		});
	}

	public listKeys(options?: ListKeysOptions): Listing<string> {
		return listKeys(this.keyed, options);
	}

	public listVersions(key: Key, options?: ListVersionsOptions): Listing<VersionInfo> {
		return listVersions(this.keyed, key, options);
	}
}
requireColon(StandardStore, "store");

export function openStore<T>(runtime: Runtime, name: unknown, options?: StoreOptions<T>): StandardStore<T> {
	const store = demandName("getStore", "store name", name);
	demand("getStore", checkOptions(options, STORE_RULES));
	if (options?.allScopes && options.scope !== undefined) {
		demand(
			"getStore",
			new Problem({
				kind: "invalidArgument",
				reason: "option allScopes reaches every scope. Leave out scope.",
			}),
		);
	}
	const scope = options?.allScopes ? "" : demandName("getStore", "scope", options?.scope ?? DEFAULT_SCOPE);
	const gate = standardGate(runtime.platform, options?.schema);
	return new StandardStore(new Keyed(runtime, makeAddress(store, scope, false), gate));
}
