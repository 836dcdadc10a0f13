import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import ts from "typescript";
import { fromRoot } from "../paths";

/** As in docs/architecture.md, highest first. A file belongs to the longest name that its path starts with. */
const LAYERS = [
	["index", "testing/"],
	["library"],
	["leaderboards/"],
	["counters/"],
	["profiles/"],
	["profiles/import/"],
	["profiles/session/"],
	["profiles/ledgers/"],
	["profiles/journal/"],
	["profiles/data/"],
	["profiles/record/"],
	["stores/"],
	["writes/"],
	["scheduler/"],
	["validation/"],
	["engine/"],
	["shared/"],
];

const files = readdirSync(fromRoot("src"), { recursive: true, encoding: "utf8" })
	.map((file) => file.replaceAll(path.sep, "/"))
	.filter((file) => file.endsWith(".ts") && !file.startsWith("simulator/"));

function importsOf(file: string): string[] {
	const { importedFiles } = ts.preProcessFile(readFileSync(fromRoot("src", file), "utf8"));
	return importedFiles
		.filter(({ fileName }) => fileName.startsWith("."))
		.map(({ fileName }) => path.posix.join(path.posix.dirname(file), fileName))
		.map((name) => (existsSync(fromRoot("src", `${name}.ts`)) ? `${name}.ts` : `${name}/index.ts`));
}

function depthOf(file: string): number {
	if (file.startsWith("simulator/")) return 0;
	const [name] = LAYERS.flat()
		.filter((start) => file.startsWith(start))
		.sort((a, b) => b.length - a.length);
	assert(name !== undefined, `${file} is in no layer`);
	return LAYERS.findIndex((layer) => layer.includes(name));
}

describe("the module's imports, of types too", () => {
	const graph = new Map(files.map((file) => [file, importsOf(file)]));

	it("point down, and reach the simulator only from the entries", () => {
		const upward = [...graph].flatMap(([file, imports]) =>
			imports.filter((other) => depthOf(other) < depthOf(file)).map((other) => `${file} imports ${other}`),
		);
		assert.deepEqual(upward, []);
	});

	it("make no circle", () => {
		const cleared = new Set<string>();
		const visit = (file: string, way: readonly string[]): void => {
			assert(!way.includes(file), [...way, file].join(" > "));
			if (!cleared.has(file)) for (const other of graph.get(file) ?? []) visit(other, [...way, file]);
			cleared.add(file);
		};
		for (const file of files) visit(file, []);
	});
});
