// `npm run test:roblox -- --cloud`, against the stand-in for Open Cloud that each test starts on loopback.
/// <reference lib="esnext.string" />
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { describe, it, type TestContext } from "node:test";
import type { TaskEnding } from "../../cloud/src/standIn/places";
import { refusal } from "../../cloud/src/standIn/protocol";
import { API_KEY, startServer, virtualClock } from "../../cloud/test/support/library";
import { readRobloxFile } from "../build/rojo";
import { cloudEngine, openPlace } from "../roblox/cloud";
import { scratchDirectory } from "../scratch";
import { startTool } from "./runTool";
import { runOnSimulator } from "./simulatedEngine";
import { verdictOn } from "./verdict";

const IDS = { universe: 12, place: 34 };
const FLAGS = ["--cloud", "--universe", "12", "--place", "34"];
/** Not valid UTF-8, as a place file is not. */
const FILE = Buffer.from([0x3c, 0x00, 0xff, 0xfe]);

const summary = (totals: string) => `SafeDataStore summary: ${totals}`;
const PASSED: TaskEnding = { state: "COMPLETE", logs: [summary("7 passed, 0 failed, 0 skipped")] };

/** The stand-in's tasks end as `endings` say, one each. */
async function setUp(context: TestContext, ...endings: TaskEnding[]) {
	const server = await startServer(context);
	const { places } = server.universe;
	const [versions, scripts]: [Buffer[], string[]] = [[], []];
	places.versions.set("12/34", versions);
	places.execute = (script) => endings[scripts.push(script) - 1]!;
	const env = { ROBLOX_API_KEY: API_KEY, ROBLOX_BASE_URL: server.standIn.url };
	const clock = virtualClock();
	const notes: string[] = [];
	const run = async (ids = IDS) => {
		const place = openPlace(ids, env, clock, (line) => notes.push(line));
		return verdictOn(await cloudEngine(place, ids, FILE));
	};
	return { ...server, places, versions, scripts, env, clock, notes, run };
}

