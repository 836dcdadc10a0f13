import assert from "node:assert/strict";
import { it } from "node:test";
import { records, setUpCommands } from "./support/commandLine";
import { NOT_A_NUMBER } from "./support/library";
import { journalIn, MARKER, OTHER_ENTRY, putJournal, putLocked, SAVED } from "./support/profiles";

const ERASE = ["erase-user", "7", "--store", "S", "--store", "Coins=Player_{id}", "--ordered", "Wins"];

async function setUp(t: Parameters<typeof setUpCommands>[0]) {
	const context = await setUpCommands(t);
	const { universe } = context;
	for (const id of [7, 77]) {
		context.put(`${id}`, SAVED);
		universe.write("Coins", `Player_${id}`, { value: 5 });
		universe.ordered("Wins").set(`${id}`, 3);
	}
	const dataOf = (id: number) => [
		context.valueOf(`${id}`),
		universe.latest("Coins", `Player_${id}`)?.value,
		universe.ordered("Wins").get(`${id}`),
	];
	return { ...context, dataOf };
}

const ERASED = [MARKER, undefined, undefined];

it("previews an erasure, then prints a record of it, and no backup brings the user back", async (t) => {
	const { run, writes, dataOf, universe } = await setUp(t);
	await run("backup", "dir", "--ordered", "Wins");
	assert.match((await run(...ERASE)).stdout, /^S\/7: would erase a profile\nCoins\/Player_7: would erase a value/);
	assert.deepEqual(writes(), []);
	const { code, stdout } = await run(...ERASE, "--apply", "--json");
	const erased = records(stdout).flatMap(({ erased, store, key }) => (erased ? `${store}/${key}` : []));
	assert.deepEqual([code, erased, dataOf(7)], [0, ["S/7", "Coins/Player_7", "Wins/7"], ERASED]);

	const restored = await run("restore-backup", "dir", "--apply");
	assert.equal(restored.stderr.match(/has been erased, and stays so/g)?.length, 3);
	assert.deepEqual([restored.code, dataOf(7), dataOf(77)], [0, ERASED, [SAVED, 5, 3]]);
	universe.stores.delete("S");
	await run("restore-backup", "dir", "--apply", "--job", "again");
	assert.deepEqual([dataOf(7)[0], dataOf(77)[0]], [undefined, SAVED]);
});

it("keeps a removed profile erased, also once the player is back, and imports what they have done since", async (t) => {
	const { run, runJob, put, valueOf } = await setUp(t);
	await run("export", "S", "before.jsonl");
	await run("remove", "S", "7");
	assert.deepEqual(valueOf("7"), MARKER);
	const back = { ...SAVED, data: { coins: 0 }, erased: true };
	put("7", back);
	await run("export", "S", "after.jsonl");
	put("7", { ...back, data: { coins: 9 } });
	assert.equal((await runJob("import", "S", "before.jsonl", "--apply")).leftOut, 1);
	assert.deepEqual([(await runJob("import", "S", "after.jsonl", "--apply")).changed, valueOf("7")], [1, back]);
});

it("asks a holder to let go, and seals its journal only if it does not", async (t) => {
	for (const letsGo of [true, false]) {
		const { run, universe, standIn, put, valueOf } = await setUp(t);
		putLocked(universe, "7");
		putJournal(universe);
		standIn.intercept = ({ budget }) => {
			if (budget !== "Messaging") return undefined;
			if (letsGo) put("7", { ...SAVED, leftovers: [{ journal: "j", session: "a" }] });
			return letsGo ? undefined : { status: 403 };
		};
		assert.equal((await run("erase-user", "7", "--store", "S", "--apply")).code, 0);
		const { sealed = false, entries } = journalIn(universe) ?? {};
		assert.deepEqual([valueOf("7"), sealed, entries], [MARKER, !letsGo, { b: OTHER_ENTRY }]);
		assert.equal(universe.published[0]?.message, letsGo ? '{"from":"OpenCloud","nudge":["a"]}' : undefined);
	}
});

it("finishes an erasure that was killed at any of its writes", async (t) => {
	const { start, universe, standIn, dataOf } = await setUp(t);
	putLocked(universe, "7");
	putJournal(universe);
	let kills = 0;
	for (let writes = 1; ; kills++) {
		const { child, done } = start(...ERASE, "--apply");
		let seen = 0;
		standIn.intercept = ({ method, budget }) => {
			if (budget === "Messaging") return { status: 403 };
			return method === "GET" || ++seen < writes ? undefined : (child.kill("SIGKILL"), "loseReply");
		};
		if ((await done).code === 0) break;
		// Clearing a journal is a write on every run, so one run has to get past it.
		writes = kills === 3 ? 2 : 1;
		assert(kills < 12, "it makes no progress");
	}
	assert.deepEqual([kills, dataOf(7), journalIn(universe)?.entries], [9, ERASED, { b: OTHER_ENTRY }]);
});

it("leaves a marker for a player with no profile yet, but none in a store of plain values", async (t) => {
	const { run, dataOf } = await setUp(t);
	assert.equal((await run(...ERASE.with(1, "8"), "--apply")).code, 0);
	assert.deepEqual(dataOf(8), ERASED);
});

it("searches every store and scope, and leaves alone a key that may be someone else's", async (t) => {
	const { run, universe, dataOf } = await setUp(t);
	universe.write("Pets", "pets-7", { value: 1, users: ["users/7"] }, "other");
	universe.write("Pets", "7", { value: NOT_A_NUMBER });
	universe.write("Guilds", "7", { value: 1, users: ["users/7", "users/9"] });
	putJournal(universe, {}, 0, "7");
	const { code, stdout } = await run("erase-user", "7", "--all-stores", "--apply");
	assert.match(stdout, /Coins\/Player_7: left alone.*Guilds\/7: left alone.*3 erased, 0 with no data, 2 doubtful/s);
	const pets = [universe.latest("Pets", "pets-7", "other")?.value, universe.latest("Pets", "7")?.value];
	assert.deepEqual([code, pets, dataOf(7)], [3, [undefined, undefined], [MARKER, 5, 3]]);
	await run("erase-user", "7", "--all-stores", "--pattern", "Player_{UserId}", "--apply");
	const kept = [universe.latest("Guilds", "7")?.value, journalIn(universe, "7")?.beat];
	assert.deepEqual([dataOf(7)[1], dataOf(77), kept], [undefined, [SAVED, 5, 3], [1, 5]]);
});

it("fails for a mistyped store or pattern", async (t) => {
	const { run, writes } = await setUp(t);
	const cases: [string[], RegExp][] = [
		[[], /Say where to look/],
		[["--store", "coins"], /no standard store of this name/],
		[["--ordered", "wins"], /no ordered store of this name/],
		[["--store", "Coins=Player_"], /has no \{id\}/],
		[["--store", "Coins:Player_{id}"], /put = before the key pattern/],
	];
	for (const [flags, message] of cases) {
		const { code, stderr } = await run("erase-user", "7", "--apply", ...flags);
		assert.deepEqual([code, writes()], [1, []]);
		assert.match(stderr, message);
	}
});
