import assert from "node:assert/strict";
import { it } from "node:test";
import { setTimeout } from "node:timers/promises";
import { records, setUpCommands } from "./support/commandLine";
import { API_KEY, dropAfter, LOCK } from "./support/library";

it("sets, increments and gets an entry with its users and attributes", async (t) => {
	const { run, calls } = await setUpCommands(t);
	await run("set", "S", "a/b@c?#%é", "10", "--user-ids", "1,2", "--metadata", '{"tier":1}');
	assert.equal((await run("increment", "S", "a/b@c?#%é", "-3")).stdout, "7\n");
	const [entry] = records((await run("get", "S", "a/b@c?#%é", "--json")).stdout);
	assert.deepEqual([entry?.value, entry?.users, entry?.attributes], [7, [1, 2], { tier: 1 }]);
	assert(calls.every(({ apiKey }) => apiKey === API_KEY));
});

it("exits with 1 and the cause for bad input, a missing entry or a held profile", async (t) => {
	const { run, put, writes } = await setUpCommands(t);
	put("held", { safeProfile: 1, lock: LOCK });
	const cases: [string[], RegExp][] = [
		[["get", "S", "nobody"], /S\/nobody: there is no such entry/],
		[["set", "S", "k", '{"id":12345678901234567890}'], /id is 12345678901234567890, which would become/],
		[["remove", "S", "held"], /a game server holds this profile/],
		[["keys", "S", "--read-rate", "fast"], /--read-rate.*whole number/],
		[["restore", "S", "k", "--at", "2026-01-01T12:00:00"], /with its zone/],
	];
	for (const [args, message] of cases) {
		const { code, stdout, stderr } = await run(...args);
		assert.deepEqual([code, stdout], [1, ""]);
		assert.match(stderr, message);
	}
	assert.deepEqual(writes(), []);
});

it("exits with 2 when the outcome of a write is unknown, but not before a late request has had time to land", async (t) => {
	const { run, next, universe } = await setUpCommands(t);
	let landed: Promise<unknown> | undefined;
	next(
		"POST",
		dropAfter((serve) => (landed = setTimeout(3000).then(serve))),
	);
	const { code, stdout } = await run("increment", "S", "k", "5", "--ordered", "--json");
	assert.equal(code, 2);
	assert.match(stdout, /"kind":"unconfirmed".*"outcome":"unknown"/);
	await run("set", "S", "k", "100", "--ordered");
	await landed;
	assert.equal(universe.ordered("S").get("k"), 100);
});

it("sets an entry only while it has the version that is named", async (t) => {
	const { run, put, next, valueOf, universe } = await setUpCommands(t);
	const { id } = universe.write("S", "k", { value: 1 });
	next("PATCH", () => put("k", 50));
	const stale = await run("set", "S", "k", "2", "--if-version", id);
	assert.deepEqual([stale.code, valueOf("k")], [1, 50]);
	assert.match(stale.stderr, /is at version .* was expected/);
	next("PATCH", "loseReply");
	const fresh = await run("set", "S", "k", "2", "--if-version", universe.latest("S", "k")?.id ?? "");
	assert.deepEqual([fresh.code, valueOf("k")], [0, 2]);
});

it("sends mail to a player who has never played, and says so", async (t) => {
	const { run, valueOf } = await setUpCommands(t);
	assert.match(
		(await run("send", "S", "k", '{"coins":5}')).stdout,
		/is stored for S\/k\. The key has no player's data/,
	);
	assert.match(
		JSON.stringify(valueOf("k")),
		/^\{"safeProfile":2,"inbox":\[\{"id":".{12}","body":\{"coins":5\}\}\]\}$/,
	);
});

it("shows players' text without letting the terminal obey it", async (t) => {
	const { run, put } = await setUpCommands(t);
	const key = "a\u001b[2J\nb\u009b\u202e";
	put(key, 1);
	assert.equal((await run("keys", "S")).stdout, "a\\u001b[2J\\u000ab\\u009b\\u202e\n");
	const { stdout } = await run("keys", "S", "--json");
	assert.match(stdout, /^[ -~]+\n$/);
	assert.deepEqual(records(stdout), [{ key }]);
});

it("estimates storage from a sample over all scopes, and names the largest keys", async (t) => {
	const { run, put, universe, calls } = await setUpCommands(t);
	for (let id = 0; id < 50; id++) put(`k${id}`, "x".repeat(98));
	universe.write("T", "big", { value: "x".repeat(998) }, "other");
	const [usage] = records(
		(await run("usage", "--sample", "5", "--top", "1", "--lifetime-users", "20", "--json")).stdout,
	);
	assert.deepEqual([usage?.bytes, usage?.limitBytes], [6000, 520_000_000]);
	assert.deepEqual(usage?.largest, [{ store: "T", scope: "other", key: "big", bytes: 1000 }]);
	assert.equal(calls.filter(({ budget }) => budget === "StandardRead").length, 6);
});

it("plans limits without a request", async (t) => {
	const { run, calls } = await setUpCommands(t);
	assert.match((await run("plan", "--servers", "10", "--players", "100")).stdout, /--read-rate 430 --write-rate 230/);
	assert.deepEqual(calls, []);
});
