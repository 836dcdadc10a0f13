import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { it } from "node:test";
import { records, setUpCommands } from "./support/commandLine";
import { LOCK } from "./support/library";

it("copies a store through a file with its users and attributes, but no trail and no lock", async (t) => {
	const { run, runJob, universe, put, read } = await setUpCommands(t);
	const value = { map: { m: null, t: "buffer", base64: "AAE=" }, text: "line\u2028é\n" };
	universe.write("S", "a@b", { value, users: ["users/7"], attributes: { tier: 1, _sd: "aaaaaa" } });
	put("held", { safeProfile: 1, data: {}, lock: LOCK });
	assert.equal((await run("export", "S", "s.jsonl")).code, 0);
	assert.doesNotMatch(read("s.jsonl"), /_sd|lock/);
	assert.equal((await runJob("import", "T", "s.jsonl", "--apply")).changed, 2);
	const copy = universe.latest("T", "a@b");
	assert.deepEqual([copy?.value, copy?.users, copy?.attributes?.tier], [value, ["users/7"], 1]);
	assert.match((await run("export", "S", "s.jsonl")).stderr, /s\.jsonl exists/);
});

it("does not let an incomplete export pass for a whole one", async (t) => {
	const { run, put, standIn, folder } = await setUpCommands(t);
	put("broken", 1);
	standIn.intercept = ({ path }) => (path.endsWith("/broken") ? { status: 403 } : undefined);
	const { code, stdout } = await run("export", "S", "s.jsonl");
	assert.deepEqual([code, readdirSync(folder)], [1, ["s.jsonl.partial"]]);
	assert.match(stdout, /incomplete, because access was denied/);
});

it("imports a file with a BOM, CRLF and blank lines, and only with --apply", async (t) => {
	const { run, runJob, write, universe, writes, valueOf } = await setUpCommands(t);
	universe.write("S", "1", { value: 0, users: ["users/1"] });
	write("in.jsonl", '\ufeff{"key":1,"value":"é"}\r\n\r\n  \r\n{"key":"b","value":false,"users":["users/2"]}');
	assert.match((await run("import", "S", "in.jsonl")).stdout, /b \(new\)\n {2}value: \(none\) -> false/);
	assert.deepEqual(writes(), []);
	assert.equal((await runJob("import", "S", "in.jsonl", "--apply")).code, 0);
	assert.deepEqual([valueOf("1"), valueOf("b"), universe.latest("S", "1")?.users], ["é", false, ["users/1"]]);
});

it("imports a JSON array or pretty-printed objects, with user IDs as text", async (t) => {
	const { run, write, universe } = await setUpCommands(t);
	const entries = [
		{ key: "a", value: { text: '}]"{' }, users: ["7", "users/8"] },
		{ key: "b", value: [], users: null, attributes: [] },
	];
	const pretty = (value: object) => JSON.stringify(value, undefined, 2);
	for (const [store, text] of Object.entries({
		A: JSON.stringify(entries),
		B: pretty(entries),
		C: entries.map(pretty).join("\n"),
	})) {
		write("in.json", text);
		assert.equal((await run("import", store, "in.json", "--apply")).code, 0);
		const { value, users } = universe.latest(store, "a") ?? {};
		assert.deepEqual(
			[value, users, universe.latest(store, "b")?.value],
			[entries[0]?.value, ["users/7", "users/8"], []],
		);
	}
	const faults: [string, RegExp][] = [
		[pretty(entries).slice(0, -1), /may have been cut short/],
		["", /holds no entries/],
		["[1,2]", /one whole JSON array of objects/],
		['[\n{"key":"a","value":1},\n{"key":"b","value":1,"users":["bob"]}]', /line 3: users\[0\]: expected a user ID/],
	];
	for (const [text, message] of faults) {
		write("in.json", text);
		assert.match((await run("import", "D", "in.json", "--apply")).stderr, message);
	}
	assert(!universe.stores.has("D"));
});

it("names every bad line by its number before any request", async (t) => {
	const { run, write, calls } = await setUpCommands(t);
	const lines: [string, RegExp?][] = [
		['{"key":"a","value":1}'],
		[""],
		['{"key":"b","value":NaN}', /line 3: this is not JSON/],
		['{"key":"c","value":{"x":[null]}}', /line 4: value\.x\[0\] is null/],
		['{"key":"d"}', /line 5: value: missing/],
		['{"key":"a","value":2}', /line 6: the key "a" is also on line 1/],
		['{"key":"e","value":"caf\xe9"}', /line 7: this is not UTF-8/],
		['{"key":"f","value":1,"user":[1]}', /line 8: .*"user"/],
		['{"key":"g","value":"\\ud800"}', /line 9: value holds a lone surrogate/],
		['{"key":"h","value":9007199254740993}', /line 10: value is 9007199254740993/],
	];
	write("in.jsonl", Buffer.from(lines.map(([line]) => line).join("\n"), "latin1"));
	const { code, stderr } = await run("import", "S", "in.jsonl", "--apply");
	for (const [, message] of lines) if (message) assert.match(stderr, message);
	assert.deepEqual([code, calls], [1, []]);
});

it("imports no lock, and nothing over a held profile", async (t) => {
	const { runJob, write, put, valueOf } = await setUpCommands(t);
	const held = { safeProfile: 1, data: { coins: 1 }, lock: LOCK };
	put("held", held);
	write("in.jsonl", ["held", "new"].map((key) => JSON.stringify({ key, value: { ...held, data: {} } })).join("\n"));
	assert.equal((await runJob("import", "S", "in.jsonl", "--apply")).skipped, 1);
	assert.deepEqual([valueOf("held"), valueOf("new")], [held, { safeProfile: 1, data: {} }]);
});

it("undoes to the value that was really replaced when a conflict came first", async (t) => {
	const { runJob, write, read, put, next, valueOf } = await setUpCommands(t);
	put("k", 1);
	next("PATCH", () => put("k", 2));
	write("in.jsonl", '{"key":"k","value":99}');
	await runJob("import", "S", "in.jsonl", "--apply", "--job", "job");
	assert.equal(records(read("job/old-values.jsonl")).length, 2);
	await runJob("import", "S", "job/old-values.jsonl", "--apply");
	assert.equal(valueOf("k"), 2);
});
