import { spawnSync } from "node:child_process";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { Failure } from "../command";
import { ROOT } from "../paths";
import { readProject } from "../project/readProject";
import type { Tree } from "./tree";

function findCompiler(directory: string): string {
	try {
		return require.resolve("roblox-ts/out/CLI/cli.js", { paths: [directory, ROOT] });
	} catch {
		throw new Failure(`roblox-ts is not installed in ${directory}. Run \`npm install\` there.`);
	}
}

/** Runs roblox-ts in `directory`, and throws its diagnostics. */
export function rbxtsc(directory: string, args: readonly string[] = []): void {
	const run = spawnSync(process.execPath, [findCompiler(directory), ...args], { cwd: directory, encoding: "utf8" });
	if (run.status !== 0) {
		throw new Failure(`Compiling failed:\n${stripVTControlCharacters(run.stdout + run.stderr).trim()}`);
	}
}

/** Compiles one of the builds that have a `tsconfig.NAME.json` and a `NAME.project.json`. */
function build(name: string, type: "game" | "model", checkout: string): Tree {
	const project = `${name}.project.json`;
	rbxtsc(checkout, ["-p", `tsconfig.${name}.json`, "--type", type, "--rojo", project, "-i", "build/include"]);
	return readProject(path.join(checkout, project));
}

/** The module with its runtime and dependencies, as plain Luau can require it. */
export function buildModel(): Tree {
	return build("model", "model", ROOT);
}

/** The module, the specs and the benchmarks of a checkout, as one place. */
export function buildSpecs(checkout = ROOT): Tree {
	return build("specs", "game", checkout);
}
