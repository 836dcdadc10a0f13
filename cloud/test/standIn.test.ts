import assert from "node:assert/strict";
import { it } from "node:test";
import { MAX_VALUE_BYTES } from "../../src/shared/limits";
import { unwrap } from "../src/errors";
import { collect, errorOf, NOT_A_NUMBER, setUp } from "./support/library";

it("counts a space after each separator towards the size limit, and so does the client", async (t) => {
	const { standIn, store, writes } = await setUp(t);
	// `{"a": ["…", 1]}` has 14 bytes beside the text.
	const sized = (bytes: number) => ({ a: ["x".repeat(bytes - 14), 1] });
	assert.match(errorOf(await store.set("k", sized(MAX_VALUE_BYTES + 1))).message, /with a space after each/);
	assert.deepEqual(writes(), []);
	assert((await store.set("k", sized(MAX_VALUE_BYTES))).ok);
	const url = `${standIn.url}/cloud/v2/universes/1/data-stores/S/scopes/global/entries/k`;
	const body = JSON.stringify({ value: sized(MAX_VALUE_BYTES + 1) });
	assert.equal((await fetch(url, { method: "PATCH", body, headers: { "x-api-key": "k" } })).status, 400);
});

it("answers 400 for an entry that holds NaN, and for the listing of a deleted store", async (t) => {
	const { client, store, put } = await setUp(t);
	put("k", { speed: NOT_A_NUMBER });
	assert.match(errorOf(await store.get("k")).message, /cannot read this entry.*NaN or infinity/);
	await client.deleteStore("S");
	await assert.rejects(collect(store.listKeys()), { status: 400, message: /deleted/ });
});

it("loses a version that is replaced within its hour, unless a snapshot came between", async (t) => {
	const { store, universe } = await setUp(t);
	const versions = [1000, 2000, 4000].map((time) => universe.write("S", "k", { value: time }, "global", time).id);
	universe.snapshotTime = 3000;
	const values = await Promise.all(versions.map(async (id) => unwrap(await store.get("k", id)).value));
	assert.deepEqual([values, (await collect(store.listVersions("k"))).length], [[undefined, 2000, 4000], 2]);
});

it("can list keys late, though never versions", async (t) => {
	const { store, universe, put } = await setUp(t);
	universe.listingLag = 60_000;
	put("k", 1);
	assert.deepEqual([await collect(store.listKeys()), (await collect(store.listVersions("k"))).length], [[], 1]);
});
