import { encodeJson } from "../../src/testing";
import { checkServers } from "./checkServers";
import { drawClimate } from "./climate";
import { Findings, Summary } from "./findings";
import { runProfiles } from "./profiles/run";
import { Stage } from "./stage";
import { runStores } from "./stores/run";
import { runTotals } from "./totals/run";
import { Trace } from "./trace";

/** Every seed that divides by this plays profiles. */
const PROFILES_EVERY = 3;
/** Every seed that is one more than a multiple of this plays counters and leaderboards. The others play stores. */
const TOTALS_EVERY = 9;

export interface Input {
	readonly seeds: readonly number[];
	/** Prints every call, answer, commit and misfortune. */
	readonly trace?: boolean;
	/** Stops after the first seed that breaks this rule. */
	readonly stopAt?: string;
}

function runSeed(summary: Summary, seed: number, trace: Trace | undefined): void {
	const stage = new Stage(drawClimate(seed), trace);
	const findings = new Findings(summary, seed, (line) => trace?.add(math.huge, line));
	trace?.add(0, `seed ${seed}: ${encodeJson(stage.climate)}`);
	findings.count("seeds");
	if (seed % PROFILES_EVERY === 0) runProfiles(stage, findings);
	else if (seed % TOTALS_EVERY === 1) runTotals(stage, findings);
	else runStores(stage, findings);
	checkServers(stage, findings);
	for (const line of trace?.lines() ?? []) print(line);
}

/** The entry that `npm run chaos` calls. */
export function main({ seeds, trace, stopAt }: Input): Summary {
	const summary: Summary = { counts: {}, exceptions: {}, violations: [] };
	for (const seed of seeds) {
		runSeed(summary, seed, trace ? new Trace() : undefined);
		if (summary.violations.some(({ rule }) => rule === stopAt)) break;
	}
	return summary;
}
