import { mkdirSync } from "node:fs";
import path from "node:path";
import { fromRoot } from "../paths";
import { runProgram } from "../programs";
import type { Item, Tree } from "./tree";

/** Builds a project with the real Rojo, and returns `output`. */
export function rojoBuild(projectFile: string, output: string): string {
	mkdirSync(path.dirname(output), { recursive: true });
	runProgram("rojo", ["build", projectFile, "--output", output]);
	return output;
}

/** The scripts in an `.rbxl` or `.rbxm` file, as Lune reads them. */
export function readRobloxFile(file: string): Tree {
	const scripts = JSON.parse(runProgram("lune", ["run", fromRoot("tools/build/readRobloxFile.luau"), file]));
	return (scripts as (Omit<Item, "file" | "path"> & { path: string })[]).map((script) => ({
		...script,
		path: script.path.split("/").slice(1),
		file: `${path.parse(file).name}${script.path}.luau`,
	}));
}
