import assert from "node:assert/strict";
import { it } from "node:test";
import type { Json, JsonObject } from "../src";
import { unwrap } from "../src/errors";
import { errorOf, LOCK, setUp } from "./support/library";

const free = { safeProfile: 1, data: { coins: 1 }, dataVersion: 2, purchases: ["p1"] };
const held = { ...free, lock: LOCK };

it("refuses every write to a profile that is held, or of a newer format", async (t) => {
	const { store, put, writes } = await setUp(t);
	for (const [value, kind] of [[held, "locked"] as const, [{ safeProfile: 3 }, "newerData"] as const]) {
		put("k", value);
		const results = await Promise.all([
			store.set("k", free),
			store.update("k", () => free),
			store.updateProfile("k", () => ({})),
			store.increment("k", 1),
			store.remove("k"),
			store.restore("k", new Date()),
		]);
		for (const result of results) assert.equal(errorOf(result).kind, kind);
	}
	assert.deepEqual(writes(), []);
});

it("backs off when a server takes the profile between the read and the write", async (t) => {
	const { store, put, putWithTrail, next, valueOf } = await setUp(t);
	put("k", free);
	next("PATCH", () => void putWithTrail("k", held));
	assert.equal(errorOf(await store.updateProfile("k", () => ({ coins: 9 }))).kind, "locked");
	assert.deepEqual(valueOf("k"), held);
});

it("looks at the lock again before a throttled removal is sent again", async (t) => {
	const { store, put, next, valueOf } = await setUp(t);
	put("k", 1);
	next("DELETE", () => put("k", held) ?? { status: 429 });
	assert.equal(errorOf(await store.remove("k")).kind, "locked");
	assert.deepEqual(valueOf("k"), held);
});

it("changes only the data of a profile", async (t) => {
	const { store, put } = await setUp(t);
	put("k", free);
	const result = await store.updateProfile<{ coins: number }>("k", (data, { dataVersion = 0 }) => ({
		coins: data.coins + dataVersion,
	}));
	assert.deepEqual(unwrap(result).value, { ...free, data: { coins: 3 } });
});

it("refuses a value that would wreck a profile", async (t) => {
	const { store, put, writes } = await setUp(t);
	put("k", free);
	const results = await Promise.all([
		store.set("k", { coins: 5 }),
		store.set("k", { safeProfile: 1, inbox: [] }),
		store.updateProfile("k", () => 5),
		store.updateProfile("k", () => free),
		store.updateProfile("k", () => ({ text: "x".repeat(3_700_000) })),
	]);
	for (const result of results) assert.equal(errorOf(result).kind, "invalidValue");
	assert.deepEqual(writes(), []);
});

it("never stores a lock", async (t) => {
	const { store, valueOf } = await setUp(t);
	await store.set("k", held);
	assert.deepEqual(valueOf("k"), free);
});

it("restores a profile's data without its old lock, purchases or messages", async (t) => {
	const { store, universe, put, valueOf } = await setUp(t);
	const { id } = universe.write("S", "k", { value: { ...held, inbox: [{ id: "m1", body: 1 }] } }, "global", 1000);
	put("k", { ...free, data: { coins: 0 }, dataVersion: 3, purchases: ["p1", "p2"] });
	assert((await store.restore("k", id)).ok);
	assert.deepEqual(valueOf("k"), { ...free, purchases: ["p1", "p2"] });
});

const gift = { id: "a:1", key: "friend", body: 1 };
const mail = (id: string) => ({ id, body: 1 });
const earlier = { ...free, safeProfile: 2, inbox: [mail("m1")], gifts: [gift], received: { "b:1": "x" } };

it("never sends an earlier version's gifts again, and loses nothing that has been received", async (t) => {
	const { store, universe, put, valueOf } = await setUp(t);
	const { id } = universe.write("S", "k", { value: { ...earlier, leftovers: [] } }, "global", 1000);
	const { gifts: _, ...kept } = earlier;
	const since = { safeProfile: 2, inbox: [mail("m2")], received: { "c:1": "y" } };
	const merged = { ...kept, inbox: [mail("m1"), mail("m2")], received: { "b:1": "x", "c:1": "y" } };
	const playing = { ...since, data: {}, gifts: [{ ...gift, id: "a:9" }] };
	const cases = [
		[undefined, kept],
		[{ ...kept, data: "wrecked", dataVersion: "2" }, kept],
		[since, merged],
		[playing, { ...free, ...playing, data: free.data }],
	];
	for (const [now, restored] of cases) {
		put("k", now as Json);
		assert((await store.restore("k", id)).ok);
		assert.deepEqual(valueOf("k"), restored);
	}
});

it("keeps the purchases, mail, gifts and version that a set or an update leaves out", async (t) => {
	const { store, put, valueOf } = await setUp(t);
	const stored = { ...earlier, defaults: { coins: [] }, erased: true };
	put("k", stored);
	assert((await store.set("k", { safeProfile: 1, data: { coins: 2 } })).ok);
	assert.deepEqual(valueOf("k"), { ...stored, data: { coins: 2 } });
	assert((await store.update("k", () => ({ ...free, purchases: [], inbox: [] }))).ok);
	assert.deepEqual(valueOf("k"), stored);
});

it("writes no record that the module would refuse", async (t) => {
	const { store, writes } = await setUp(t);
	const faults: [JsonObject, RegExp][] = [
		[{ dataVersion: "2" }, /dataVersion must be a whole number/],
		[{ purchases: [1] }, /purchases must be an array whose items are each a string/],
		[{ inbox: [{ body: 1 }] }, /inbox must be .* an object with id, body/],
		[{ safeProfile: "1" }, /safeProfile must be 1 or 2/],
		[{ data: { m: null, t: "buffer", base64: "" } }, /data must be an object/],
		[{ coins: 5 }, /coins is no field of a profile/],
	];
	for (const [fields, message] of faults) {
		assert.match(errorOf(await store.set("k", { ...free, ...fields })).message, message);
	}
	assert.deepEqual(writes(), []);
});
