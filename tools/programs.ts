import { spawnSync } from "node:child_process";
import { Failure } from "./command";
import { ROOT } from "./paths";

export function missingProgram(name: string): Failure {
	return new Failure(`${name} is not on the PATH. SafeDataStore's rokit.toml pins it, for \`rokit install\`.`);
}

/** Runs a program from the PATH to its end, and returns what it printed. */
export function runProgram(name: string, args: readonly string[], cwd = ROOT): string {
	const run = spawnSync(name, args, { cwd, encoding: "utf8", maxBuffer: Infinity });
	if (run.error) throw missingProgram(name);
	if (run.status !== 0) throw new Failure(`${name} ${args.join(" ")} failed:\n${(run.stdout + run.stderr).trim()}`);
	return run.stdout;
}
