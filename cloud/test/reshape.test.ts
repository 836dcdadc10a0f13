import assert from "node:assert/strict";
import { it } from "node:test";
import { setUpCommands } from "./support/commandLine";
import { errorOf, setUp } from "./support/library";
import { SAVED } from "./support/profiles";

const APPLY = ["transform", "S", "wallet.mjs", "--apply"];
const SCRIPT = "export default ({ coins, ...rest }) => ({ ...rest, wallet: { coins } });";

it("refuses a transform that drops a field without saying so", async (t) => {
	const { run, put, write, writes, valueOf } = await setUpCommands(t);
	put("k", SAVED);
	write("wallet.mjs", SCRIPT);
	const { code, stderr } = await run(...APPLY);
	assert.deepEqual([code, writes()], [1, []]);
	assert.match(stderr, /S\/k: coins would be dropped.*dataVersion.*drops = \["coins"\]/);
	write("wallet.mjs", `export const dataVersion = 1; ${SCRIPT}`);
	assert.match((await run(...APPLY)).stderr, /dataVersion: expected, for example, \{ from: 0, to: 1 \}/);
	write("wallet.mjs", `export const drops = ["coins"]; ${SCRIPT}`);
	assert.equal((await run(...APPLY, "--accept-edit")).code, 0);
	assert.deepEqual(valueOf("k"), { ...SAVED, data: { wallet: { coins: 1 } } });
});

it("migrates only the dataVersion that it takes, so that the game does not migrate again, and can be undone", async (t) => {
	const { runJob, put, write, valueOf } = await setUpCommands(t);
	const at = (dataVersion: number) => ({ ...SAVED, dataVersion });
	for (const version of [0, 1, 2, 3]) put(`v${version}`, at(version));
	write("wallet.mjs", `export const dataVersion = { from: 1, to: 2 }; ${SCRIPT}`);
	const { code, changed, unchanged, skipped, oldValues = "" } = await runJob(...APPLY);
	assert.deepEqual([code, changed, unchanged, skipped], [3, 1, 2, 1]);
	const migrated = { ...at(2), data: { wallet: { coins: 1 } } };
	assert.deepEqual(["v0", "v1", "v2", "v3"].map(valueOf), [at(0), migrated, at(2), at(3)]);
	await runJob("import", "S", oldValues, "--apply");
	assert.deepEqual(valueOf("v1"), at(1));
});

it("forgets the defaults that a migration drops, and keeps a sold starter item sold when its table moves", async (t) => {
	const { store, put, valueOf } = await setUp(t);
	const items = { sword: [], shield: [] };
	put("k", { ...SAVED, data: { candy: 1, items: { shield: 1 } }, defaults: { candy: [], hat: [], items } });
	const migrate = (data: { items: object }) => ({ bag: { items: data.items } });
	assert.equal(errorOf(await store.updateProfile("k", migrate)).path, "candy");
	assert((await store.updateProfile("k", migrate, { dataVersion: { from: 0, to: 1 } })).ok);
	const data = { bag: { items: { shield: 1 } } };
	assert.deepEqual(valueOf("k"), { ...SAVED, data, dataVersion: 1, defaults: { hat: [], bag: { items } } });
});
