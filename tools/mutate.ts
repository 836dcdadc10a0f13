import { Option, program } from "commander";
import { MUTANTS, type Mutant } from "./chaos/mutants";
import { plant } from "./chaos/plant";
import { onEveryCore, runSeeds, seedsFrom } from "./chaos/runSeeds";
import { Failure, runCommand } from "./command";
import { numberFlag } from "./flags";
import { VMS, type Vm } from "./vm/run";

const TIMEOUT_SECONDS = 600;

/** Only some seeds play profiles, and fewer a rollout: see test/chaos/main.ts. */
function nthSeedFor(module: string, count: number): number {
	if (module.startsWith("src/profiles/import")) return 18 * count - 14;
	return module.startsWith("src/profiles") ? 3 * count : count;
}

program
	.name("npm run chaos:mutants --")
	.description("Breaks the module on purpose, one way at a time, and checks that the chaos checker notices.")
	.argument("[filter...]", "try only the mutants whose name or module contains this text")
	.option("--seeds <count>", "how many seeds a mutant may last", numberFlag("whole number", 1, 1e5), 1000)
	.addOption(new Option("--vm <name>", "the Luau VM").choices(VMS).default("embedded"))
	.parse();

runCommand(async () => {
	const { seeds, vm } = program.opts<{ seeds: number; vm: Vm }>();
	const filter = program.args.join(" ");
	const chosen = MUTANTS.filter(({ name, module }) => name.includes(filter) || module.includes(filter));
	if (chosen.length === 0) throw new Failure(`No mutant's name or module contains "${filter}".`);
	const treeWith = plant(chosen);
	const waiting = [...chosen];

	let caught = 0;
	const hunt = async (mutant: Mutant) => {
		const { name, rule, module } = mutant;
		const drawn = seedsFrom(1, seeds).map((count) => nthSeedFor(module, count));
		const { violations } = await runSeeds(
			treeWith(mutant),
			{ seeds: drawn, stopAt: rule },
			{ vm, timeout: TIMEOUT_SECONDS },
		);
		const found = violations.find((violation) => violation.rule === rule);
		if (found === undefined) return console.log(`SURVIVED  ${name}: ${rule} held for ${seeds} seeds`);
		// A seed that fails with no mutant in it proves nothing about this one.
		const control = await runSeeds(treeWith(undefined), { seeds: [found.seed] }, { vm });
		if (control.violations.length > 0) throw new Failure(`Seed ${found.seed} fails on the unchanged module.`);
		caught += 1;
		console.log(`caught    ${name}\n          seed ${found.seed}, ${rule}: ${found.message}`);
	};
	await onEveryCore(() => {
		const mutant = waiting.shift();
		return mutant && hunt(mutant);
	});
	console.log(`\n${caught} of ${chosen.length} mutants were caught.`);
	return caught === chosen.length;
});
