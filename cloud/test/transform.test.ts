import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { it, type TestContext } from "node:test";
import { records, setUpCommands } from "./support/commandLine";
import { API_KEY, LOCK } from "./support/library";

const APPLY = ["transform", "S", "add.mjs", "--apply"];

async function setUp(t: TestContext, count: number, script = "(value) => value + 10") {
	const context = await setUpCommands(t);
	const keys = Array.from({ length: count }, (_, id) => `k${id}`);
	for (const key of keys) context.put(key, 1);
	context.write("add.mjs", `export default ${script};`);
	return { ...context, values: () => keys.map(context.valueOf) };
}

it("only shows the changes without --apply", async (t) => {
	const { run, writes, folder } = await setUp(t, 1);
	const { code, stdout } = await run("transform", "S", "add.mjs");
	assert.match(stdout, /^k0\n {2}value: 1 -> 11\n1 entry: 1 would change/);
	assert.deepEqual([code, writes(), readdirSync(folder)], [0, [], ["add.mjs"]]);
});

it("changes every page's entries once, however often it is run, and can be undone", async (t) => {
	const { runJob, values } = await setUp(t, 260);
	const first = await runJob(...APPLY);
	assert.deepEqual([first.code, first.changed], [0, 260]);
	assert.match(first.stderr, /260\/260 entries/);
	assert.equal((await runJob(...APPLY)).doneEarlier, 260);
	assert.deepEqual(new Set(values()), new Set([11]));
	await runJob("import", "S", first.oldValues ?? "", "--apply");
	const { code, undoneAt } = await runJob(...APPLY);
	assert.deepEqual([code, typeof undoneAt, new Set(values())], [3, "string", new Set([1])]);
});

it("changes a key once although the listing repeats it", async (t) => {
	const { runJob, next, values } = await setUp(t, 1);
	next("GET", { status: 200, body: { dataStoreEntries: [{ id: "k0" }, { id: "k0" }], nextPageToken: "at+0=" } });
	assert.deepEqual([(await runJob(...APPLY)).total, values()], [1, [11]]);
});

it("gets on with the first keys while the listing goes on, and fails if that breaks off", async (t) => {
	const { standIn, runJob, values } = await setUp(t, 2);
	const writes = new EventEmitter();
	const written = once(writes, "write");
	standIn.intercept = async ({ method, budget, query }) => {
		if (method === "PATCH") writes.emit("write");
		if (budget !== "StandardList") return undefined;
		if (query.has("pageToken")) return written.then(() => ({ status: 400 }));
		return { status: 200, body: { dataStoreEntries: [{ id: "k0" }], nextPageToken: "more" } };
	};
	const { code, stopped } = await runJob(...APPLY);
	assert.deepEqual([code, values()], [1, [11, 1]]);
	assert.match(stopped ?? "", /the listing failed/);
});

