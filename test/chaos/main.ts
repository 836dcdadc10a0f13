import { encodeJson } from "../../src/testing";
import { checkServers } from "./checkServers";
import { drawClimate } from "./climate";
import { Findings, Summary } from "./findings";
import { runProfiles } from "./profiles/run";
import { runRollout } from "./rollout/run";
import { Stage } from "./stage";
import { runStores } from "./stores/run";
import { runTotals } from "./totals/run";
import { Trace } from "./trace";

const PLAYS = { profiles: runProfiles, totals: runTotals, rollout: runRollout, stores: runStores };

/** Rollouts get few seeds, as the old libraries work on every frame. */
function playOf(seed: number): keyof typeof PLAYS {
	if (seed % 3 === 0) return "profiles";
	if (seed % 9 === 1) return "totals";
	return seed % 18 === 4 ? "rollout" : "stores";
}

export interface Input {
	readonly seeds: readonly number[];
	/** Prints every call, answer, commit and misfortune. */
	readonly trace?: boolean;
	/** Stops after the first seed that breaks this rule. */
	readonly stopAt?: string;
	/** Skips the seeds that play anything else. */
	readonly only?: string;
}

function runSeed(summary: Summary, seed: number, trace: Trace | undefined): void {
	const stage = new Stage(drawClimate(seed, playOf(seed) === "rollout"), trace);
	const findings = new Findings(summary, seed, (line) => trace?.add(math.huge, line));
	trace?.add(0, `seed ${seed}: ${encodeJson(stage.climate)}`);
	findings.count("seeds");
	PLAYS[playOf(seed)](stage, findings);
	checkServers(stage, findings);
	for (const line of trace?.lines() ?? []) print(line);
}

/** The entry that `npm run chaos` calls. */
export function main({ seeds, trace, stopAt, only }: Input): Summary {
	const summary: Summary = { counts: {}, exceptions: {}, violations: [] };
	for (const seed of seeds) {
		if (only !== undefined && playOf(seed) !== only) continue;
		runSeed(summary, seed, trace ? new Trace() : undefined);
		if (summary.violations.some(({ rule }) => rule === stopAt)) break;
	}
	return summary;
}
