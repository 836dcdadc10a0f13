import assert from "node:assert/strict";
import { it } from "node:test";
import { unwrap } from "../src/errors";
import type { Reply } from "../src/standIn/protocol";
import { callTransform } from "../src/writes/edits";
import { hashVersion } from "../src/writes/trail";
import { dropAfter, errorOf, setUp, verdictOf } from "./support/library";

it("keeps users and attributes, extends the trail, and hides it", async (t) => {
	const { store, universe } = await setUp(t);
	const first = universe.write("S", "k", { value: 1, users: ["users/7"], attributes: { tier: "gold" } });
	await store.increment("k", 1);
	const { value, info } = unwrap(await store.set("k", 5));
	assert.deepEqual([value, info?.userIds, info?.metadata], [5, [7], { tier: "gold" }]);
	assert.match(String(universe.latest("S", "k")?.attributes?._sd), new RegExp(`^${hashVersion(first.id)}.{12}$`));
});

it("stays inside the attribute limit however long the trail gets", async (t) => {
	const { store, valueOf } = await setUp(t);
	for (let count = 0; count < 45; count++) await store.increment("k", 1, { metadata: { note: "x".repeat(100) } });
	assert((await store.increment("k", 1, { metadata: { a: "x".repeat(140), b: "x".repeat(145) } })).ok);
	assert.equal(valueOf("k"), 46);
});

it("runs the transform again when another writer comes first", async (t) => {
	for (const refusal of [
		undefined,
		{ status: 412 },
		{ status: 400, body: { code: "FAILED_PRECONDITION", message: "" } },
	]) {
		const { store, put, next, valueOf } = await setUp(t);
		put("k", 1);
		next("PATCH", () => put("k", 100) ?? refusal);
		assert((await store.increment("k", 10)).ok);
		assert.equal(valueOf("k"), 110);
	}
});

it("does not overwrite an entry that is created under it", async (t) => {
	const { store, put, next } = await setUp(t);
	next("POST", () => put("k", 100));
	assert.equal(unwrap(await store.increment("k", 1)).value, 101);
});

it("applies an increment once when its reply is lost, even if the game has written since", async (t) => {
	const { store, put, putWithTrail, next, valueOf, writes } = await setUp(t);
	put("k", 1);
	next(
		"PATCH",
		dropAfter((serve) => [serve(), putWithTrail("k", 500)]),
	);
	assert.equal(unwrap(await store.increment("k", 10)).value, 11);
	assert.deepEqual([valueOf("k"), writes().length], [500, 1]);
});

it("sends the same bytes again, without a second run of the transform, when the request was lost", async (t) => {
	const { store, put, next, writes } = await setUp(t);
	put("k", 1);
	next("PATCH", "loseRequest", { status: 500 });
	let runs = 0;
	assert.equal(unwrap(await store.update("k", () => ++runs)).value, 1);
	assert.deepEqual([writes().length, new Set(writes().map(({ body }) => body)).size], [3, 1]);
});

it("judges a conflict with its own late write as applied", async (t) => {
	for (const [method, before] of [["PATCH", 0] as const, ["POST", undefined] as const]) {
		const { store, put, next, valueOf } = await setUp(t);
		if (before !== undefined) put("k", before);
		let landLate: () => Reply;
		next(
			method,
			dropAfter((serve) => (landLate = serve)),
			() => void landLate(),
		);
		assert((await store.increment("k", 10)).ok);
		assert.equal(valueOf("k"), 10);
	}
});

it("starts afresh when the trail proves that the lost write is dead", async (t) => {
	const { store, put, putWithTrail, next } = await setUp(t);
	put("k", 1);
	next(
		"PATCH",
		dropAfter(() => putWithTrail("k", 100)),
	);
	assert.equal(unwrap(await store.increment("k", 10)).value, 110);
});

it("answers unknown when a writer without a trail has erased the evidence", async (t) => {
	const { store, put, next, writes } = await setUp(t);
	put("k", 1);
	next("PATCH", "loseRequest", () => put("k", 11));
	const { kind, outcome, retryable } = errorOf(await store.increment("k", 10));
	assert.deepEqual([kind, outcome, retryable, writes().length], ["unconfirmed", "unknown", false, 2]);
});

it("never calls a write not applied while a lost try could still land", async (t) => {
	const { store, put, next } = await setUp(t, { attempts: 2 });
	put("k", 1);
	next("PATCH", "loseRequest", { status: 403 });
	assert.equal(verdictOf(await store.increment("k", 1)), "unconfirmed unknown");
	next("PATCH", "loseRequest", "loseRequest");
	assert.equal(verdictOf(await store.increment("k", 1)), "unconfirmed unknown");
	next("GET", undefined, { status: 503 }, { status: 503 });
	next("PATCH", "loseReply");
	assert.equal(verdictOf(await store.increment("k", 1)), "unconfirmed unknown");
});

