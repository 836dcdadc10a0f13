import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { Failure } from "../command";
import { fromRoot } from "../paths";
import { missingProgram } from "../programs";
import { scratchDirectory } from "../scratch";
import { chunksOf, type Job } from "./job";

/** It is TypeScript in the checkout, and JavaScript in the packed runner. */
const EMBEDDED = require.resolve("./embedded");
const LOADER_FLAGS = EMBEDDED.endsWith(".ts") ? ["--import", pathToFileURL(require.resolve("tsx")).href] : [];
const COMMANDS = {
	// Nested coroutines use Node's stack, and overflow its default size.
	embedded: [process.execPath, "--stack-size=4000", ...LOADER_FLAGS, EMBEDDED],
	lune: ["lune", "run", fromRoot("tools/vm/lune.luau")],
} as const;

/** Most runs of a game are over before V8's optimising compiler would pay for itself, so it waits longer. */
const SHORT_RUN_FLAG = "--wasm-tiering-budget=2000000000";

export type Vm = keyof typeof COMMANDS;
export const VMS = Object.keys(COMMANDS) as Vm[];

export interface RunOptions {
	readonly vm?: Vm;
	/** Real seconds without a message from the host, after which the run counts as endless. */
	readonly timeout?: number;
	/** Takes what the scripts print. */
	readonly print?: (line: string) => void;
}

/** Runs a job in its own process, and passes on each message of `tools/host/output.luau`. */
export async function runJob(
	job: Job,
	onMessage: (kind: string, text: string) => void,
	{ vm = "embedded", timeout = 300, print = console.log }: RunOptions = {},
): Promise<void> {
	const jobFile = path.join(scratchDirectory(), "job.json");
	writeFileSync(jobFile, JSON.stringify(chunksOf(job)));

	const [command, ...args] = COMMANDS[vm];
	const flags = vm === "embedded" && job.game !== undefined ? [SHORT_RUN_FLAG] : [];
	const child = spawn(command, [...flags, ...args, jobFile], { stdio: ["ignore", "pipe", "inherit"] });
	const watchdog = setTimeout(() => child.kill("SIGKILL"), timeout * 1000);
	createInterface(child.stdout).on("line", (line) => {
		const [, kind, escaped] = /^@host (\w+) (.*)$/s.exec(line) ?? [];
		if (kind === undefined) return print(line);
		const text = decodeURIComponent(escaped!);
		if (kind === "print") return print(text);
		watchdog.refresh();
		onMessage(kind, text);
	});
	try {
		const [status] = await once(child, "close").catch(() => {
			throw missingProgram(command);
		});
		if (child.killed) throw new Failure(`The run never ended: it was stopped after ${timeout} s of real time.`);
		if (status !== 0) throw new Failure("The Luau VM stopped before the run ended.");
	} finally {
		clearTimeout(watchdog);
		rmSync(jobFile);
	}
}
