import assert from "node:assert/strict";
import path from "node:path";
import { before, describe, it } from "node:test";
import { buildSpecs, rbxtsc } from "../build/compile";
import { readRobloxFile, rojoBuild } from "../build/rojo";
import { isScript, readText, type Tree } from "../build/tree";
import { fromRoot, ROOT } from "../paths";
import { coinsGame } from "../play/comparison";
import { valuesIn } from "../play/play";
import { readProject } from "../project/readProject";
import { scratchDirectory } from "../scratch";
import { formatReport, runSpecs } from "../specs/runSpecs";
import { playCleanly, printed } from "./playCleanly";
import { runTool } from "./runTool";

function buildWithRojo(project: string, output: string): Tree {
	return readRobloxFile(rojoBuild(project, path.join(scratchDirectory(), output)));
}

function assertSameScripts(actual: Tree, expected: Tree): void {
	const byPath = (tree: Tree) =>
		new Map(tree.filter(isScript).map((script) => [`${script.className} ${script.path}`, script.source]));
	assert(expected.length > 0);
	assert.deepEqual(byPath(actual), byPath(expected));
}

describe("what Rojo builds", () => {
	let model: Tree;
	let luauExample: Tree;

	before(() => {
		const { status, output } = runTool("buildModel", []);
		assert.equal(status, 0, output);
		model = readRobloxFile(fromRoot("build/SafeDataStore.rbxm"));
		luauExample = buildWithRojo("examples/luau/default.project.json", "example.rbxl");
	});

	it("is what the runners read without it", () => {
		rbxtsc(ROOT);
		assertSameScripts(
			buildWithRojo("default.project.json", "package.rbxm"),
			readProject(fromRoot("default.project.json")),
		);
		assertSameScripts(model, readProject(fromRoot("model.project.json")));
		assertSameScripts(buildWithRojo("examples/coins/default.project.json", "coins.rbxl"), coinsGame());
	});

	it("is the model again from the Wally package, which has the npm package's version", () => {
		assertSameScripts(buildWithRojo("build/wally/default.project.json", "wally.rbxm"), model);
		const { version } = JSON.parse(readText(fromRoot("package.json"))) as { version: string };
		assert(readText(fromRoot("build/wally/wally.toml")).includes(`\nversion = "${version}"`));
	});

	it("passes the specs on native Luau", async (context) => {
		buildSpecs();
		const report = await runSpecs(buildWithRojo("specs.project.json", "specs.rbxl"), { vm: "lune" });
		assert.equal(report.failures.length, 0, formatReport(report));
		context.diagnostic(`${report.passed} specs passed on Lune`);
	});

	it("balances the Luau example's guild bank across servers", async () => {
		const outcome = await playCleanly(model, luauExample, { only: ["guildBank"], servers: 4 }, "lune");
		const moves = printed(outcome, /moved (-?\d+) gold/).map(Number);
		const refusals = printed(outcome, /cannot take/);
		assert.equal(moves.length + refusals.length, 40);
		assert(refusals.length > 0);
		const total = moves.reduce((sum, amount) => sum + amount);
		assert.equal(valuesIn(outcome, "GuildBanks").get("Dragons"), total);
	});

	it("saves the Luau example's profiles at shutdown", async () => {
		const outcome = await playCleanly(model, luauExample, { only: ["playtime"] }, "lune");
		const leaving = printed(outcome, /Player(\d+) leaves after (\d+) s/);
		const profiles = valuesIn<{ data: { seconds: number } }>(outcome, "Playtime");
		assert.equal(leaving.length, 10);
		for (const [userId, seconds] of leaving) assert.equal(profiles.get(userId!)?.data.seconds, Number(seconds));
	});

	it("shows the Luau example's playtime in the player list", async () => {
		const source = `game.Players.PlayerRemoving:Connect(function(player) print("shown", player.leaderstats.Seconds.Value) end)`;
		const watcher = { path: ["Workspace", "watch"], className: "Script", file: "watch.luau", source };
		const session = { only: ["playtime", "watch"], servers: 1, players: 1, seconds: 30, faultRate: 0 };
		const outcome = await playCleanly(model, [...luauExample, watcher], session, "lune");
		assert.deepEqual(printed(outcome, /^shown (\d+)/), [["29"]]);
	});

	it("ranks the Luau example's best scores", async () => {
		const outcome = await playCleanly(model, luauExample, { only: ["leaderboard"] }, "lune");
		const best = new Map<string, number>();
		for (const [userId, score] of printed(outcome, /Player(\d+) scored (\d+)/)) {
			best.set(userId!, Math.max(best.get(userId!) ?? 0, Number(score)));
		}
		assert.equal(best.size, 10);
		const scores = { ...outcome, keys: outcome.keys.filter(({ ordered }) => ordered) };
		assert.deepEqual(valuesIn(scores, "BestScores"), best);
		assert.deepEqual(printed(outcome, /^#1 .* with (\d+)/).map(Number), Array(2).fill(Math.max(...best.values())));
	});
});
