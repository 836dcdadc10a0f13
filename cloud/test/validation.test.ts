import assert from "node:assert/strict";
import { it } from "node:test";
import type { Json } from "../src";
import { parseJson } from "../src/validation/parseJson";
import { errorOf, setUp } from "./support/library";

it("refuses what Roblox would refuse or change, with its path, before any request", async (t) => {
	const { store, calls } = await setUp(t);
	const cycle: Record<string, unknown> = {};
	cycle.self = cycle;
	const cases: [value: unknown, path: string | undefined][] = [
		[{ items: [1, { x: NaN }] }, "items[1].x"],
		[{ "a b": Infinity }, '["a b"]'],
		[{ name: "\ud800" }, "name"],
		[{ "\udc00": 1 }, '["\\udc00"]'],
		[[1, null, 3], "[1]"],
		[new Array<number>(2), "[0]"],
		[{ gone: undefined }, "gone"],
		[{ when: new Date() }, "when"],
		[{ map: new Map() }, "map"],
		[{ big: 1n }, "big"],
		[{ toJSON: () => 1 }, "toJSON"],
		[{ list: Object.assign([1], { extra: 2 }) }, "list"],
		[{ speed: { m: null, t: "numeric", v: "nan" } }, "speed"],
		[cycle, "self"],
		[null, undefined],
		["x".repeat(4_194_304), undefined],
		[JSON.parse("[".repeat(200) + "]".repeat(200)), "[0]".repeat(128)],
	];
	for (const [value, path] of cases) {
		const error = errorOf(await store.set("k", value as Json));
		assert.deepEqual([error.kind, error.path], ["invalidValue", path]);
	}
	assert.deepEqual(calls, []);
});

it("refuses bad keys, users and attributes with Roblox's codes", async (t) => {
	const { client, store, calls } = await setUp(t);
	const results = await Promise.all([
		store.get(""),
		store.get("é".repeat(26)),
		store.set("k", 1, { userIds: [1, 2, 3, 4, 5] }),
		store.set("k", 1, { userIds: [1.5] }),
		store.set("k", 1, { metadata: { a: "x".repeat(200), b: "x".repeat(200) } }),
		store.set("k", 1, { metadata: { _sd: "aaaaaa" } }),
	]);
	assert.deepEqual(
		results.map((result) => errorOf(result).code),
		[101, 102, 512, 513, 511, 513],
	);
	for (const key of ["..", 1.5, "\ud800"]) assert.equal(errorOf(await store.remove(key)).kind, "invalidKey");
	assert.throws(() => client.getStore("S", { scope: "-" }), /all scopes/);
	assert.deepEqual(calls, []);
});

it("passes buffers and fields named __proto__ through untouched", async (t) => {
	const { store, universe, valueOf } = await setUp(t);
	const text = '{"__proto__":{"admin":true},"map":{"m":null,"t":"buffer","zbase64":"KLUv/Q=="}}';
	const attributes = JSON.parse('{"__proto__":"kept"}') as Record<string, Json>;
	universe.write("S", "k", { value: JSON.parse(text) as Json, attributes });
	assert((await store.update("k", (value) => value)).ok);
	assert.equal(JSON.stringify(valueOf("k")), text);
	assert.match(JSON.stringify(universe.latest("S", "k")?.attributes), /^\{"__proto__":"kept","_sd"/);
});

it("refuses JSON text that parsing would silently change", () => {
	const cases = {
		'{"id":12345678901234567890}': "id",
		'{"a":[0,9007199254740993]}': "a[1]",
		'{"a":1e999}': "a",
		'{"a":1e-999}': "a",
		'{"a":0.12345678901234567890123}': "a",
		'{"a":{"b":1,"b":2}}': "a.b",
	};
	for (const [text, path] of Object.entries(cases)) assert.throws(() => parseJson(text), { path });
	assert.throws(() => parseJson("[".repeat(20_000) + "]".repeat(20_000)), /nested/);
});

it("accepts any correct spelling of a number", () => {
	const text = '[0, 0.0, 0.10000000000000001, 1.50, 1E3, 100, 5e-324, -9007199254740991, {"a":{"a":1}}]';
	assert.deepEqual(parseJson(text), JSON.parse(text));
});
