import assert from "node:assert/strict";
import { it } from "node:test";
import { unwrap } from "../src/errors";
import { collect, errorOf, setUp } from "./support/library";

const HOUR = 3_600_000;
const AWKWARD = [
	"a/b",
	"me@mail",
	"x@latest",
	"why?",
	"#1",
	"100%",
	"%2F",
	"a b+c&d=e",
	"玩家😀",
	"n:increment",
	'q"\\',
];

it("reads, writes, lists and removes awkward keys, in an awkward store and scope", async (t) => {
	const { client, universe } = await setUp(t);
	const store = client.getStore("a/b?c", { scope: "é#" });
	const ordered = client.getOrderedStore("a/b?c");
	for (const key of AWKWARD) {
		universe.write("a/b?c", key, { value: 1 }, "é#", HOUR);
		await store.increment(key, 1);
		await ordered.increment(key, 3);
		assert.equal(universe.latest("a/b?c", key, "é#")?.value, 2);
		assert.equal(unwrap(await ordered.get(key)).value, 3);
		const [, first] = await collect(store.listVersions(key));
		assert.equal(unwrap(await store.get(key, first?.version)).value, 1);
	}
	assert.deepEqual(await collect(store.listKeys()), AWKWARD);
	assert.deepEqual((await collect(store.listEveryScope()))[0], { scope: "é#", key: "a/b" });
	for (const key of AWKWARD) assert.equal(unwrap(await store.remove(key)).value, 2);
	assert.deepEqual(await collect(store.listKeys()), []);
	assert.deepEqual(await collect(store.listKeys({ includeRemoved: true })), AWKWARD);
});

it("lists past empty pages to the last one", async (t) => {
	const { store, put, calls } = await setUp(t);
	for (let id = 0; id < 600; id++) put(`k${id}`, id);
	assert.equal(new Set(await collect(store.listKeys())).size, 600);
	assert.equal(calls.length, 4);
});

it("treats a prefix as text, whatever it holds", async (t) => {
	const { store, put } = await setUp(t);
	for (const key of ['a")b', "a&c", "a\\d", "ab"]) put(key, 1);
	assert.deepEqual(await collect(store.listKeys({ prefix: 'a")' })), ['a")b']);
	assert.deepEqual(await collect(store.listKeys({ prefix: "a&" })), ["a&c"]);
	assert.deepEqual(await collect(store.listKeys({ prefix: "a\\" })), ["a\\d"]);
});

it("throws rather than end a listing early or never", async (t) => {
	const { store, put, next } = await setUp(t);
	put("k", 1);
	next("GET", undefined, { status: 403 });
	await assert.rejects(collect(store.listKeys()), { kind: "accessDenied", message: /^S: / });
	const stuck = { status: 200, body: { nextPageToken: "same" } };
	next("GET", stuck, stuck);
	await assert.rejects(collect(store.listKeys()), /same page/);
});

it("finds and restores versions by time", async (t) => {
	const { store, universe } = await setUp(t);
	universe.write("S", "k", { value: "old", users: ["users/1"], attributes: { a: 1, _sd: "stale_" } }, "global", HOUR);
	universe.write("S", "k", {}, "global", 2 * HOUR);
	universe.write("S", "k", { value: "new", attributes: { _sd: "recent" } }, "global", 3 * HOUR);
	const versions = await collect(store.listVersions("k", { minTime: HOUR, maxTime: new Date(2.5 * HOUR) }));
	assert.deepEqual(
		versions.map(({ isDeleted }) => isDeleted),
		[true, false],
	);
	assert.equal(errorOf(await store.restore("k", new Date(2.5 * HOUR))).kind, "notFound");
	const { value, info } = unwrap(await store.restore("k", new Date(1.5 * HOUR)));
	assert.deepEqual([value, info?.userIds, info?.metadata], ["old", [1], { a: 1 }]);
	assert.match(String(universe.latest("S", "k")?.attributes?._sd), /^recent.{6}$/);
});

it("sorts an ordered store in either direction, within bounds", async (t) => {
	const { ordered, universe } = await setUp(t);
	for (let value = -5; value < 250; value++) universe.ordered("S").set(`k${value}`, value);
	const all = await collect(ordered.listSorted());
	assert.deepEqual([all.length, all[0]], [255, { key: "k249", value: 249 }]);
	const some = await collect(ordered.listSorted({ ascending: true, min: -1, max: 0 }));
	assert.deepEqual(
		some.map(({ value }) => value),
		[-1, 0],
	);
	await assert.rejects(collect(ordered.listSorted({ min: 2, max: 1 })), { code: 107 });
});

it("lists, deletes and undeletes stores, and takes one snapshot a day", async (t) => {
	const { client, put, next } = await setUp(t);
	put("k", 1);
	next("DELETE", "loseReply");
	assert.equal(unwrap(await client.deleteStore("S")).value.isDeleted, true);
	assert.deepEqual(await collect(client.listStores()), []);
	assert.equal((await collect(client.listStores({ includeRemoved: true, prefix: "S" }))).length, 1);
	assert.equal(unwrap(await client.undeleteStore("S")).value.isDeleted, false);
	assert.equal(unwrap(await client.snapshot()).value.taken, true);
	assert.equal(unwrap(await client.snapshot()).value.taken, false);
});

it("names an option that it does not know, rather than list something else", async (t) => {
	const { client, store } = await setUp(t);
	const listings = [
		store.listKeys({ showDeleted: true } as object),
		client.listStores({ showDeleted: true } as object),
		store.listVersions("k", { since: new Date() } as object),
	];
	for (const listing of listings) await assert.rejects(listing.next(), /showDeleted|since/);
});
