import { spawnSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { Option, program } from "commander";
import pLimit from "p-limit";
import { STORE_CPU_SECTIONS } from "./bench/cpu";
import { fleet } from "./bench/fleet";
import { journal } from "./bench/journal";
import { toMarkdown } from "./bench/markdown";
import { features, methods } from "./bench/methods";
import { formatMarkdown, writePage } from "./bench/page";
import { PROFILE_CPU_SECTIONS } from "./bench/profileCpu";
import { profiles } from "./bench/profiles";
import type { Measure, Report } from "./bench/section";
import { sharedKey, workloads } from "./bench/workloads";
import { buildModel, buildSpecs } from "./build/compile";
import { mount } from "./build/tree";
import { Failure, runCommand } from "./command";
import { numberFlag } from "./flags";
import { VMS, type Vm } from "./vm/run";
import { runEntry } from "./vm/runEntry";

const SIMULATED = [journal, profiles, workloads, sharedKey, fleet];
const SECTIONS = [...SIMULATED, features, ...PROFILE_CPU_SECTIONS, methods, ...STORE_CPU_SECTIONS];
const NAMES = SECTIONS.map(({ name }) => name).join(", ");
const PUBLISHED_SEED = 1;
const TIMEOUT_SECONDS = 1800;
/** Where `bench/cpu/gameScript.luau` requires the model from. */
const MODEL_PATH = "ReplicatedStorage/SafeDataStore";

const VM_NOTES: Record<Vm, string> = {
	lune: "Lune, which is native Luau. Modules marked `--!native` are compiled to machine code, as on a Roblox server",
	embedded:
		"the embedded VM, an interpreter in WebAssembly. It is several times slower than Lune, which the targets are for",
};
const TIMING_NOTE =
	"Simulated tables run in virtual time, at 0.15 s a round trip, and do not depend on the machine. " +
	"For CPU times, samples that are compared take turns in one process, and each figure is the best of several. " +
	"They depend on the machine and its load, so read the ratios first.";

program
	.name("npm run bench --")
	.description(
		"Runs the benchmarks. On Lune, with no filter and no option, it also rewrites the figures in the docs.",
	)
	.argument("[filter]", `run only the tables whose name contains this text: ${NAMES}`, "")
	.addOption(new Option("--vm <name>", "the Luau VM (default: lune if it is on the PATH)").choices(VMS))
	.option("--seed <number>", "another seed for the simulated tables", numberFlag("whole number", 1, 1e6))
	.parse();

runCommand(async () => {
	const [filter] = program.processedArgs as [string];
	const { vm: chosenVm, seed } = program.opts<{ vm?: Vm; seed?: number }>();
	const sections = SECTIONS.filter(({ name }) => name.includes(filter));
	if (sections.length === 0) throw new Failure(`No table matches "${filter}". There are ${NAMES}.`);

	const lune = spawnSync("lune", ["--version"], { encoding: "utf8" });
	const vm = chosenVm ?? (lune.status === 0 ? "lune" : "embedded");
	const tree = [...buildSpecs(), ...(sections.includes(features) ? mount(buildModel(), MODEL_PATH) : [])];
	const whenCoreIsFree = pLimit(availableParallelism());
	const measure: Measure = (entry, input) =>
		whenCoreIsFree(() => runEntry(tree, `bench/${entry}`, input, { vm, timeout: TIMEOUT_SECONDS }));

	console.log(`Running on ${VM_NOTES[vm]}. ${TIMING_NOTE}\n`);
	const reports: Report[] = [];
	for (const { run, ...section } of sections) {
		const report = { ...section, ...(await run({ measure, seed: seed ?? PUBLISHED_SEED })) };
		reports.push(report);
		console.log(await formatMarkdown(toMarkdown(report)));
	}
	if (vm === "lune" && filter === "" && chosenVm === undefined && seed === undefined) {
		await writePage(reports, lune.stdout.trim());
		console.log("Rewrote docs/benchmarks.md and its chart.");
	}
	return true;
});