it("counts exactly when three clients fight over a key and replies are lost", async (t) => {
	const { standIn, connect, valueOf } = await setUp(t, { attempts: 200 });
	let writes = 0;
	const faults = ["loseReply", undefined, "loseRequest", undefined, { status: 503 }] as const;
	standIn.intercept = ({ method }) => (method === "GET" ? undefined : faults[writes++ % faults.length]);
	const stores = [connect(), connect(), connect()].map((client) => client.getStore("S"));
	const results = await Promise.all(
		stores.flatMap((store) => Array.from({ length: 12 }, () => store.increment("k", 1))),
	);
	assert.deepEqual([...new Set(results.map(verdictOf)), valueOf("k")], ["ok", 36]);
});

it("applies one client's writes to a key in call order, with the value as it was at the call", async (t) => {
	const { store, next, valueOf } = await setUp(t);
	next("POST", "loseRequest");
	const value = { step: 2 };
	const both = Promise.all([store.set("k", { step: 1 }), store.set("k", value)]);
	value.step = 99;
	await both;
	assert.deepEqual(valueOf("k"), { step: 2 });
});

it("writes nothing when a transform cancels, throws or meets the wrong data", async (t) => {
	const { client, store, put, writes } = await setUp(t);
	put("k", { coins: 1 });
	const cancelled = unwrap(
		await client.getStore<{ coins: number }>("S").update("k", (old) => void (old && old.coins++)),
	);
	assert.deepEqual([cancelled.cancelled, cancelled.value], [true, { coins: 1 }]);
	assert.equal(errorOf(await store.update("k", () => assert.fail("no"))).kind, "transformFailed");
	assert.equal(errorOf(await store.increment("k", 1)).kind, "invalidStoredData");
	assert.deepEqual(writes(), []);
});

it("gives up on a transform that never answers", async (t) => {
	t.mock.timers.enable({ apis: ["setTimeout"] });
	const call = callTransform(() => new Promise(() => undefined));
	t.mock.timers.tick(60_000);
	await assert.rejects(call, { kind: "transformFailed", message: /did not answer/ });
});

it("revives a removed key on the condition that it is still removed", async (t) => {
	const { store, put, next } = await setUp(t);
	put("k", 1);
	put("k");
	next("PATCH", () => put("k", 50));
	assert.equal(unwrap(await store.increment("k", 1)).value, 51);
	put("k");
	assert.equal(unwrap(await store.increment("k", 1)).value, 1);
});

it("confirms a removal whose reply was lost, and holds the key's next write", async (t) => {
	const { store, put, next, sent, clock } = await setUp(t);
	put("k", 1);
	next("DELETE", "loseRequest", "loseReply");
	assert.equal(unwrap(await store.remove("k")).value, 1);
	assert.equal(sent("DELETE").length, 2);
	await store.set("k", 2);
	assert(clock.now() >= 20_000);
});

it("does not repeat a removal over a newer version", async (t) => {
	const { store, put, next, valueOf } = await setUp(t);
	put("k", 1);
	next(
		"DELETE",
		dropAfter((serve) => [serve(), put("k", 2)]),
	);
	assert.equal(verdictOf(await store.remove("k")), "unconfirmed unknown");
	assert.equal(valueOf("k"), 2);
});

it("never repeats an ordered increment that may have been sent, but does repeat a throttled one", async (t) => {
	const { ordered, universe, next, writes, clock } = await setUp(t);
	next("POST", { status: 429 }, "loseReply");
	assert.equal(verdictOf(await ordered.increment("k", 5)), "unconfirmed unknown");
	assert.deepEqual([universe.ordered("S").get("k"), writes().length], [5, 2]);
	await ordered.set("k", 100);
	assert(clock.now() >= 20_000, "the next write did not wait for the lost one");
});

it("repeats an ordered set only while the value is the one that it first saw", async (t) => {
	const { ordered, universe, next } = await setUp(t);
	next(
		"PATCH",
		"loseRequest",
		undefined,
		dropAfter(() => universe.ordered("S").set("k", 99)),
	);
	assert((await ordered.set("k", 1)).ok);
	assert.equal(verdictOf(await ordered.set("k", 2)), "unconfirmed unknown");
	assert.equal(unwrap(await ordered.remove("k")).value, 99);
	assert.equal(errorOf(await ordered.set("k", 1.5)).code, 103);
});