it("gives a script the data of a profile, and comes back for one that was held", async (t) => {
	const { runJob, put, valueOf } = await setUp(t, 0, "(data) => ({ coins: data.coins + 10 })");
	const profile = { safeProfile: 1, data: { coins: 1 }, purchases: ["p"] };
	put("free", profile);
	put("held", { ...profile, lock: LOCK });
	put("newer", { safeProfile: 3, data: {} });
	put("giftOnly", { safeProfile: 1, inbox: [] });
	const first = await runJob(...APPLY);
	assert.deepEqual([first.code, first.changed, first.skipped, first.unchanged], [3, 1, 2, 1]);
	assert.match(first.stdout, /"key":"held","error":\{"kind":"locked"/);
	put("held", profile);
	await runJob(...APPLY);
	for (const key of ["free", "held"]) assert.deepEqual(valueOf(key), { ...profile, data: { coins: 11 } });
});

it("reports bad entries, and finishes only those with a repaired script", async (t) => {
	const faulty = "(value, { key }) => key === 'k0' ? { a: [NaN] } : key === 'k1' ? value.no.such : value + 10";
	const { run, runJob, write, values } = await setUp(t, 3, faulty);
	const first = await run(...APPLY);
	assert.deepEqual([first.code, values()], [1, [1, 1, 11]]);
	assert.match(first.stderr, /S\/k0: a\[0\] is NaN/);
	assert.match(first.stderr, /S\/k1: the transform failed/);
	write("add.mjs", "export default async (value) => value + 10;");
	assert.match((await run(...APPLY)).stderr, /has changed since.*--accept-edit/);
	assert.equal((await runJob(...APPLY, "--accept-edit")).code, 0);
	assert.deepEqual(values(), [11, 11, 11]);
});

it("changes each entry exactly once when it is killed again and again", async (t) => {
	const { standIn, start, runJob, values, read } = await setUp(t, 150);
	const late: (() => unknown)[] = [];
	const moments = [
		["GET", 2, "lands"],
		["PATCH", 1, "lands"],
		["PATCH", 9, "lost"],
		["PATCH", 20, "late"],
		["GET", 30, "lands"],
		["PATCH", 25, "lands"],
	] as const;
	for (const [method, count, fate] of moments) {
		const { child, done } = start(...APPLY, "--job", "job");
		let seen = 0;
		standIn.intercept = (call, serve) => {
			// A dead process's write lands just as its successor sends the same one.
			if (call.method === "PATCH" && !child.killed) late.splice(0).forEach((land) => land());
			if (call.method === method && ++seen === count) child.kill("SIGKILL");
			if (!child.killed) return undefined;
			if (fate === "late") late.push(serve);
			return fate === "lands" ? "loseReply" : "loseRequest";
		};
		assert.equal((await done).code, null);
	}
	standIn.intercept = () => undefined;
	const last = await runJob(...APPLY, "--job", "job");
	assert.deepEqual([last.code, new Set(values())], [0, new Set([11])]);
	const old = records(read("job/old-values.jsonl"));
	assert.deepEqual(
		[new Set(old.map(({ key }) => key)).size, new Set(old.map(({ value }) => value))],
		[150, new Set([1])],
	);
});

it("reports, and never writes again, an entry whose fate a kill left unprovable", async (t) => {
	const { start, runJob, next, put, writes, write, read } = await setUp(t, 1);
	const { child, done } = start(...APPLY, "--job", "job");
	next("PATCH", () => (child.kill("SIGKILL"), "loseRequest"));
	await done;
	write("job/old-values.jsonl", `${read("job/old-values.jsonl")}{"key":"torn","val`);
	for (const later of [11, undefined]) {
		put("k0", later);
		const { code, unknown } = await runJob(...APPLY, "--job", "job");
		assert.deepEqual([code, unknown, writes().length], [2, 1, 1]);
	}
	assert.equal(records(read("job/old-values.jsonl")).length, 1);
});

it("lets only one process run a job, and stops cleanly on Ctrl-C", async (t) => {
	const { start, run, runJob, next, values } = await setUp(t, 100);
	const { child, done } = start(...APPLY, "--write-rate", "120");
	let rival = "";
	next("GET", async () => void (rival = (await run(...APPLY)).stderr));
	next("PATCH", () => void child.kill("SIGINT"));
	const first = await done;
	assert.match(rival, /Another process is running the job/);
	assert.equal(first.code, 1);
	assert.match(first.stdout, /Stopped early, because it was interrupted/);
	await runJob(...APPLY);
	assert.deepEqual(new Set(values()), new Set([11]));
});

it("stops instead of failing every entry when access is denied", async (t) => {
	const { standIn, runJob } = await setUp(t, 200);
	standIn.intercept = ({ method }) => (method === "PATCH" ? { status: 403 } : undefined);
	const { code, failed, stopped } = await runJob(...APPLY);
	assert.deepEqual([code, stopped, failed < 100], [1, "access was denied", true]);
});

it("neither prints nor saves the key, even for a script that logs its environment", async (t) => {
	const { runJob, folder } = await setUp(t, 1, "(value) => (console.log(process.env), value + 1)");
	const { stdout, stderr, changed } = await runJob(...APPLY);
	const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
	const saved = files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file, "latin1"));
	assert.equal(changed, 1);
	assert(![stdout, stderr, ...saved].join().includes(API_KEY));
});

it("fails, rather than exit quietly, on a script that has no function or never loads", async (t) => {
	const { run, write, folder } = await setUp(t, 1, "{}");
	assert.match((await run(...APPLY)).stderr, /must export a function/);
	assert(!existsSync(join(folder, ".safe-datastore")));
	write("add.mjs", "await new Promise(() => {});");
	const { code, stderr } = await run(...APPLY);
	assert.equal(code, 1);
	assert.match(stderr, /never finished loading/);
});
