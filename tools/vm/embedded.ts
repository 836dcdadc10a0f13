// The process that runs a job on the embedded VM. `lune.luau` is its twin.
import { readFileSync } from "node:fs";
import type { Chunk } from "./job";
import { createCompiler, type LuauFunction } from "./luauWeb";

const LOADER = `local compile = ... compile("main")(compile, _G)`;

async function main(jobFile: string): Promise<void> {
	const chunks = JSON.parse(readFileSync(jobFile, "utf8")) as Record<string, Chunk>;
	const compile = await createCompiler();
	await (compile(LOADER, "loader") as LuauFunction)((id: string) => compile(chunks[id]!.source, chunks[id]!.file));
}

void main(process.argv[2]!);
