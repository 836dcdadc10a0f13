import { cpSync } from "node:fs";
import path from "node:path";
import { Failure } from "../command";
import { fromRoot } from "../paths";
import { scratchDirectory, writeFiles } from "../scratch";
import { buildSpecs } from "./compile";
import { copyRobloxPackages } from "./packages";
import { readText, type Tree } from "./tree";

export interface Edit {
	/** The source's path without its extension: "src/writes/trail". */
	readonly module: string;
	/** Has to occur exactly once, so that an edit cannot outlive its target unnoticed. */
	readonly find: string;
	readonly replace: string;
}

function apply(text: string, { module, find, replace }: Edit): string {
	const parts = text.split(find);
	if (parts.length !== 2) throw new Failure(`${module} contains "${find}" ${parts.length - 1} times, not once.`);
	return parts.join(replace);
}

/** Edits the TypeScript in a copy of the checkout, and compiles that. */
export function buildPatchedSpecs(edits: readonly Edit[]): Tree {
	const copy = scratchDirectory();
	const configuration = ["package.json", "tsconfig.json", "tsconfig.specs.json", "specs.project.json"];
	for (const name of ["src", "test", "bench", ...configuration]) {
		cpSync(fromRoot(name), path.join(copy, name), { recursive: true });
	}
	copyRobloxPackages(copy);
	for (const edit of edits) {
		const file = `${edit.module}.ts`;
		writeFiles(copy, { [file]: apply(readText(path.join(copy, file)), edit) });
	}
	return buildSpecs(copy);
}
