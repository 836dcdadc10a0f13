import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { it } from "node:test";
import type { Json } from "../src";
import { records, setUpCommands } from "./support/commandLine";
import { NOT_A_NUMBER } from "./support/library";
import { putJournal, putLocked, SAVED } from "./support/profiles";

const nested = (levels: number): Json => (levels === 0 ? { m: null, t: "buffer", base64: "" } : [nested(levels - 1)]);

it("exports, imports, transforms and undoes whatever the module can store", async (t) => {
	const { run, runJob, put, write, read, universe, valueOf } = await setUpCommands(t);
	const data = { cash: 1e18, debt: -1.7976931348623157e308, tiny: 5e-324, odd: 2 ** 70, deep: nested(127), coins: 1 };
	const profile = { ...SAVED, data, inbox: [{ id: "m", body: nested(128) }] };
	put("idle", profile);
	put("deep", nested(128));
	assert.equal((await run("export", "S", "s.jsonl")).code, 0);
	assert.doesNotMatch(read("s.jsonl"), /asStored/);
	assert.equal((await runJob("import", "T", "s.jsonl", "--apply")).changed, 2);
	assert.deepEqual(universe.latest("T", "idle")?.value, profile);
	write("add.mjs", "export default (data) => ({ ...data, coins: 2 });");
	const { changed, oldValues = "" } = await runJob("transform", "S", "add.mjs", "--key", "idle", "--apply");
	assert.deepEqual([changed, (await runJob("import", "S", oldValues, "--apply")).changed], [1, 1]);
	assert.deepEqual(valueOf("idle"), profile);
});

it("brings back what other scripts have stored, and lets no wrecked entry block the rest", async (t) => {
	const { run, runJob, put, universe } = await setUpCommands(t);
	put("holes", [1, null, 3]);
	put("wrecked", { ...SAVED, dataVersion: "2" });
	assert.match((await run("export", "S", "s.jsonl")).stderr, /S\/wrecked: exported, but import will refuse it/);
	const { code, changed, failed } = await runJob("import", "T", "s.jsonl", "--apply");
	assert.deepEqual([code, changed, failed, universe.latest("T", "holes")?.value], [1, 1, 1, [1, null, 3]]);
});

it("completes an export without an entry that holds NaN, says so, and can remove that entry", async (t) => {
	const { run, put, read, valueOf, standIn } = await setUpCommands(t);
	put("nan", { speed: NOT_A_NUMBER });
	put("k", 1);
	const passing = [{ status: 400 }];
	standIn.intercept = ({ path }) => (path.endsWith("/k") ? passing.pop() : undefined);
	const { code, stdout, stderr } = await run("export", "S", "s.jsonl");
	assert.deepEqual([code, records(read("s.jsonl")).length], [3, 1]);
	assert.match(stdout, /Left out, as Open Cloud cannot read them: nan/);
	assert.match(stderr, /S\/nan: .*NaN or infinity/);
	const removal = await run("remove", "S", "nan");
	assert.deepEqual([removal.code, valueOf("nan")], [0, undefined]);
	assert.match(removal.stderr, /is removed.*NaN/);
});

it("refuses a second export to a name that is being written", async (t) => {
	const { run, put, next, read, folder } = await setUpCommands(t);
	put("k", 1);
	let rival = { code: null as number | null, stderr: "" };
	next("GET", undefined, async () => void (rival = await run("export", "S", "s.jsonl")));
	assert.deepEqual([(await run("export", "S", "s.jsonl")).code, rival.code], [0, 1]);
	assert.match(rival.stderr, /Another process is exporting to s\.jsonl/);
	assert.deepEqual([records(read("s.jsonl")).length, readdirSync(folder)], [1, ["s.jsonl"]]);
});

it("fails, naming the cause, when a name finds nothing", async (t) => {
	const { run, put, write, universe, folder } = await setUpCommands(t);
	put("k", 1);
	universe.ordered("Wins").set("k", 1);
	write("add.mjs", "export default (value) => value + 1;");
	const cases: [string, RegExp][] = [
		["export s out", /s: there is no standard store of this name/],
		["export Wins out", /Wins: this is an ordered store, which needs --ordered/],
		["export S out --ordered", /a standard one does/],
		["export S out --scope other", /no key of the scope other exists.*in the scope global/],
		["export SafeDataStoreJournals out", /holds the servers' journals/],
		["transform S add.mjs --prefix x", /starts with "x"/],
		["transform S add.mjs --key x", /S\/x: there is no such entry/],
	];
	for (const [command, message] of cases) {
		const { code, stderr } = await run(...command.split(" "));
		assert.equal(code, 1, command);
		assert.match(stderr, message);
	}
	assert.deepEqual(readdirSync(folder), ["add.mjs"]);
});

it("takes exactly the keys that are named", async (t) => {
	const { run, runJob, put, write, read, valueOf, universe } = await setUpCommands(t);
	const keys = ["1001", "10015", "1002"];
	for (const key of keys) put(key, 1);
	write("add.mjs", "export default (value) => value + 1;");
	await run("transform", "S", "add.mjs", "--key", "1001", "--key", "1002", "--key", "1001", "--apply");
	assert.deepEqual(keys.map(valueOf), [2, 1, 2]);
	await run("export", "S", "s.jsonl", "--key", "1001", "--key", "1002");
	assert.equal(records(read("s.jsonl")).length, 2);
	await runJob("import", "T", "s.jsonl", "--key", "1002", "--apply");
	assert.deepEqual([...(universe.stores.get("T")?.entries.keys() ?? [])], ["global/1002"]);
	assert.match((await run("import", "T", "s.jsonl", "--key", "10015")).stderr, /has no entry for 10015/);
});

it("shows a held profile with its journal entry in get, an export and a preview", async (t) => {
	const { run, universe, write, read, writes } = await setUpCommands(t);
	putLocked(universe, "k");
	putJournal(universe);
	assert.match((await run("get", "S", "k")).stdout, /"coins": 7/);
	await run("export", "S", "s.jsonl");
	assert.deepEqual(records(read("s.jsonl"))[0]?.value, { ...SAVED, data: { coins: 7 } });
	write("add.mjs", "export default ({ coins }) => ({ coins: coins + 10 });");
	const { code, stdout } = await run("transform", "S", "add.mjs");
	assert.match(stdout, /value\.data\.coins: 7 -> 17\n.* 1 skipped/);
	assert.deepEqual([code, writes()], [3, []]);
});

it("copies an ordered store through a file, undoes that, and keeps it out of a standard store", async (t) => {
	const { run, runJob, universe } = await setUpCommands(t);
	for (let id = 0; id < 120; id++) universe.ordered("Wins").set(`k${id}`, id - 1);
	universe.ordered("Copy").set("k1", 50);
	assert.equal((await run("export", "Wins", "wins.jsonl", "--ordered")).code, 0);
	assert.match((await run("import", "Copy", "wins.jsonl", "--apply")).stderr, /ordered store\. Add --ordered/);
	const { oldValues = "" } = await runJob("import", "Copy", "wins.jsonl", "--ordered", "--apply");
	assert.deepEqual(universe.ordered("Copy"), universe.ordered("Wins"));
	await runJob("import", "Copy", oldValues, "--ordered", "--apply");
	assert.deepEqual([universe.ordered("Copy").get("k1"), universe.stores.size], [50, 0]);
});
