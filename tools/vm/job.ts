import { readdirSync } from "node:fs";
import path from "node:path";
import { isScript, readText, type Tree } from "../build/tree";
import { fromRoot } from "../paths";
import { ENUMS } from "./enums";
import { toLuau } from "./toLuau";

export interface Job {
	/** The place that the job runs in. It holds the compiled simulator. */
	readonly tree: Tree;
	/** A module of `tools/host` that returns the job's function. */
	readonly program: string;
	/** Anything that JSON can hold. */
	readonly args?: unknown;
	/** A second place, for simulated servers to run. */
	readonly game?: Tree;
}

export interface Chunk {
	readonly file: string;
	readonly source: string;
}

/** What the host supplies. A library is listed by the member that it replaces, so that other users keep Luau's fast calls. */
const HOST_GLOBALS = [
	...["script", "require", "game", "workspace", "_G", "shared", "print", "warn", "typeof", "error"],
	...["task", "wait", "spawn", "delay", "tick", "time", "os", "DateTime", "Random", "math.random"],
	...["Enum", "Instance", "Vector3", "CFrame", "Color3", "coroutine.resume"],
].map((use) => ({ name: use.split(".")[0]!, pattern: new RegExp(`\\b${use}`) }));

const COMPILED = /^(--!.*\n)*-- Compiled with roblox-ts/;

/**
 * Makes a script take its globals from its first argument. Locals cost nothing, while `setfenv` turns off Luau's fast
 * calls. They share a line with the first statement, so directives stay on top and line numbers stay right.
 */
function withHostGlobals(source: string): string {
	const names = HOST_GLOBALS.filter(({ pattern }) => pattern.test(source)).map(({ name }) => name);
	if (names.length === 0) return source;
	const locals = `local ${names.join(", ")} = ${names.map((name) => `(...).${name}`).join(", ")}; `;
	return source.replace(/^(?:--(?!\[).*\r?\n)*/, (comments) => comments + locals);
}

/** Everything that a VM may have to compile, by ID: the host, the scripts, and the job itself as a table. */
export function chunksOf({ tree, program, args, game = [] }: Job): Record<string, Chunk> {
	const chunks: Record<string, Chunk> = {};
	for (const name of readdirSync(fromRoot("tools/host"))) {
		chunks[path.parse(name).name] = { file: `tools/host/${name}`, source: readText(fromRoot("tools/host", name)) };
	}
	const outline = (place: Tree, name: string) =>
		place.map(({ file, source, ...instance }, index) => {
			if (!isScript(instance)) return instance;
			const id = `${name}${index}`;
			chunks[id] = { file, source: withHostGlobals(source) };
			// A game's hand-written scripts may set globals, which no other script or server must see.
			return { ...instance, chunk: { id, ownGlobals: place === game && !COMPILED.test(source) } };
		});
	const job = { program, args, tree: outline(tree, "tree"), game: outline(game, "game") };
	chunks.job = { file: "job", source: `return ${toLuau(job)}` };
	chunks.enums = { file: "enums", source: `return ${toLuau(ENUMS)}` };
	return chunks;
}
