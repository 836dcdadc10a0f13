import { toLuau } from "../vm/toLuau";
import type { Engine } from "./engine";
import { formatProbes, readPart, type PartReport, type Totals } from "./report";

function scriptFor({ isLive, secondsPerPart }: Engine, filter: string, first: number): string {
	const options = toLuau({ live: isLive, seconds: secondsPerPart, filter, first });
	return `return require(game:GetService("ReplicatedStorage").Project.test.live.run)(${options})\n`;
}

/** Why a part cannot be trusted to have run all that it should, if it cannot. */
function whyUnfinished(engine: Engine, part: PartReport, problem: string | undefined): string | undefined {
	if (part.accessProblem) return `Data stores cannot be reached: ${part.accessProblem}\n${engine.accessAdvice}`;
	if (part.totals !== undefined && problem === undefined) return undefined;
	const where = part.totals === undefined && part.lastBegun ? ` The last to begin was "${part.lastBegun}".` : "";
	return `The specs did not finish.${where}\n${problem ?? "The engine printed no summary."}`;
}

/** Runs the probes and specs whose names contain `filter`, in as many parts as it takes, and says if all passed. */
export async function runOnEngine(engine: Engine, filter: string, print: (line: string) => void): Promise<boolean> {
	const parts: PartReport[] = [];
	let first: number | undefined = 1;
	let unfinished: string | undefined;
	while (first !== undefined && unfinished === undefined) {
		print(parts.length === 0 ? "Running the specs..." : `Running part ${parts.length + 1}, on a new server...`);
		const { output, problem } = await engine.run(scriptFor(engine, filter, first));
		const part = readPart(output);
		parts.push(part);
		for (const line of part.shown) print(line);
		unfinished = whyUnfinished(engine, part, problem);
		first = part.next;
	}

	const probes = parts.flatMap((part) => part.probes);
	if (probes.length > 0) print(`\n${formatProbes(probes)}\n`);
	if (unfinished !== undefined) {
		print(unfinished);
		return false;
	}
	if (!engine.isLive) print("The live specs and the probes were left out: they need --universe and --place.");
	const total = (name: keyof Totals) => parts.reduce((sum, { totals }) => sum + (totals?.[name] ?? 0), 0);
	print(`${total("passed")} passed, ${total("failed")} failed, ${total("skipped")} skipped`);
	const hasRun = total("passed") + total("failed") + probes.length > 0;
	if (!hasRun) print(filter ? `No spec that can run here has "${filter}" in its name.` : "No spec ran.");
	return hasRun && total("failed") === 0;
}
