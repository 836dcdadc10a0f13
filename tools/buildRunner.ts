// Writes runner/dist: `tools/runner` and what it imports as JavaScript, with the files that it reads.
import { cpSync, rmSync } from "node:fs";
import { buildModel } from "./build/compile";
import { runCommand } from "./command";
import { fromRoot } from "./paths";
import { runProgram } from "./programs";
import { writeFiles } from "./scratch";

runCommand(async () => {
	const dist = fromRoot("runner/dist");
	rmSync(dist, { recursive: true, force: true });
	runProgram(process.execPath, [require.resolve("typescript/bin/tsc"), "-p", "runner"]);
	for (const name of ["tools/host", "tools/vm/lune.luau", "LICENSE"]) {
		cpSync(fromRoot(name), fromRoot("runner/dist", name), { recursive: true });
	}
	writeFiles(dist, { "model.json": JSON.stringify(buildModel()) });
	return true;
});