describe("a run through Open Cloud", () => {
	it("publishes the file as it is, and runs in that very version", async (context) => {
		const { run, versions, calls } = await setUp(context, PASSED);
		versions.push(Buffer.from("older"));
		assert.equal((await run()).passed, true);
		assert.deepEqual(versions[1], FILE);
		assert.equal(calls[0]!.query.get("versionType"), "Published");
		assert.equal(calls[1]!.path, "places/34/versions/2/luau-execution-session-tasks");
	});

	it("reads every page of a log", async (context) => {
		const lines = Array.from({ length: 250 }, (_, index) => `line ${index}`);
		const { run } = await setUp(context, { ...PASSED, logs: [...lines, ...PASSED.logs!] });
		assert.deepEqual((await run()).output.split("\n").slice(1, -1), lines);
	});

	it("takes the summary from the result when the log lacks it", async (context) => {
		const { run } = await setUp(context, { state: "COMPLETE", results: PASSED.logs });
		assert.match((await run()).output, /\n7 passed, 0 failed/);
	});

	it("goes on where a part stopped, at no more than five tasks a minute, and adds the parts up", async (context) => {
		const parts = [2, 3, 4, 5, 6].map((next) => ({
			...PASSED,
			logs: [summary(`1 passed, ${next === 3 ? 1 : 0} failed, 0 skipped, next ${next}`)],
		}));
		const { run, scripts, clock } = await setUp(context, ...parts, PASSED);
		const { passed, output } = await run();
		assert.equal(passed, false);
		assert.match(output, /\n12 passed, 1 failed, 0 skipped$/);
		assert.equal(scripts.map((script) => /\["first"\]=(\d+)/.exec(script)?.[1]).join(), "1,2,3,4,5,6");
		assert.match(scripts[0]!, /\["seconds"\]=120/);
		assert(clock.now() > 60_000);
	});

	it("waits as long as a 429 asks, and bears a lost reply and a server error", async (context) => {
		const { run, next, clock, notes } = await setUp(context, PASSED);
		const throttle = { ...refusal(429, "Too many tasks."), headers: { "retry-after": "40" } };
		next("POST", "loseReply", undefined, throttle);
		next("GET", throttle, { status: 503 });
		assert.equal((await run()).passed, true);
		assert(clock.now() > 80_000);
		assert.equal(notes.filter((note) => note === "Open Cloud: throttled. Trying again in 40 s.").length, 2);
	});

	const logs = ["SafeDataStore probe: Why? | Because", "SafeDataStore running: a slow spec"];
	const failed = (code: string): TaskEnding => ({ state: "FAILED", logs, error: { code, message: "boom" } });
	const endings: [name: string, ending: TaskEnding, message: RegExp][] = [
		["runs out of time", failed("DEADLINE_EXCEEDED"), /\| Why\? \| Because[^]*"a slow spec".*\n.*limit of 300 s/],
		["throws", failed("SCRIPT_ERROR"), /ended with SCRIPT_ERROR: boom/],
		["fails after its summary", { ...failed("INTERNAL_ERROR"), logs: PASSED.logs }, /INTERNAL_ERROR/],
		["fails with no reason", { state: "FAILED" }, /ended with FAILED\./],
		["is cancelled", { state: "CANCELLED" }, /ended with CANCELLED\./],
		["completes with no summary", { state: "COMPLETE", logs }, /no summary/],
	];
	for (const [name, ending, message] of endings) {
		it(`fails when the task ${name}`, async (context) => {
			const { passed, output } = await (await setUp(context, ending)).run();
			assert.equal(passed, false);
			assert.match(output, message);
		});
	}

	it("gives up on a task that never ends, and asks no more than 45 times a minute", async (context) => {
		const { run, places, sent, clock } = await setUp(context);
		places.execute = () => new Promise(() => {});
		const { passed, output } = await run();
		assert.equal(passed, false);
		assert.match(output, /still PROCESSING after 15 minutes/);
		assert(sent("GET").length <= (45 * clock.now()) / 60_000);
	});

	it("gives up when the 429s do not end", async (context) => {
		const { run, next } = await setUp(context);
		next("POST", undefined, ...Array(8).fill(refusal(429, "Too many tasks.")));
		assert.match((await run()).output, /Could not run a task in version 1: .*429.*Too many tasks/);
	});

	it("names the permissions when the key may publish but not run", async (context) => {
		const { run, next } = await setUp(context);
		next("POST", undefined, { status: 403, body: { message: `${API_KEY} may not` } });
		const { output } = await run();
		assert.match(output, /403 \(\[API key\] may not\)[^]*luau-execution-session:write/);
	});

	it("publishes nothing to a place of another universe", async (context) => {
		const { run, versions } = await setUp(context);
		await assert.rejects(
			run({ ...IDS, universe: 99 }),
			/Could not publish.*404[^]*Place 34 must belong to universe 99/,
		);
		assert.deepEqual(versions, []);
	});
});

describe("npm run test:roblox -- --cloud", () => {
	it("says what it will publish over, and runs the live specs and probes in the place that it uploads", async (context) => {
		const { places, env } = await setUp(context);
		places.execute = async (script, bytes) => {
			const file = path.join(scratchDirectory(), "uploaded.rbxl");
			writeFileSync(file, bytes);
			const { logs, result } = await runOnSimulator(readRobloxFile(file), script);
			return { state: "COMPLETE", logs, results: [result] };
		};
		const { status, output } = await startTool("testRoblox", [...FLAGS, "live"], env);
		assert.equal(status, 0, output);
		assert.match(output, /^This PUBLISHES the test place OVER place 34 of universe 12/);
		assert.match(
			output,
			/^\| May a transform read a budget\? \| Yes \|$[^]*\n\d\d+ passed, 0 failed, \d+ skipped\n$/m,
		);
	});

	const mistakes: [name: string, args: string[], env: NodeJS.ProcessEnv, message: RegExp][] = [
		["no IDs", ["--cloud"], { ROBLOX_UNIVERSE_ID: "12" }, /must be told which/],
		["an ID that is no number", [...FLAGS, "--place", "3x"], {}, /'3x' is invalid. It takes a whole number/],
		["no key", FLAGS, { ROBLOX_API_KEY: "" }, /Set ROBLOX_API_KEY/],
		["a key with a space in it", FLAGS, { ROBLOX_API_KEY: "a b" }, /Check ROBLOX_API_KEY.*no spaces/],
	];
	for (const [name, args, changed, message] of mistakes) {
		it(`sends nothing when given ${name}`, async (context) => {
			const { env, calls } = await setUp(context);
			const { status, output } = await startTool("testRoblox", args, { ...env, ...changed });
			assert.deepEqual({ status, calls }, { status: 1, calls: [] });
			assert.match(output, message);
		});
	}
});
