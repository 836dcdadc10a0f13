import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import path from "node:path";
import { before, describe, it } from "node:test";
import { readText } from "../build/tree";
import { fromRoot } from "../paths";
import { scratchDirectory, writeFiles } from "../scratch";
import { analyse } from "./analyse";
import { installPacked, type Runner } from "./installPacked";
import { runTool } from "./runTool";

const PACKAGE = `["safe-datastore_safe-datastore@0.1.0"]["safe-datastore"]`;
const PROJECT = JSON.stringify({
	name: "Game",
	tree: { $className: "DataModel", ServerScriptService: { $path: "src" } },
});

let runner: Runner;

before(() => {
	const { status, output } = runTool("buildModel", []);
	assert.equal(status, 0, output);
	runner = installPacked(writeFiles(scratchDirectory(), { "package.json": "{}" }), ["./runner"]);
});

/** A game whose packages are laid out as `wally install` does it. */
function wallyGame(sources: Readonly<Record<string, string>>): string {
	const game = writeFiles(scratchDirectory(), {
		"default.project.json": PROJECT.replace(
			`"src"`,
			`"src", "Packages": { "$path": "ServerPackages" }, "Dev": { "$path": "DevPackages" }`,
		),
		"ServerPackages/SafeDataStore.lua": `return require(script.Parent._Index${PACKAGE})\n`,
		"DevPackages/_Index/roblox_testez@0.4.1/own.spec.lua": `error("a package's own spec must not run")`,
		...sources,
	});
	const copy = (from: string, to: string) => cpSync(fromRoot(from), path.join(game, to), { recursive: true });
	copy("build/wally", "ServerPackages/_Index/safe-datastore_safe-datastore@0.1.0/safe-datastore");
	copy("node_modules/@rbxts/testez/src", "DevPackages/_Index/roblox_testez@0.4.1/testez");
	return game;
}

describe("the installed runner, in a Luau game", () => {
	it("runs the Luau example's test and scripts, from the binary model", (context) => {
		const copy = scratchDirectory();
		for (const name of ["examples/luau", "build/SafeDataStore.rbxm"]) {
			cpSync(fromRoot(name), path.join(copy, name), { recursive: true });
		}
		const example = path.join(copy, "examples/luau");
		const began = performance.now();
		assert.deepEqual(runner(example), { status: 0, output: "1 passed, 0 failed\n" });
		context.diagnostic(`${Math.round(performance.now() - began)} ms`);
		const { status, output } = runner(example, "play", "guildBank");
		assert.equal(status, 0, output);
		assert.match(output, /^GuildBanks +Dragons +\d+$/m);
	});

	const usesStores = `local SafeDataStore = require("./Packages/SafeDataStore")
		function isFresh() return SafeDataStore.getStore("Coins"):increment(1).value == 1 end
		assert(isFresh() and SafeDataStore.testing.createWorld():now() == 0)`;

	it("gives each test a new server, and reaches the simulator through Wally's link", () => {
		const game = wallyGame({
			"src/a.test.luau": usesStores,
			"src/b.test.lua": usesStores,
			"src/shop/init.spec.luau": `return function() beforeAll(function(context) context.price = 5 end) end`,
			"src/shop/prices.spec.luau": `return function()
				it("are known", function(context) expect(context.price).to.equal(5) end)
				itSKIP("are fair", error)
			end`,
		});
		assert.deepEqual(runner(game), { status: 0, output: "3 passed, 0 failed, 1 skipped\n" });
		assert.deepEqual(runner(game, "test", "B.TEST"), { status: 0, output: "1 passed, 0 failed\n" });
	});

	it("passes the types through Wally's link", () => {
		const game = wallyGame({ "src/a.test.luau": usesStores });
		for (let run = 0; run < 2; run++) assert.equal(runner(game, "wally-types").status, 0);
		assert.equal(runner(game).status, 0);

		const root = readText(fromRoot("luau/init.luau"));
		const link = readText(path.join(game, "ServerPackages/SafeDataStore.lua")).replace(
			`script.Parent._Index${PACKAGE}`,
			"ROOT",
		);
		assert.doesNotThrow(() => analyse(root, readText(fromRoot("test/types/use.luau")), { link }));
		const wrong = `(SafeDataStore.getStore("Coins") :: SafeDataStore.Store<number>):set(1, "many")`;
		assert.throws(() => analyse(root, `do ${wrong} end`, { link }), /game.luau\(3,\d+\): TypeError[^]*'string'/);
	});

	it("names each test that fails, and goes on to the rest", () => {
		const { status, output } = runner(
			wallyGame({
				"src/asserts.test.luau": `local coins = 1\nassert(coins == 2, "no coins")`,
				"src/hangs.test.luau": "coroutine.yield()",
				"src/late.test.luau": `task.delay(9, error, "late")`,
				"src/passes.test.luau": "task.wait(600)",
				"src/suite.test.luau": "return { works = function() end }",
				"src/syntax.test.luau": "local =",
				"src/threads.spec.luau": `return function() it("spawn", function() task.spawn(error, "boom") end) end`,
			}),
		);
		assert.equal(status, 1);
		assert.match(output, /^FAILED src\/asserts.test.luau\n {2}src\/asserts.test.luau:2: no coins\n +> assert\(/);
		assert.match(output, /^FAILED src\/hangs.test.luau\n {2}The test never returned/m);
		assert.match(output, /^FAILED src\/late.test.luau\n {2}A spawned thread failed: late/m);
		assert.match(output, /^FAILED src\/suite.test.luau\n {2}It returns functions/m);
		assert.match(output, /^FAILED src\/syntax.test.luau\n {2}src\/syntax.test.luau:1: Expected/m);
		assert.match(output, /^FAILED ServerScriptService threads spawn\n {2}A spawned thread failed: boom/m);
		assert.match(output, /\n1 passed, 6 failed\n$/);
	});

	const game = (name: string, source = "") => ({ "default.project.json": PROJECT, [`src/${name}`]: source });
	const refusals: [files: Record<string, string>, args: string[], message: RegExp][] = [
		[{}, [], /There is no Rojo project in/],
		[{ "a.project.json": "", "b.project.json": "" }, [], /Choose one of a.project.json, b.project.json/],
		[{}, ["--project", "place.project.json"], /There is no file .*place.project.json/],
		[game("shop.luau"), [], /has no module whose name ends in .test or .spec/],
		[game("shop.test.luau"), ["zebra"], /No test's name contains "zebra"/],
		[game("shop.test.luau", "while true do end"), ["--timeout", "3"], /shop.test.luau\n.*stopped after 3 s/],
		[game("shop.spec.luau"), [], /shop.spec.luau is a TestEZ spec, and the Rojo project has no TestEZ/],
		[game("shop.luau"), ["play"], /has no server script/],
		[game("shop.server.luau"), ["play", "shoop"], /No server script is named shoop. There are shop./],
		[game("shop.server.luau", `game:GetService("Chat")`), ["play"], /shop.server.luau:1: Chat is not simulated/],
		[game("shop.luau"), ["wally-types"], /Wally has not installed SafeDataStore/],
	];
	for (const [files, args, message] of refusals) {
		it(`explains: ${message.source}`, () => {
			const { status, output } = runner(writeFiles(scratchDirectory(), files), ...args);
			assert.equal(status, 1);
			assert.match(output, message);
			assert.doesNotMatch(output, /^\s+at /m);
		});
	}
});
