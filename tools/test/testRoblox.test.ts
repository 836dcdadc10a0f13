// Studio is not at hand, so a shell script stands in for run-in-roblox.
import assert from "node:assert/strict";
import { chmodSync, symlinkSync } from "node:fs";
import path from "node:path";
import { describe, it, type TestContext } from "node:test";
import { runProgram } from "../programs";
import { studioEngine } from "../roblox/studio";
import { scratchDirectory, writeFiles } from "../scratch";
import { runTool } from "./runTool";
import { verdictOn } from "./verdict";

const CAT = runProgram("which", ["cat"]).trim();
const RED_LINE = String.raw`printf '\033[31mDataStoreService: KeyNameLimit\033[0m\r\n'`;

const summary = (totals: string) => `echo "SafeDataStore summary: ${totals}"`;

function directoryWith(runInRoblox: string): string {
	const bin = writeFiles(scratchDirectory(), { "run-in-roblox": `#!/bin/sh\n${runInRoblox}` });
	chmodSync(path.join(bin, "run-in-roblox"), 0o755);
	return bin;
}

function verdictWith(context: TestContext, bin: string) {
	const { PATH } = process.env;
	context.after(() => (process.env.PATH = PATH));
	process.env.PATH = bin;
	return verdictOn(studioEngine("specs.rbxl", { universe: 1, place: 2 }));
}

describe("a run in Studio", () => {
	it("passes by its summary, though a red line makes run-in-roblox exit with 1", async (context) => {
		const bin = directoryWith(`${RED_LINE}\n${summary("7 passed, 0 failed, 1 skipped")}\nexit 1`);
		assert.deepEqual(await verdictWith(context, bin), {
			passed: true,
			output: "Running the specs...\nDataStoreService: KeyNameLimit\n7 passed, 0 failed, 1 skipped",
		});
	});

	const failures: [name: string, runInRoblox: string, message: RegExp][] = [
		["a spec fails, whatever the exit code", summary("7 passed, 1 failed, 0 skipped"), /1 failed/],
		["no spec ran", summary("0 passed, 0 failed, 3 skipped"), /No spec ran/],
		["there is no summary", `echo "SafeDataStore running: a spec"`, /did not finish.*"a spec"[^]*no summary/],
		["only a spec has printed totals", `echo "7 passed, 0 failed, 0 skipped"`, /did not finish/],
		["Studio is missing", `echo "no Studio here" >&2\nexit 2`, /no Studio here[^]*exit 2.*must be installed/],
		["run-in-roblox fails after the summary", `${summary("7 passed, 0 failed, 0 skipped")}\nexit 2`, /exit 2/],
		["API access is off", `echo "SafeDataStore no access: code 7"`, /code 7\n.*turn on Studio access/],
	];
	for (const [name, runInRoblox, message] of failures) {
		it(`fails when ${name}`, async (context) => {
			const { passed, output } = await verdictWith(context, directoryWith(runInRoblox));
			assert.equal(passed, false);
			assert.match(output, message);
		});
	}

	it("fails when run-in-roblox is missing", async (context) => {
		await assert.rejects(verdictWith(context, scratchDirectory()), /run-in-roblox is not on the PATH[^]*--cloud/);
	});

	it("keeps a probe's answer in its cell", async (context) => {
		const bin = directoryWith(
			`echo "SafeDataStore probe: Why? | a | b"\n${summary("1 passed, 0 failed, 0 skipped")}`,
		);
		assert.match((await verdictWith(context, bin)).output, /^\| Why\? \| a \\\| b \|$/m);
	});
});

describe("npm run test:roblox", () => {
	it("gives Studio the built place, the IDs and the filter, and exits with the verdict", () => {
		const bin = directoryWith(`test -s "$2" && ${CAT} "$4"\n${summary("7 passed, 1 failed, 0 skipped")}`);
		symlinkSync(runProgram("which", ["rojo"]).trim(), path.join(bin, "rojo"));
		const args = ["--universe", "12", "--place", "34", "a", "trade"];
		const { status, output } = runTool("testRoblox", args, { PATH: bin });
		assert.match(output, /SetUniverseId\(12\)\ngame:SetPlaceId\(34\)\n.*\["live"\]=true.*"a trade"/);
		assert.equal(status, 1);
	});

	it("wants both IDs or neither", () => {
		const { status, output } = runTool("testRoblox", ["--place", "2"]);
		assert.equal(status, 1);
		assert.match(output, /give both/);
	});
});
