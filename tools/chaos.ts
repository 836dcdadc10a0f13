import { availableParallelism } from "node:os";
import { Option, program } from "commander";
import { buildSpecs } from "./build/compile";
import type { Tree } from "./build/tree";
import { findExcesses, formatSummary } from "./chaos/report";
import { addTo, onEveryCore, runSeeds, seedsFrom, type Summary } from "./chaos/runSeeds";
import { runCommand } from "./command";
import { numberFlag } from "./flags";
import { VMS, type Vm } from "./vm/run";

interface Flags {
	readonly seeds: number;
	readonly from: number;
	readonly calls?: number;
	readonly replay?: number;
	readonly key?: string;
	readonly only?: string;
	readonly vm: Vm;
}

/** Seeds for one process: enough to pay for starting it. */
const MAX_BATCH = 150;
const BATCH_SECONDS = 1200;
const positive = numberFlag("whole number", 1, 1e12);

program
	.name("npm run chaos --")
	.description("Plays seeded runs of many simulated servers, and checks the promises against the commit log.")
	.option("--seeds <count>", "how many seeds to play", positive, 300)
	.option("--from <seed>", "the first seed", positive, 1)
	.addOption(
		new Option("--calls <count>", "play seeds until this many calls are made")
			.argParser(positive)
			.conflicts("seeds"),
	)
	.addOption(
		new Option("--replay <seed>", "play one seed, and print its trace")
			.argParser(positive)
			.conflicts(["seeds", "from", "calls"]),
	)
	.addOption(
		new Option("--only <play>", "skip the seeds that play anything else")
			.choices(["stores", "profiles", "totals", "rollout"])
			.conflicts("replay"),
	)
	.option("--key <name>", "with --replay, leave out other keys than this one, such as Journals/key3")
	.addOption(new Option("--vm <name>", "the Luau VM").choices(VMS).default("embedded"))
	.parse();

function replay(tree: Tree, seed: number, { key, vm }: Flags): Promise<Summary> {
	const print = (line: string) => {
		const subject = / ([A-Z]\w+\/\w+)/.exec(line)?.[1];
		if (key === undefined || (subject ?? key) === key) console.log(line);
	};
	return runSeeds(tree, { seeds: [seed], trace: true }, { vm, print });
}

async function sweep(tree: Tree, { seeds, from, calls, only, vm }: Flags): Promise<Summary> {
	const total: Summary = { counts: {}, exceptions: {}, violations: [] };
	const end = calls === undefined ? from + seeds : Infinity;
	const batch = Math.min(MAX_BATCH, Math.ceil((end - from) / availableParallelism()));
	let first = from;
	await onEveryCore(() => {
		if (first >= end || (total.counts.calls ?? 0) >= (calls ?? Infinity)) return undefined;
		const input = { seeds: seedsFrom(first, Math.min(batch, end - first)), only };
		first += batch;
		return runSeeds(tree, input, { vm, timeout: BATCH_SECONDS }).then((part) => addTo(total, part));
	});
	return total;
}

runCommand(async () => {
	const flags = program.opts<Flags>();
	if (flags.key !== undefined && flags.replay === undefined) program.error("error: --key needs --replay");
	const tree = buildSpecs();
	const summary = await (flags.replay === undefined ? sweep(tree, flags) : replay(tree, flags.replay, flags));
	console.log(formatSummary(summary));
	return summary.violations.length === 0 && findExcesses(summary).length === 0;
});
