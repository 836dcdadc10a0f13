import assert from "node:assert/strict";
import { it } from "node:test";
import { JOURNAL_STORE } from "../../src/shared/journalFormat";
import { unwrap } from "../src/errors";
import { collect, errorOf, LOCK, setUp, verdictOf } from "./support/library";
import { ENTRY, HOLDER, journalIn, MARKER, OTHER_ENTRY, putJournal, putLocked, SAVED, YEAR } from "./support/profiles";

const addTen = ({ coins }: { coins: number }) => ({ coins: coins + 10 });
const FREED = { ...SAVED, data: { coins: 17 }, leftovers: [{ journal: "j", session: "a" }] };

it("shows a held profile with its journal entry, also when the holder saves between the reads", async (t) => {
	const { store, universe, next } = await setUp(t);
	putLocked(universe, "k");
	putJournal(universe);
	assert.deepEqual(unwrap(await store.get("k")).value, { ...SAVED, data: { coins: 7 }, lock: HOLDER });
	next("GET", undefined, () => {
		putLocked(universe, "k", 0, { data: { coins: 7, gems: 1 }, lock: { ...HOLDER, revision: 3 } });
		putJournal(universe, { entries: { a: { base: 3, revision: 4, differences: [[4, ["data", "coins"], 8]] } } });
		return undefined;
	});
	assert.match(JSON.stringify(unwrap(await store.get("k")).value), /"data":\{"coins":8,"gems":1\}/);
});

it("leaves a lock alone while its profile or its journal has been written within the hour", async (t) => {
	const { store, universe, writes } = await setUp(t);
	for (const [profileAge, journalAge] of [
		[YEAR, 3_500_000],
		[3_500_000, YEAR],
	]) {
		putLocked(universe, "k", profileAge);
		putJournal(universe, {}, journalAge);
		assert.equal(errorOf(await store.updateProfile("k", addTen)).kind, "locked");
	}
	assert.deepEqual(writes(), []);
});

it("tells the time by Roblox's clock, not by this machine's", async (t) => {
	const { store, universe, standIn } = await setUp(t);
	putLocked(universe, "k", YEAR);
	standIn.intercept = (_, serve) => ({ ...serve(), headers: { date: new Date(Date.now() - YEAR).toUTCString() } });
	assert.equal(errorOf(await store.updateProfile("k", addTen)).kind, "locked");
});

it("seals a silent holder's journal, and then applies its entry in the write that frees the lock", async (t) => {
	const { store, universe, writes, valueOf, next } = await setUp(t);
	putLocked(universe, "k", 3_700_000);
	putJournal(universe, { wanted: ["a"] }, 3_700_000);
	assert(unwrap(await store.updateProfile("k", () => undefined)).cancelled);
	next("PATCH", "loseReply", "loseReply");
	assert((await store.updateProfile("k", addTen)).ok);
	const stores = writes().map(({ path }) => path.split("/")[1]);
	assert.deepEqual([stores, valueOf("k")], [[JOURNAL_STORE, "S"], FREED]);
	const entries = { a: ENTRY, b: OTHER_ENTRY };
	assert.deepEqual(journalIn(universe), { safeJournal: 2, beat: 5, interval: 2, entries, sealed: true });
});

it("creates a missing or removed journal sealed", async (t) => {
	for (const wasRemoved of [false, true]) {
		const { store, universe, valueOf } = await setUp(t);
		putLocked(universe, "k", YEAR);
		if (wasRemoved) universe.write(JOURNAL_STORE, "j", {});
		assert((await store.updateProfile("k", addTen)).ok);
		assert.deepEqual([journalIn(universe)?.sealed, valueOf("k")], [true, { ...SAVED, data: { coins: 11 } }]);
	}
});

it("takes no lock if the holder writes its journal before the seal, or the seal fails", async (t) => {
	const { store, universe, next, valueOf } = await setUp(t);
	putLocked(universe, "k", YEAR);
	for (const rival of [{ beat: 6, sealed: true }, { beat: 6 }]) {
		putJournal(universe, {}, YEAR);
		next("PATCH", () => void putJournal(universe, rival as { beat: number }));
		assert.equal(verdictOf(await store.updateProfile("k", addTen)), "locked notApplied");
	}
	assert.equal(journalIn(universe)?.sealed, undefined);
	putJournal(universe, {}, YEAR);
	next("PATCH", { status: 403 });
	assert.match(
		errorOf(await store.updateProfile("k", addTen)).message,
		/its journal, SafeDataStoreJournals\/j: .*403/,
	);
	assert.deepEqual(valueOf("k"), { ...SAVED, lock: HOLDER });
});

