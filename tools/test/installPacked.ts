import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import path from "node:path";
import { runProgram } from "../programs";
import { scratchDirectory } from "../scratch";

/** Runs the installed runner in a directory, with no other program in reach. */
export type Runner = (directory: string, ...args: string[]) => { status: number | null; output: string };

/** Packs some of the checkout's packages, the runner among them, and installs the tarballs in `project`. */
export function installPacked(project: string, packages: readonly string[]): Runner {
	const packed = scratchDirectory();
	for (const name of packages) runProgram("npm", ["pack", name, "--pack-destination", packed]);
	const tarballs = readdirSync(packed).map((name) => path.join(packed, name));
	runProgram("npm", ["install", "--prefer-offline", ...tarballs], project);
	const bin = path.join(project, "node_modules/.bin/safe-datastore-runner");
	return (cwd, ...args) => {
		const run = spawnSync(process.execPath, [bin, ...args], { cwd, encoding: "utf8", env: { PATH: "" } });
		return { status: run.status, output: run.stdout + run.stderr };
	};
}
