import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import path from "node:path";
import { before, describe, it } from "node:test";
import { buildModel } from "../build/compile";
import { readRobloxFile, rojoBuild } from "../build/rojo";
import type { Tree } from "../build/tree";
import { fromRoot } from "../paths";
import { valuesIn } from "../play/play";
import { runProgram } from "../programs";
import { scratchDirectory, writeFiles } from "../scratch";
import { playCleanly, printed } from "./playCleanly";

describe("the TypeScript example, installed from the tarball outside the checkout", () => {
	const model = buildModel();
	let game: Tree;

	before(() => {
		const [packed, project] = [scratchDirectory(), scratchDirectory()];
		runProgram("npm", ["pack", "--pack-destination", packed]);
		for (const name of ["src", ".npmrc", "package.json", "tsconfig.json", "default.project.json"]) {
			cpSync(fromRoot("examples/typescript", name), path.join(project, name), { recursive: true });
		}
		writeFiles(project, { "src/runTest.server.ts": `import "./shop.test";` });
		runProgram("npm", ["install", "--prefer-offline", path.join(packed, readdirSync(packed)[0]!)], project);
		runProgram("npm", ["run", "build"], project);
		game = readRobloxFile(rojoBuild(path.join(project, "default.project.json"), path.join(project, "game.rbxl")));
	});

	it("sells each player what they can afford, once, while writes fail", async () => {
		const outcome = await playCleanly(model, game, { only: ["shoppers"], players: 20 });
		const wallets = [...valuesIn(outcome, "Wallets").values()];
		assert.deepEqual(wallets, Array(40).fill({ coins: 25, items: ["sword", "potion"] }));
		assert.equal(printed(outcome, /cannot afford/).length, 40);
		assert(outcome.counters.every(({ faults }) => faults > 0));
	});

	it("delivers each gift to its profile once, on whichever server", async () => {
		const outcome = await playCleanly(model, game, { only: ["gifts"] });
		const profiles = valuesIn<{ data: object }>(outcome, "Players");
		assert.equal(printed(outcome, /sent a gift/).length, 10);
		assert.deepEqual(profiles.get("1")?.data, { gems: 50, visits: 1 });
		assert.deepEqual(profiles.get("10")?.data, { gems: 0, visits: 1 });
	});

	it("falls back to memory in an unpublished place", async () => {
		const outcome = await playCleanly(model, game, {
			only: ["shoppers"],
			servers: 1,
			players: 1,
			studio: "unpublished",
		});
		assert.equal(outcome.log.filter(({ level }) => level === "warn").length, 1);
		assert.deepEqual(printed(outcome, /sword: (.*)/).flat(), ["It is yours.", "You cannot afford it."]);
		assert.deepEqual(outcome.keys, []);
	});

	it("passes its own test, on the simulator that the package ships", async () => {
		const outcome = await playCleanly(model, game, { only: ["runTest"], servers: 1 });
		assert.equal(printed(outcome, /^passed: /).length, 4);
	});
});
