// The script that `npm run test:roblox` sends, run on simulated servers: its specs must be able to pass and to fail.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { JOURNAL_STORE } from "../../src/shared/journalFormat";
import { buildSpecs } from "../build/compile";
import type { Engine } from "../roblox/engine";
import { runOnSimulator, withLiveSpecsOnly, type SimulatedRun, type Simulation } from "./simulatedEngine";
import { verdictOn } from "./verdict";

const SCRATCH = "SafeDataStoreScratch_";
const place = withLiveSpecsOnly(buildSpecs());

async function simulate(simulation: Simulation, filter = "", traits: Partial<Engine> = {}) {
	const runs: SimulatedRun[] = [];
	const run = async (script: string) => {
		runs.push(await runOnSimulator(place, script, simulation));
		return { output: runs.at(-1)!.logs };
	};
	const verdict = await verdictOn({ isLive: true, accessAdvice: "Turn it on.", run, ...traits }, filter);
	const begun = runs.flatMap(({ logs }) => logs.flatMap((line) => /running: (.*)/.exec(line)?.[1] ?? []));
	return { ...verdict, runs, begun };
}

function failuresIn(output: string): string[] {
	return Array.from(output.matchAll(/^FAILED (.*)/gm), ([, name]) => name!);
}

function answerTo(question: string, output: string): string {
	const row = output.split("\n").find((line) => line.startsWith("| ") && line.includes(question));
	return row?.split(" | ")[1] ?? assert.fail(`no row asks "${question}" in:\n${output}`);
}

function assertLeftNothing(runs: readonly SimulatedRun[]): void {
	for (const { stores, leftovers } of runs) {
		assert.deepEqual(leftovers, []);
		for (const store of stores) assert(store.startsWith(SCRATCH) || store === JOURNAL_STORE, store);
	}
}

describe("the live specs, on the simulator", () => {
	it("pass on a server, with none skipped, and leave no data behind", async () => {
		const { passed, output, runs, begun } = await simulate({});
		assert(passed, output);
		const specs = begun.filter((name) => !name.startsWith("live probes"));
		assert.match(output, new RegExp(`\n${specs.length} passed, 0 failed, 0 skipped$`));
		assert(runs[0]!.stores.includes(JOURNAL_STORE));
		assertLeftNothing(runs);
	});

	it("pass in a slow edit mode, and name the one that needs a running script", async () => {
		const { passed, output, runs } = await simulate({
			editMode: true,
			settings: { latency: 0.6, deferredSignals: true, listingLag: 20, emptyPageRate: 0.2 },
		});
		assert(passed, output);
		assert.match(output, /^SKIPPED .* whose script is destroyed$[^]*0 failed, 1 skipped$/m);
		assert.match(answerTo("parked coroutine", output), /^Not settled: scripts do not start/);
		assertLeftNothing(runs);
	});

	it("each run once when time is limited, in parts that overrun it by under two minutes", async () => {
		const simulation = { settings: { latency: 0.6 } };
		const whole = await simulate(simulation);
		const split = await simulate(simulation, "", { secondsPerPart: 60 });
		assert(split.passed && split.runs.length > 2, split.output);
		assert.deepEqual(split.begun, whole.begun);
		assert.equal(split.output.split("\n").at(-1), whole.output.split("\n").at(-1));
		for (const { seconds } of split.runs) assert(seconds < 60 + 120, `a part took ${seconds} s`);
		assertLeftNothing(split.runs);
	});

	it("of the library all fail on an engine that loses writes, and still clean up", async () => {
		const { passed, output, begun, runs } = await simulate({ forgets: SCRATCH }, "live library");
		assert(!passed && begun.length > 0);
		assert.deepEqual(failuresIn(output), begun);
		assertLeftNothing(runs);
	});

	it("that rest on the journal fail, and no others, on an engine that loses journals", async () => {
		const { output } = await simulate({ forgets: JOURNAL_STORE }, "live library");
		const topics = failuresIn(output).map((name) => /trade|takes over|cancelled|destroyed/.exec(name)?.[0]);
		assert.deepEqual(topics, ["trade", "takes over", "cancelled", "destroyed"]);
	});

	it("pass for a destroyed script only if some thread of a module can outlive it", async () => {
		for (const [ownerPassesThrough, expected] of Object.entries({ coroutine: true, event: true, neither: false })) {
			const { passed, output } = await simulate({ settings: { ownerPassesThrough } }, "script is destroyed");
			assert.equal(passed, expected, output);
			assert.equal(failuresIn(output).length, expected ? 0 : 1);
		}
	});

	it("of the contract fail on an engine that differs from it", async () => {
		const { output } = await simulate({ forgets: SCRATCH }, "live contract gives back");
		assert.match(output, /^FAILED live contract gives back ordinary values[^]*\n0 passed, 2 failed/m);
	});

	for (const studio of ["noApiAccess", "unpublished"]) {
		it(`fail, and do not move to memory, in Studio with ${studio}`, async () => {
			const { passed, output, begun } = await simulate({ studio });
			assert.deepEqual({ passed, begun }, { passed: false, begun: [] });
			assert.match(output, /cannot be reached: .*(Studio access|publish this place).*\nTurn it on\.$/);
		});
	}

	it("are left out, with the probes, when no experience is given", async () => {
		const { output, runs, begun } = await simulate({}, "", { isLive: false });
		assert.deepEqual([begun, runs[0]!.stores], [[], []]);
		assert.match(output, /they need --universe and --place/);
	});
});

describe("the probes, on the simulator", () => {
	const worlds: [settings: object, answers: Record<string, RegExp>][] = [
		[
			{ ownerPassesThrough: "coroutine" },
			{
				"trim the starting budget": /^Yes/,
				"minutes of budget": /^3: /,
				"cancelled update": /^Yes/,
				"parked coroutine": /^Yes/,
				BindableEvent: /^No /,
				"resume a coroutine": /^Yes/,
				"read a budget": /^Yes/,
				"trailing nils": /^Yes/,
				"timed out": /^Not settled: .* took 0\.\d\d s/,
				BindToClose: /^Not settled: it needs a shutdown/,
			},
		],
		[
			{ ownerPassesThrough: "event", clampBudgets: false, chargeCancels: false },
			{
				"trim the starting budget": /^Not seen/,
				"minutes of budget": /^Between 2 and 4/,
				"cancelled update": /^No:/,
				"parked coroutine": /^No /,
				BindableEvent: /^Yes/,
			},
		],
		[{ budgetCeiling: 100 }, { "trim the starting budget": /^Not seen/, "minutes of budget": /^At least 3\d/ }],
	];
	for (const [settings, answers] of worlds) {
		it(`find out what a world of ${JSON.stringify(settings)} does`, async () => {
			const { passed, output, runs } = await simulate({ settings }, "live probes");
			assert(passed, output);
			for (const [question, answer] of Object.entries(answers)) assert.match(answerTo(question, output), answer);
			assert.doesNotMatch(output, /probe failed/);
			assertLeftNothing(runs);
		});
	}

	it("give no answer when their own requests fail", async () => {
		const settings = { faults: { writes: { failBefore: 1 } } };
		const { output } = await simulate({ settings }, "live probes May");
		for (const question of ["resume a coroutine", "read a budget", "trailing nils"]) {
			assert.match(answerTo(question, output), /^Not settled: the probe failed with /);
		}
	});
});
