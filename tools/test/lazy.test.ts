import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { buildModel } from "../build/compile";
import { luauGame } from "../play/luauPlace";
import { playCleanly, printed } from "./playCleanly";

const whole = buildModel();
const model = whole.filter(({ path }) => !path.join("/").includes("profiles/import"));

async function playWith(options: string): Promise<string[][]> {
	const source = `
		local SafeDataStore = require(script.Parent.SafeDataStore)
		local opened, profiles = pcall(SafeDataStore.getProfiles, "Players", { template = { coins = 0 }, ${options} })
		if opened then
			local profile = profiles:load(1).value
			print("outcome", profile:save().ok and profile:release().ok and profiles:view(1).ok and profiles:erase(1).ok)
		end`;
	const game = luauGame(model, [{ path: ["Main"], className: "Script", file: "main.luau", source }]);
	return printed(await playCleanly(model, game, { servers: 1, players: 0, faultRate: 0 }), /outcome\s(\w+)/);
}

describe("a model without the code for importFrom", () => {
	it("serves a game that has no importFrom, and no other", async () => {
		assert.deepEqual(await playWith(""), [["true"]]);
		assert.deepEqual(await playWith(`importFrom = { library = "Lapis", store = "Old" }`), []);
	});
});
