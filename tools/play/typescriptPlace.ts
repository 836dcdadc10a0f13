import { cpSync } from "node:fs";
import path from "node:path";
import ts from "typescript";
import { rbxtsc } from "../build/compile";
import { copyRobloxPackages } from "../build/packages";
import { readProject } from "../project/readProject";
import { readText, type Tree } from "../build/tree";
import { fromRoot, ROOT } from "../paths";
import { scratchDirectory, writeFiles } from "../scratch";

/** Compiles files, by their paths below `src`, as a roblox-ts game that has this package installed. */
export function compileGame(sources: Readonly<Record<string, string>>): Tree {
	const game = scratchDirectory();
	for (const name of ["package.json", "tsconfig.json", "default.project.json"]) {
		cpSync(fromRoot("examples/typescript", name), path.join(game, name));
	}
	rbxtsc(ROOT);
	for (const name of ["package.json", "out"]) {
		cpSync(fromRoot(name), path.join(game, "node_modules/@rbxts/safe-datastore", name), { recursive: true });
	}
	copyRobloxPackages(game, ["types", "compiler-types", "services", "t"]);
	writeFiles(path.join(game, "src"), sources);
	rbxtsc(game);
	return readProject(path.join(game, "default.project.json"));
}

/** A file, and every file that it reaches by relative imports. */
function withImports(file: string): string[] {
	const files = new Set([file]);
	for (const importer of files) {
		for (const { fileName } of ts.preProcessFile(readText(importer)).importedFiles) {
			if (!fileName.startsWith(".")) continue;
			const { resolvedModule } = ts.resolveModuleName(fileName, importer, {}, ts.sys);
			if (resolvedModule) files.add(path.resolve(resolvedModule.resolvedFileName));
		}
	}
	return [...files];
}

/** A place whose only server script is this TypeScript file. */
export function typescriptPlace(file: string): Tree {
	const files = withImports(file);
	let base = path.dirname(file);
	while (files.some((other) => path.relative(base, other).startsWith(".."))) base = path.dirname(base);
	const nameOf = (other: string) =>
		path.relative(base, other === file ? file.replace(/(\.server)?\.ts$/i, ".server.ts") : other);
	return compileGame(Object.fromEntries(files.map((other) => [nameOf(other), readText(other)])));
}
