import assert from "node:assert/strict";
import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { it, type TestContext } from "node:test";
import type { Manifest } from "../src/backup/manifest";
import type { Universe } from "../src/standIn/universe";
import { records, setUpCommands } from "./support/commandLine";
import { NOT_A_NUMBER } from "./support/library";
import { putJournal, putLocked, SAVED } from "./support/profiles";

const BACKUP = ["backup", "dir", "--ordered", "Wins"];
const RESTORE = ["restore-backup", "dir", "--apply"];

async function setUp(t: TestContext, count: number) {
	const context = await setUpCommands(t);
	const fill = (value: number): void => {
		for (let id = 0; id < count; id++) {
			context.universe.write("S", `k${id}`, { value, users: [`users/${id}`] });
			context.universe.write("s/..", `a/${id}`, { value, attributes: { id } }, `scope${id % 3}`);
			context.universe.ordered("Wins").set(`k${id}`, value + id);
		}
	};
	fill(1);
	/** Runs a command, and kills it as its request of this number takes effect. */
	const killAt = async (request: number, args: string[]): Promise<void> => {
		const { child, done } = context.start(...args);
		let seen = 0;
		context.standIn.intercept = () => (++seen < request ? undefined : (child.kill("SIGKILL"), "loseReply"));
		assert.equal((await done).code, null);
		context.standIn.intercept = () => undefined;
	};
	return { ...context, fill, killAt, manifest: () => JSON.parse(context.read("dir/manifest.json")) as Manifest };
}

function contentsOf(universe: Universe) {
	const entries = [...universe.stores].flatMap(([store, state]) =>
		[...state.entries].map(([id, history]) => {
			const { value, users = [], attributes } = history.at(-1) ?? {};
			return [`${store} ${id}`, [value, users, attributes?.id]] as const;
		}),
	);
	return [new Map(entries), new Map(universe.ordered("Wins"))];
}

it("backs up and restores every store and scope, however often either is killed", async (t) => {
	const { run, universe, fill, killAt, manifest, folder, read, writes } = await setUp(t, 90);
	const before = contentsOf(universe);
	for (const request of [2, 60, 100]) await killAt(request, BACKUP);
	assert.equal(manifest().complete, false);
	assert.match((await run(...RESTORE)).stderr, /is incomplete/);
	for (const name of readdirSync(join(folder, "dir")).filter((file) => file.endsWith(".partial"))) {
		appendFileSync(join(folder, "dir", name), '{"key":"torn","val');
	}
	assert.equal((await run("backup", "dir")).code, 0);
	const counts = manifest().stores.map(({ entries, file }) => [entries, records(read(`dir/${file}`)).length]);
	assert.deepEqual([manifest().complete, counts], [true, Array(3).fill([90, 90])]);

	fill(500);
	assert.match((await run("restore-backup", "dir")).stdout, /scope1\/a\/1\n {2}value: 500 -> 1\n/);
	assert.deepEqual(writes(), []);
	for (const request of [70, 190, 220]) await killAt(request, RESTORE);
	assert.equal((await run(...RESTORE)).code, 0);
	assert.deepEqual(contentsOf(universe), before);
	assert.equal(universe.history("S", "k0").length, 3);
});

it("reads no entry twice when it resumes", async (t) => {
	const { run, standIn } = await setUp(t, 5);
	const reads: string[] = [];
	standIn.intercept = ({ path, budget }) => {
		if (budget !== "StandardRead") return undefined;
		return reads.push(path) === 3 ? { status: 409 } : undefined;
	};
	assert.deepEqual([(await run(...BACKUP)).code, (await run(...BACKUP)).code, reads.length], [1, 0, 11]);
});

it("takes a held profile with its journal entry but no journal, and names what it cannot read", async (t) => {
	const { run, universe, put, manifest, valueOf } = await setUp(t, 1);
	const gifts = [{ id: "a:1", key: "friend", body: 1 }];
	const ledgers = { purchases: ["p"], inbox: [{ id: "m", body: 1 }], received: { "b:1": "x" } };
	putLocked(universe, "held", 0, { ...ledgers, gifts, leftovers: [{ journal: "i", session: "b" }] });
	putJournal(universe);
	put("nan", NOT_A_NUMBER);
	assert.equal((await run("backup", "dir")).code, 3);
	const stores = Object.fromEntries(manifest().stores.map(({ store, leftOut }) => [store, leftOut]));
	assert.deepEqual(stores, { S: ["global/nan"], "s/..": [] });
	universe.stores.clear();
	await run(...RESTORE, "--store", "S");
	assert.deepEqual([valueOf("held"), universe.stores.size], [{ ...SAVED, data: { coins: 7 }, ...ledgers }, 1]);
});

it("never lets a run that did less than it was asked exit with 0", async (t) => {
	const { run, put, write, manifest, valueOf } = await setUp(t, 1);
	const refuses = async (args: string[], message: RegExp, code = 1): Promise<void> => {
		const result = await run(...args);
		assert.equal(result.code, code);
		assert.match(result.stderr, message);
	};
	await refuses(["backup", "dir", "--ordered", "wins"], /wins: no ordered store of this name/);
	await refuses(["backup", "."], /is not empty/);
	await refuses(RESTORE, /is not a backup/);
	assert.equal((await run(...BACKUP)).code, 0);
	await refuses(BACKUP, /already holds a complete backup/);
	await refuses([...RESTORE, "--store", "T"], /no store named T/);
	assert.equal((await run(...RESTORE)).code, 0);
	put("k0", 7);
	await refuses(RESTORE, /k0: it has changed since this job finished/, 3);
	write(`dir/${manifest().stores.at(-1)?.file}`, "");
	await refuses([...RESTORE, "--job", "again"], /is missing or has changed since the backup/);
	assert.equal(valueOf("k0"), 7);
});
