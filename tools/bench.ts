import { spawnSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { Option, program } from "commander";
import pLimit from "p-limit";
import { CPU_SECTIONS } from "./bench/cpu";
import { fleet } from "./bench/fleet";
import { journal } from "./bench/journal";
import { countTargets, formatMarkdown, writePage } from "./bench/page";
import { PROFILE_CPU_SECTIONS } from "./bench/profileCpu";
import { profiles } from "./bench/profiles";
import { toMarkdown, type Measure, type Table } from "./bench/section";
import { sharedKey, workloads } from "./bench/workloads";
import { buildSpecs } from "./build/compile";
import { Failure, runCommand } from "./command";
import { numberFlag } from "./flags";
import { VMS, type Vm } from "./vm/run";
import { runEntry } from "./vm/runEntry";

const SECTIONS = [workloads, sharedKey, fleet, profiles, journal, ...CPU_SECTIONS, ...PROFILE_CPU_SECTIONS];
const NAMES = SECTIONS.map(({ name }) => name).join(", ");
const PUBLISHED_SEED = 1;
const TIMEOUT_SECONDS = 1800;

program
	.name("npm run bench --")
	.description("Runs the benchmarks. With no filter and no option, it also rewrites the figures in the docs.")
	.argument("[filter]", `run only the tables whose name contains this text: ${NAMES}`, "")
	.addOption(new Option("--vm <name>", "use only this Luau VM").choices(VMS))
	.option("--seed <number>", "another seed for the simulated tables", numberFlag("whole number", 1, 1e6))
	.parse();

runCommand(async () => {
	const [filter] = program.processedArgs as [string];
	const { vm: onlyVm, seed } = program.opts<{ vm?: Vm; seed?: number }>();
	const sections = SECTIONS.filter(({ name }) => name.includes(filter));
	if (sections.length === 0) throw new Failure(`No table matches "${filter}". There are ${NAMES}.`);

	const lune = spawnSync("lune", ["--version"], { encoding: "utf8" });
	const hasLune = lune.status === 0;
	const vms = onlyVm === undefined ? VMS.filter((vm) => vm !== "lune" || hasLune) : [onlyVm];
	const tree = buildSpecs();
	const whenCoreIsFree = pLimit(availableParallelism());
	const measure: Measure = (entry, input, vm = vms.at(-1)) =>
		whenCoreIsFree(() => runEntry(tree, `bench/${entry}`, input, { vm, timeout: TIMEOUT_SECONDS }));

	const tables = new Map<string, Table>();
	for (const { name, run } of sections) {
		const table = await run({ measure, vms, seed: seed ?? PUBLISHED_SEED });
		tables.set(name, table);
		console.log(await formatMarkdown(`## ${name}\n\n${toMarkdown(table)}`));
	}
	console.log(countTargets(tables.values()));
	if (filter === "" && onlyVm === undefined && seed === undefined) {
		await writePage(tables, [`Node.js ${process.versions.node}`, ...(hasLune ? [lune.stdout.trim()] : [])]);
		console.log("Rewrote docs/benchmarks.md and its chart.");
	}
	return true;
});
