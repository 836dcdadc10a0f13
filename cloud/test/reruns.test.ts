import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import type { Content } from "../src/standIn/universe";
import { records, setUpCommands } from "./support/commandLine";

const IMPORT = ["import", "S", "in.jsonl", "--apply"];
const lines = (values: Record<string, number>): string =>
	Object.entries(values)
		.map(([key, value]) => `${JSON.stringify({ key, value })}\n`)
		.join("");

it("starts no new job for an import file that is edited or renamed, and then writes only the edits", async (t) => {
	const { run, runJob, write, put, valueOf } = await setUpCommands(t);
	write("in.jsonl", lines({ a: 1, b: 1 }));
	await run(...IMPORT);
	put("a", 50);
	write("renamed.jsonl", lines({ a: 1, b: 1 }));
	const renamed = await runJob("import", "S", "renamed.jsonl", "--apply");
	assert.deepEqual([renamed.code, renamed.doneEarlier, renamed.skipped], [3, 1, 1]);
	assert.match(renamed.stdout, /S\/a: it has changed since this job finished/);

	write("in.jsonl", lines({ a: 1, b: 2, c: 3 }));
	const refused = await run(...IMPORT);
	assert.match(refused.stderr, /The file has changed since.*--accept-edit/);
	assert.deepEqual([refused.code, ...["a", "b", "c"].map(valueOf)], [1, 50, 1, undefined]);
	assert.deepEqual([(await run(...IMPORT, "--accept-edit")).code, ...["a", "b", "c"].map(valueOf)], [0, 50, 2, 3]);
});

it("writes the edited line after settling the one that a kill left open", async (t) => {
	const { start, run, write, put, next, valueOf } = await setUpCommands(t);
	put("a", 0);
	write("in.jsonl", lines({ a: 1 }));
	const { child, done } = start(...IMPORT);
	next("PATCH", () => (child.kill("SIGKILL"), "loseRequest"));
	await done;
	write("in.jsonl", lines({ a: 2 }));
	assert.deepEqual([(await run(...IMPORT, "--accept-edit")).code, valueOf("a")], [0, 2]);
});

it("does not write an ordered key again if the game has changed it since a kill", async (t) => {
	const { start, runJob, write, next, universe } = await setUpCommands(t);
	write("in.jsonl", lines({ a: 1 }));
	const { child, done } = start(...IMPORT, "--ordered");
	next("PATCH", () => (child.kill("SIGKILL"), "loseReply"));
	await done;
	universe.ordered("S").set("a", 9);
	const { code, unknown } = await runJob(...IMPORT, "--ordered");
	assert.deepEqual([code, unknown, universe.ordered("S").get("a")], [2, 1, 9]);
});

/** Version 0.1.0 wrote these. Each job was killed when its first write was confirmed and its second had only landed. */
const FIXTURES = join(__dirname, "fixtures/0.1.0");
/** A job's identity has the server's address in it. */
const FIXTURE_PORT = 18790;

it("resumes the jobs, and imports the export, of version 0.1.0", async (t) => {
	const { runJob, folder, universe } = await setUpCommands(t, { port: FIXTURE_PORT });
	cpSync(FIXTURES, folder, { recursive: true });
	cpSync(join(FIXTURES, "default-jobs"), join(folder, ".safe-datastore"), { recursive: true });
	const written = records(readFileSync(join(FIXTURES, "writes.jsonl"), "utf8"));
	for (const { store, key, id, ...content } of written) {
		Object.assign(universe.write(String(store), String(key), content as Content), { id });
	}
	const jobs = [
		["transform", "Transformed", "add.mjs", "--job", "transform"],
		["import", "Imported", "in.jsonl"],
	];
	for (const job of jobs) {
		const { code, doneEarlier, changed, oldValues = "" } = await runJob(...job, "--apply");
		const store = job[1] ?? "";
		const values = () => ["a", "b", "c", "d"].map((key) => universe.history(store, key).map(({ value }) => value));
		assert.deepEqual([code, doneEarlier, changed, values()], [0, 1, 3, Array(4).fill([1, 11])]);
		await runJob("import", store, oldValues, "--apply");
		assert.deepEqual(values(), Array(4).fill([1, 11, 1]));
	}

	assert.equal((await runJob("import", "Players", "export.jsonl", "--apply")).changed, 4);
	for (const { key, value } of records(readFileSync(join(FIXTURES, "export.jsonl"), "utf8"))) {
		assert.deepEqual(universe.latest("Players", String(key))?.value, value);
	}
});
