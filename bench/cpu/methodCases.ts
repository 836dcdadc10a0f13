import type { Profiles, Result } from "../../src";
import { Rig } from "./rig";
import { makeValue } from "./values";

export interface MethodCase {
	readonly method: string;
	readonly unit?: string;
	readonly sizes?: readonly number[];
	/** How many calls one sample makes. Default 1. */
	readonly repeats?: number;
	/** Sets the stage, and gives the call to time. `before` runs ahead of each call, and is not timed. */
	readonly prepare: (rig: Rig, size: number) => { call: () => Result<unknown>; before?: () => void };
}

const NAME = "Bench";
const KEY = "key";
const BYTES = { unit: "bytes", sizes: [100, 100_000, 1_000_000] };
const KEYS = { unit: "keys", sizes: [10, 1000, 10_000] };

/** A call on a key that holds a value. The value is planted anew each time, so no size is known from before. */
function onValue(method: string, call: (rig: Rig, value: object, version: string) => Result<unknown>): MethodCase {
	const prepare = (rig: Rig, bytes: number) => {
		const value = makeValue("records", bytes);
		let version = "";
		const before = () => (version = rig.world.backend.plant({ store: NAME, key: KEY }, value));
		return { before, call: () => call(rig, value, version) };
	};
	return { method, ...BYTES, prepare };
}

function onKeys(method: string, ordered: boolean, call: (rig: Rig, keys: string[]) => Result<unknown>): MethodCase {
	const prepare = (rig: Rig, count: number) => {
		const keys: string[] = [];
		for (const index of $range(1, count)) keys.push(`key${index}`);
		keys.forEach((key, index) => rig.world.backend.plant({ store: NAME, key, ordered }, index));
		return { call: () => call(rig, keys) };
	};
	return { method, ...KEYS, prepare };
}

function onNumber(method: string, call: (rig: Rig, score: number) => Result<unknown>): MethodCase {
	let score = 0;
	return { method, prepare: (rig) => ({ call: () => call(rig, ++score) }) };
}

/** A call on a profile that is stored and free. */
function onProfile(method: string, call: (profiles: Profiles<object>) => Result<unknown>): MethodCase {
	const prepare = (rig: Rig, bytes: number) => {
		const profiles = rig.library.getProfiles<object>(NAME, { template: {} });
		rig.run(() => visit(profiles, makeValue("records", bytes)));
		return { call: () => call(profiles) };
	};
	return { method, ...BYTES, prepare };
}

function visit(profiles: Profiles<object>, items?: object): Result<unknown> {
	const loaded = profiles.load(KEY);
	assert(loaded.ok);
	if (items !== undefined) assert(loaded.value.update(() => ({ items })).ok);
	return loaded.value.release();
}

const store = ({ library }: Rig) => library.getStore(NAME);
const board = ({ library }: Rig) => library.getOrderedStore(NAME);

export const METHOD_CASES: readonly MethodCase[] = [
	onValue("get", (rig) => store(rig).get(KEY)),
	onValue("set", (rig, value) => store(rig).set(KEY, value)),
	onValue("update", (rig) => store(rig).update(KEY, (old) => old)),
	onNumber("increment", (rig) => store(rig).increment(KEY)),
	onValue("remove", (rig) => store(rig).remove(KEY)),
	onValue("getVersion", (rig, _, version) => store(rig).getVersion(KEY, version)),
	onValue("getVersionAt", (rig) => store(rig).getVersionAt(KEY, math.ceil(rig.server.platform.unixTime() * 1000))),
	onKeys("listKeys", false, (rig) => store(rig).listKeys().collect()),
	{
		method: "listVersions",
		unit: "versions",
		sizes: [1, 70, 700],
		prepare: (rig, count) => {
			for (const index of $range(1, count)) {
				rig.world.backend.plant({ store: NAME, key: KEY }, index);
				rig.world.advance(3600);
			}
			return { call: () => store(rig).listVersions(KEY).collect() };
		},
	},
	{
		method: "listStores",
		unit: "stores",
		sizes: [10, 100, 1000],
		prepare: (rig, count) => {
			for (const index of $range(1, count)) rig.world.backend.plant({ store: `store${index}`, key: KEY }, index);
			return { call: () => rig.library.listStores().collect() };
		},
	},
	onNumber("ordered get", (rig) => board(rig).get(KEY)),
	onNumber("ordered set", (rig, score) => board(rig).set(KEY, score)),
	onNumber("ordered update", (rig, score) => board(rig).update(KEY, () => score)),
	onNumber("ordered increment", (rig) => board(rig).increment(KEY)),
	onNumber("keepHighest", (rig, score) => board(rig).keepHighest(KEY, score)),
	onNumber("keepLowest", (rig, score) => board(rig).keepLowest(KEY, -score)),
	onNumber("ordered remove", (rig) => board(rig).remove(KEY)),
	onKeys("getMany", true, (rig, keys) => board(rig).getMany(keys)),
	onKeys("listSorted", true, (rig) => board(rig).listSorted().collect()),
	onProfile("profile load and release", (profiles) => visit(profiles)),
	onProfile("profile view", (profiles) => profiles.view(KEY)),
	onProfile("profile send", (profiles) => profiles.send(KEY, "gift")),
	{
		method: "getStats",
		unit: "keys in use",
		sizes: [10, 100, 1000],
		prepare: (rig, count) => ({
			before: () => rig.run((key) => store(rig).get(key), count),
			call: () => ({ ok: true, value: rig.library.getStats() }),
		}),
	},
];
