import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { scratchDirectory, writeFiles } from "../scratch";
import { runTool } from "./runTool";

const LUAU = `local coins = require(game.ServerScriptService.SafeDataStore).getStore("Coins")
game:GetService("Players").PlayerAdded:Connect(function(player)
	local leaderstats = Instance.new("Folder")
	leaderstats.Name = "leaderstats"
	leaderstats.Parent = player
	local stat = Instance.new("IntValue", player.leaderstats)
	stat.Value = coins:increment(player.UserId, require(script.Parent.prize)).value
	visits = (visits or 0) + 1
	print(player.Name, "has", stat.Value, "on visit", visits)
end)
`;
const TYPESCRIPT = `import { getStore } from "@rbxts/safe-datastore";
import { PRIZE } from "../common/prize";
getStore("Coins").increment("pot", PRIZE);
`;

const directory = writeFiles(scratchDirectory(), {
	"game.luau": LUAU,
	"saved on Windows.lua": `\uFEFF${LUAU.replaceAll("\n", "\r\n")}`,
	"prize.luau": "return 7",
	"server/game.ts": `\uFEFF${TYPESCRIPT.replaceAll("\n", "\r\n")}`,
	"common/prize.ts": "export const PRIZE = 7;",
	"throws.luau": `--!strict\nprint("before")\ntask.wait(1)\nerror("boom")`,
	"syntax.luau": "local coins =\n)",
	"mistyped.ts": `const coins: number = "many";`,
	"notes.txt": "",
	"EMPTY.LUAU": "",
});
const start = (...args: string[]) => runTool("start", args, { INIT_CWD: directory });

describe("npm start", () => {
	it("shows plain code losing and doubling coins, and profiles keeping each once", () => {
		const { status, output } = start();
		assert.equal(status, 0, output);
		assert.match(output, /^Plain: save on leaving .* 0 +[1-9]\d*$/m);
		assert.match(output, /^Plain: update for each coin .* [1-9]\d* +\d+$/m);
		assert.match(output, /^SafeDataStore profiles +[1-9]\d+ +([1-9]\d\d) +\1 +0 +0$/m);
	});

	it("runs a Luau script on each server, with its own globals, the same way each time", () => {
		const flags = ["--servers", "3", "--players", "1", "--seed", "9", "--fault-rate", "0.5"];
		const { status, output } = start("game.luau", ...flags);
		assert.equal(status, 0, output);
		assert.match(output, /3 servers with 1 player each for 120 s, 50% of writes failing, seed 9/);
		assert.match(output, /server 3 {2}Player3 has 7 on visit 1$/m);
		assert.deepEqual(output.match(/^Coins +\d+ +7$/gm)?.length, 3);
		assert.equal(start("saved on Windows.lua", ...flags).output, output);
	});

	it("runs a TypeScript script with its imports", () => {
		const { status, output } = start("server/game.ts", "--fault-rate", "0");
		assert.equal(status, 0, output);
		assert.match(output, /^Coins +pot +14$/m);
		assert.match(output, /0 faults injected/);
	});

	it("runs an empty script", () => {
		const { status, output } = start("EMPTY.LUAU");
		assert.equal(status, 0, output);
		assert.match(output, /Nothing was stored/);
	});

	const refusals: [args: string[], message: RegExp][] = [
		[["--servers", "0"], /--servers <n>' argument '0' is invalid. It takes a whole number from 1 to 200/],
		[["--players", "1.5"], /It takes a whole number/],
		[["--seed", ""], /It takes a whole number/],
		[["--fault-rate", "20%"], /It takes a number from 0 to 1/],
		[["--sever", "2"], /unknown option '--sever'/],
		[["game.luau", "prize.luau"], /too many arguments/],
		[["missing.luau"], /There is no file .*missing.luau/],
		[["server"], /There is no file/],
		[["notes.txt"], /notes.txt is not a .luau, .lua or .ts file/],
		[["syntax.luau"], /The script failed: syntax.luau:2: Expected/],
		[["mistyped.ts"], /mistyped.*ts:1:7 - error TS2322/],
		[["throws.luau"], /before[^]*The script failed: throws.luau:4: boom\n +> error\("boom"\)/],
	];
	for (const [args, message] of refusals) {
		it(`explains why it fails on ${args.join(" ")}`, () => {
			const { status, output } = start(...args);
			assert.equal(status, 1);
			assert.match(output, message);
			assert.doesNotMatch(output, /^\s+at /m);
		});
	}
});

describe("npm test", () => {
	it("exits with 0 after passing, and with 1 after failing", () => {
		assert.deepEqual(runTool("test", ["host", "globals", "repeats"]), {
			status: 0,
			output: "1 passed, 0 failed\n",
		});
		assert.equal(runTool("test", ["no spec has this name"]).status, 1);
	});
});
