import { buildSpecs } from "../build/compile";
import type { Tree } from "../build/tree";

const PROJECT = ["ReplicatedStorage", "Project"];

/** The real spec build, less its specs. */
const emptyPlace = buildSpecs().filter(({ path }) => !path.at(-1)?.endsWith(".spec"));

/** `emptyPlace` with one more module, by its source path. */
export function placeWith(module: string, source: string): Tree {
	const path = [...PROJECT, ...module.split("/")];
	return [...emptyPlace, { path, className: "ModuleScript", file: `${module}.luau`, source }];
}
