import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { TestContext } from "node:test";
import type { JobSummary } from "../../src/bulk/runJob";
import type { StandInOptions } from "../../src/standIn/server";
import { API_KEY, startServer } from "./library";

/** Far beyond any run, so that a command that hangs fails its test rather than stalling the suite. */
const HANG = 120_000;
const BIN = join(__dirname, "../../dist/cloud/src/bin.js");
const FAST = ["--read-rate", "--write-rate", "--list-rate"].flatMap((flag) => [flag, "60000"]);

export function scratchFolder(t: TestContext): string {
	const folder = mkdtempSync(join(tmpdir(), "safe-datastore-test-"));
	t.after(() => rmSync(folder, { recursive: true, force: true }));
	return folder;
}

/** Runs the built command in a folder that is also its home, always against the stand-in at `baseUrl`. */
export function commandLine(folder: string, baseUrl: string, apiKey?: string) {
	const start = (...args: string[]) => {
		const env = { HOME: folder, USERPROFILE: folder, TMPDIR: folder, ROBLOX_API_KEY: apiKey };
		const child = spawn(process.execPath, [BIN, "--base-url", baseUrl, ...FAST, ...args], {
			cwd: folder,
			env,
			timeout: HANG,
			killSignal: "SIGKILL",
		});
		const done = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]).then(
			([stdout, stderr]) => ({
				stdout,
				stderr,
				code: child.exitCode,
			}),
		);
		return { child, done };
	};
	const run = (...args: string[]) => start(...args).done;
	return {
		folder,
		start,
		run,
		/** Runs with `--json`, and gives the summary that ends the output. */
		async runJob(...args: string[]) {
			const result = await run(...args, "--json");
			const { summary } = records(result.stdout).at(-1) as { summary: JobSummary };
			return { ...result, ...summary };
		},
		write: (name: string, content: string | Buffer) => writeFileSync(join(folder, name), content),
		read: (name: string) => readFileSync(join(folder, name), "utf8"),
	};
}

export async function setUpCommands(t: TestContext, options?: StandInOptions) {
	const server = await startServer(t, options);
	return { ...server, ...commandLine(scratchFolder(t), server.standIn.url, API_KEY) };
}

export function records(lines: string): Record<string, unknown>[] {
	return lines
		.split("\n")
		.filter(Boolean)
		.map((line) => JSON.parse(line) as Record<string, unknown>);
}
