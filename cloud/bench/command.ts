import assert from "node:assert/strict";
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { StandIn } from "../src/standIn/server";

export function ratesOf(perMinute: number): string[] {
	return ["--read-rate", "--write-rate", "--list-rate"].flatMap((flag) => [flag, `${perMinute}`]);
}

export const UNLIMITED = ratesOf(1_000_000);

export async function inFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
	const folder = await mkdtemp(join(tmpdir(), "safe-datastore-bench-"));
	return work(folder).finally(() => rm(folder, { recursive: true }));
}

/** Runs the built command in a folder, and resolves to the minutes from its start to its exit. */
export async function runCommand(
	standIn: StandIn,
	folder: string,
	args: string[],
	onStart?: (child: ChildProcess) => void,
) {
	const started = performance.now();
	const child = fork(join(__dirname, "../dist/cloud/src/bin.js"), [...args, "--base-url", standIn.url], {
		cwd: folder,
		execArgv: ["--expose-gc", "--require", join(__dirname, "probe.cjs")],
		env: {},
		stdio: ["ignore", "ignore", "ignore", "ipc"],
	});
	onStart?.(child);
	const [code] = (await once(child, "exit")) as [number];
	assert.equal(code, 0, args.join(" "));
	return (performance.now() - started) / 60_000;
}
