import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { buildModel } from "../build/compile";
import { readText, type Item } from "../build/tree";
import { fromRoot } from "../paths";
import { coinsGame, compare, withPurse } from "../play/comparison";
import { luauGame } from "../play/luauPlace";
import { DEFAULT_SESSION, type Session } from "../play/play";
import { describeOutcome } from "../play/report";
import { VMS, type Vm } from "../vm/run";
import { playCleanly } from "./playCleanly";

const model = buildModel();

function item(className: string, path: string, source: string): Item {
	return { className, path: path.split("/"), file: `${path}.luau`, source };
}

/** What a server prints that runs `main`, and has `others` in its place. */
async function printedBy(main: string, others: Item[], vm?: Vm, session?: Partial<Session>): Promise<string> {
	const game = [...luauGame(model, [item("Script", "Main", main)]), ...others];
	const { log } = await playCleanly(
		model,
		game,
		{ servers: 1, players: 0, seconds: 20, faultRate: 0, ...session },
		vm,
	);
	return log.map(({ text }) => text).join();
}

const BUSY = item(
	"Script",
	"ServerStorage/Coin/Busy",
	`runs = (runs or 0) + 1
	print("started", tostring(runs))
	task.delay(2, print, "timer")
	workspace.Bell.Event:Connect(print)
	local frames = 0
	game:GetService("RunService").Heartbeat:Connect(function()
		frames += 1
		if frames == 150 then print("frames") end
	end)
	game:GetService("Players").PlayerRemoving:Connect(function() print("left") end)
	task.wait(3)
	print("woke")`,
);

function busyCoinThen(action: string): string {
	return `local bell = Instance.new("BindableEvent", workspace)
	bell.Name = "Bell"
	local coin = game.ServerStorage.Coin:Clone()
	coin.Parent = workspace
	task.wait(1)
	${action}
	task.wait(5)
	bell:Fire("bell")`;
}

for (const vm of VMS) {
	describe(`a Script on the ${vm} VM`, () => {
		const run = (action: string) => printedBy(busyCoinThen(action), [BUSY], vm, { players: 1 });

		it("runs once its clone is in the workspace, and not in storage", async () => {
			assert.equal(await run(""), "started 1,timer,frames,woke,bell,left");
		});

		for (const action of [
			"coin.Busy:Destroy()",
			"coin:Destroy()",
			"coin.Busy.Enabled = false",
			"coin.Parent = nil",
		]) {
			it(`loses its threads, timers and connections after ${action}`, async () => {
				assert.equal(await run(action), "started 1");
			});
		}

		it("starts afresh when it is enabled again", async () => {
			const printed = await run("coin.Busy.Disabled = true coin.Busy.Disabled = false");
			assert.equal(printed, "started 1,started 1,timer,frames,woke,bell,left");
		});
	});
}

describe("a module", () => {
	const slow = item("ModuleScript", "ServerStorage/Slow", `print("loading") task.wait(1) return {}`);

	it("keeps the threads that it made while loading, after its caller has gone", async () => {
		const ticker = item("ModuleScript", "ServerStorage/Ticker", `task.delay(1, print, "module") return {}`);
		const main = `require(game.ServerStorage.Ticker) task.delay(1, print, "script") script:Destroy() print("goes on")`;
		assert.equal(await printedBy(main, [ticker]), "goes on,module");
	});

	it("runs once when it yields and a second thread requires it", async () => {
		const main = `local first
			task.spawn(function() first = require(game.ServerStorage.Slow) end)
			print(require("@game/ServerStorage/Slow") == first)`;
		assert.equal(await printedBy(main, [slow]), "loading,true");
	});

	it("is an error when it requires itself, or is not there", async () => {
		const loop = item("ModuleScript", "ServerScriptService/Loop", `return require("./Loop")`);
		const printed = await printedBy(`print(pcall(require, "./Loop")) print(pcall(require, "./Lop"))`, [loop]);
		assert.match(printed, /required recursively: ServerScriptService.Loop,.*has no child named Lop$/);
	});
});

it("has the simulator both as a field of the model's root and as its child", async () => {
	const main = `local root = script.Parent.SafeDataStore
		print(require(root).testing == require(root.testing), type(require(root.testing).createWorld))`;
	assert.equal(await printedBy(main, []), "true function");
});

describe("the example game", () => {
	const session = { ...DEFAULT_SESSION, seconds: 60 };
	const purse = readText(fromRoot("examples/coins/purses/profiles.luau"));
	const edit = "players:get(player):edit(function(data)\n\t\ttable.insert(data.coins, coin)\n\tend)";
	const faults = {
		"leaves the change to a thread of the coin": [
			`task.defer(function() ${edit} end)`,
			/profiles +\d+ +(\d+) +0 +0 +\1$/m,
		],
		"adds each coin twice": [`${edit} ${edit}`, /profiles +\d+ +(\d+) +\d+ +\1 +0$/m],
	} as const;

	for (const [name, [replacement, row]] of Object.entries(faults)) {
		it(`is found out when it ${name}`, async () => {
			const game = withPurse(coinsGame(), "purse.luau", purse.replace(edit, replacement));
			const { report, isWhole } = await compare(model, game, session);
			assert.equal(isWhole, false);
			assert.match(report, row);
		});
	}

	it("is reported by its profiles' data, without the journals", async () => {
		const outcome = await playCleanly(model, coinsGame(), session);
		assert(outcome.keys.some(({ store }) => store === "SafeDataStoreJournals"));
		const report = describeOutcome(outcome);
		assert.equal(report.match(/^Coins +\d+ +profile \{"coins":\["/gm)?.length, 10);
		assert.doesNotMatch(report, /SafeDataStoreJournals|safeJournal/);
	});
});