it("takes a released or sealed lock at once, without writing the journal", async (t) => {
	const { store, universe, writes, valueOf } = await setUp(t);
	for (const fields of [{ sealed: true }, { entries: { a: { ...ENTRY, released: true } } }]) {
		putLocked(universe, "k");
		putJournal(universe, fields as { sealed: true });
		assert((await store.updateProfile("k", addTen)).ok);
		assert.deepEqual(valueOf("k"), FREED);
	}
	assert.equal(writes().length, 2);
});

it("applies no entry to an older record that someone has put back, and drops no unsound field", async (t) => {
	const { store, universe, valueOf } = await setUp(t);
	const lock = { ...HOLDER, revision: 0 };
	putLocked(universe, "k", YEAR, { lock });
	putJournal(universe, {}, YEAR);
	assert.deepEqual(unwrap(await store.get("k")).value, { ...SAVED, lock });
	assert((await store.updateProfile("k", addTen)).ok);
	assert.deepEqual(valueOf("k"), { ...SAVED, data: { coins: 11 } });
	putLocked(universe, "k", YEAR, { dataVersion: "2" });
	assert.equal(errorOf(await store.updateProfile("k", addTen)).kind, "invalidStoredData");
});

it("takes a year-old lock of format 1, and keeps the format", async (t) => {
	const { store, put, valueOf } = await setUp(t);
	put("k", { safeProfile: 1, data: { coins: 1 }, lock: { ...LOCK, at: LOCK.at - YEAR / 1000 } });
	assert((await store.updateProfile("k", addTen)).ok);
	assert.deepEqual(valueOf("k"), { safeProfile: 1, data: { coins: 11 } });
});

it("erases a player with a year-old lock, from every journal too, and finishes that on a second try", async (t) => {
	const { store, universe, standIn, valueOf } = await setUp(t);
	putLocked(universe, "k", YEAR, { purchases: ["p"], leftovers: [{ journal: "old", session: "b" }] });
	putJournal(universe, {}, YEAR);
	putJournal(universe, { sealed: true }, YEAR, "old");
	standIn.intercept = ({ path }) => (path.endsWith("/old") ? { status: 403 } : undefined);
	assert.match(errorOf(await store.remove("k")).message, /a journal may still hold some of its data/);
	standIn.intercept = () => undefined;
	assert((await store.remove("k")).ok);
	const { users, attributes = {} } = universe.latest("S", "k") ?? {};
	assert.deepEqual([valueOf("k"), users, Object.keys(attributes)], [MARKER, [], ["_sd"]]);
	assert.deepEqual([journalIn(universe)?.sealed, journalIn(universe)?.entries], [true, { b: OTHER_ENTRY }]);
	assert.deepEqual(journalIn(universe, "old")?.entries, { a: ENTRY });
});

it("never takes a journal for a game's data", async (t) => {
	const { client, universe, put, writes } = await setUp(t);
	put("k", 1);
	putJournal(universe);
	const names = (await collect(client.listStores())).map(({ name }) => name);
	const journals = client.getStore(JOURNAL_STORE);
	const results = await Promise.all([
		journals.set("j", 1),
		journals.update("j", () => 1),
		journals.increment("n", 1),
		journals.remove("j"),
		journals.restore("j", new Date()),
		journals.send("n", 1),
		client.deleteStore(JOURNAL_STORE),
	]);
	for (const result of results) assert.match(errorOf(result).message, /holds the servers' journals/);
	assert.deepEqual([names, writes()], [["S"], []]);
});

it("stores mail once beside a live lock of either format, and wakes the holder", async (t) => {
	for (const held of [
		{ ...SAVED, lock: HOLDER },
		{ safeProfile: 1, data: {}, lock: LOCK },
	]) {
		const { store, put, next, valueOf, universe } = await setUp(t);
		put("k", held);
		next("PATCH", "loseReply");
		const { id, profile } = unwrap(await store.send("k", { coins: 5 })).value;
		assert.deepEqual([profile, valueOf("k")], ["woken", { ...held, inbox: [{ id, body: { coins: 5 } }] }]);
		const message = '{"from":"OpenCloud","mail":["a"]}';
		assert.deepEqual(universe.published, [{ topic: "SafeDataStore:s", message }]);
		next("POST", { status: 403 });
		assert.equal(unwrap(await store.send("k", 1)).value.profile, "held");
	}
});

it("sends no mail that is too large, to a full inbox, or to what is not a profile", async (t) => {
	const { store, put, writes } = await setUp(t);
	put("full", { ...SAVED, inbox: Array.from({ length: 100 }, (_, id) => ({ id: `${id}`, body: 1 })) });
	put("plain", 5);
	const results = [
		await store.send("k", "x".repeat(2047)),
		await store.send("full", 1),
		await store.send("plain", 1),
	];
	const kinds = results.map((result) => errorOf(result).kind);
	assert.deepEqual([kinds, writes()], [["invalidValue", "inboxFull", "invalidStoredData"], []]);
});
