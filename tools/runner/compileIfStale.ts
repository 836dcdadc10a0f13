import { existsSync, readdirSync, statSync, utimesSync } from "node:fs";
import path from "node:path";
import { createFilesMatcher, parseTsconfig } from "get-tsconfig";
import { rbxtsc } from "../build/compile";
import { readJson } from "../project/json";

const COPIED = /\.(luau?|json)$/;

function filesIn(directory: string): string[] {
	if (!existsSync(directory)) return [];
	return readdirSync(directory, { recursive: true, encoding: "utf8" }).map((name) => path.join(directory, name));
}

function changedAt(file: string): number {
	return statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? -Infinity;
}

/** The names that roblox-ts may give the output of a source. Before version 3 it wrote `.lua`. */
function outputNames(name: string): string[] {
	if (COPIED.test(name)) return [name];
	const stem = name.replace(/\.tsx?$/, "").replace(/(?<=^|[\\/])index(?=(\.server|\.client)?$)/, "init");
	return [`${stem}.luau`, `${stem}.lua`];
}

/** What is wrong with a roblox-ts game's output, or nothing if the directory holds no such game. */
function inspect(directory: string, projectFile: string) {
	const configFile = path.join(directory, "tsconfig.json");
	if (!existsSync(configFile)) return undefined;
	// Only for its error message: the parser below would pass over a mistake.
	readJson(configFile);
	const config = parseTsconfig(configFile);
	const { noLib, outDir, rootDir, rootDirs = [rootDir ?? "src"] } = config.compilerOptions ?? {};
	if (!noLib || outDir === undefined) return undefined;

	const roots = rootDirs.map((root) => path.resolve(directory, root));
	let base = roots[0]!;
	while (roots.some((root) => path.relative(base, root).startsWith(".."))) base = path.dirname(base);
	const out = path.resolve(directory, outDir);
	const files = roots.flatMap(filesIn);
	const declarations = files.filter((file) => file.endsWith(".d.ts"));
	const isCompiled = createFilesMatcher({ path: configFile.replaceAll(path.sep, "/"), config });
	const sharedChange = Math.max(...[configFile, projectFile, ...declarations].map(changedAt));

	const outputs = files
		.filter(
			(file) => COPIED.test(file) || (isCompiled(file.replaceAll(path.sep, "/")) && !declarations.includes(file)),
		)
		.map((source) => {
			const names = outputNames(path.relative(base, source)).map((name) => path.join(out, name));
			const file = names.find(existsSync) ?? names[0]!;
			return { file, isOld: changedAt(file) < Math.max(changedAt(source), sharedChange) };
		});
	const expected = new Set(outputs.map(({ file }) => file));
	return {
		old: outputs.filter(({ isOld }) => isOld).map(({ file }) => file),
		hasOrphans: filesIn(out).some((file) => /\.luau?$/.test(file) && !expected.has(file)),
	};
}

/** Compiles a roblox-ts game with its own compiler, unless that has been done since its sources last changed. */
export function compileIfStale(directory: string, projectFile: string): void {
	const found = inspect(directory, projectFile);
	if (found === undefined || (found.old.length === 0 && !found.hasOrphans)) return;
	console.log("Compiling with roblox-ts...");
	const began = new Date();
	rbxtsc(directory);
	// An incremental build leaves alone the outputs that would not change.
	for (const file of found.old) if (existsSync(file)) utimesSync(file, began, began);
}
