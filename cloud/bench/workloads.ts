import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { RequestType } from "../../src/shared/limits";
import { openBackup } from "../src/backup/manifest";
import { StandIn } from "../src/standIn/server";
import type { Universe } from "../src/standIn/universe";
import { runCommand, UNLIMITED } from "./command";

/** A command, on `count` entries. */
export interface Workload {
	readonly name: string;
	/** The budget that limits it, and how many entries one request of that budget covers. */
	readonly budget: RequestType;
	readonly entriesPerRequest: number;
	readonly args: string[];
	prepare(standIn: StandIn, folder: string, count: number): unknown;
	/** Throws unless all of the work was done. */
	verify(universe: Universe, folder: string, count: number): unknown;
}

export const STORE = "Inventory";
const STORES = [STORE, "Pets", "Settings"];
const APPLY = ["--apply", "--job", "job"];
const ids = (count: number): number[] => Array.from({ length: count }, (_, at) => at + 1);

/** Entries of about 250 bytes, shared out between the stores. */
export function fill(universe: Universe, count: number, coins = 0, stores = [STORE]): void {
	const value = { coins, notes: "x".repeat(230) };
	for (const id of ids(count)) {
		universe.write(stores[id % stores.length] ?? STORE, `Player_${id}`, { value, users: [`users/${id}`] });
	}
}

function checkTenCoins(universe: Universe): void {
	for (const { entries } of universe.stores.values()) {
		for (const history of entries.values()) assert.match(JSON.stringify(history.at(-1)?.value), /"coins":10,/);
	}
}

export const TRANSFORM: Workload = {
	name: "transform",
	budget: "StandardWrite",
	entriesPerRequest: 1,
	args: ["transform", STORE, "grant.mjs", ...APPLY],
	prepare({ universe }, folder, count) {
		fill(universe, count);
		writeFileSync(join(folder, "grant.mjs"), "export default (value) => ({ ...value, coins: value.coins + 10 });");
	},
	verify: checkTenCoins,
};

export const WORKLOADS: Workload[] = [
	TRANSFORM,
	{
		name: "backup",
		budget: "StandardRead",
		entriesPerRequest: 1,
		args: ["backup", "backup"],
		prepare: ({ universe }, _, count) => fill(universe, count, 0, STORES),
		async verify(_, folder, count) {
			const { stores } = await openBackup(join(folder, "backup"));
			assert.equal(
				stores.reduce((sum, { entries = 0 }) => sum + entries, 0),
				count,
			);
		},
	},
	{
		name: "restore-backup",
		budget: "StandardWrite",
		entriesPerRequest: 1,
		args: ["restore-backup", "backup", ...APPLY],
		async prepare(standIn, folder, count) {
			const source = await StandIn.start();
			fill(source.universe, count, 10, STORES);
			await runCommand(source, folder, ["backup", "backup", ...UNLIMITED]).finally(() => source.close());
			fill(standIn.universe, count, 0, STORES);
		},
		verify: checkTenCoins,
	},
	{
		name: "import --ordered",
		budget: "OrderedWrite",
		entriesPerRequest: 1,
		args: ["import", "Wins", "wins.jsonl", "--ordered", ...APPLY],
		prepare({ universe }, folder, count) {
			for (const id of ids(count)) universe.ordered("Wins").set(`${id}`, 0);
			const lines = ids(count).map((id) => `{"key":"${id}","value":${id}}\n`);
			writeFileSync(join(folder, "wins.jsonl"), lines.join(""));
		},
		verify: (universe, _, count) => assert.deepEqual([...universe.ordered("Wins").values()], ids(count)),
	},
	{
		name: "export --ordered",
		budget: "OrderedList",
		entriesPerRequest: 100,
		args: ["export", "Wins", "wins.jsonl", "--ordered"],
		prepare: ({ universe }, _, count) => ids(count).forEach((id) => universe.ordered("Wins").set(`${id}`, id)),
		verify: (_, folder, count) =>
			assert.equal(readFileSync(join(folder, "wins.jsonl"), "utf8").split("\n").length, count + 1),
	},
	{
		name: "erase-user --all-stores",
		budget: "StandardList",
		entriesPerRequest: 256,
		args: ["erase-user", "7", "--all-stores", "--apply"],
		prepare: ({ universe }, _, count) => fill(universe, count, 0, STORES),
		verify: (universe) =>
			STORES.forEach((store) => assert.equal(universe.latest(store, "Player_7")?.value, undefined)),
	},
];
