import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { mount, type Tree } from "../build/tree";
import { Failure } from "../command";
import { DEFAULT_PROJECT, readNamedProject } from "../project/readProject";
import { compileIfStale } from "./compileIfStale";

export interface GameOptions {
	readonly project?: string;
	readonly compile: boolean;
}

function findProject(directory: string, given: string | undefined): string {
	if (given !== undefined) {
		const file = path.resolve(directory, given);
		if (!/\.project\.jsonc?$/.test(file)) throw new Failure(`${given} is not a .project.json file.`);
		if (!existsSync(file)) throw new Failure(`There is no file ${file}.`);
		return file;
	}
	const names = readdirSync(directory).filter((name) => /\.project\.jsonc?$/.test(name));
	if (names.includes(DEFAULT_PROJECT)) return path.join(directory, DEFAULT_PROJECT);
	if (names.length === 1) return path.join(directory, names[0]!);
	throw new Failure(
		names.length === 0
			? `There is no Rojo project in ${directory}. Run this in your game's folder, or give --project.`
			: `Choose one of ${names.join(", ")} with --project.`,
	);
}

/** The place of the game in `directory`. A project that builds a model goes into ReplicatedStorage. */
export function loadGame(directory: string, { project, compile }: GameOptions): Tree {
	const file = findProject(directory, project);
	if (compile) compileIfStale(directory, file);
	const [name, tree] = readNamedProject(file);
	return tree[0]?.className === "DataModel" ? tree : mount(tree, ["ReplicatedStorage", name]);
}
