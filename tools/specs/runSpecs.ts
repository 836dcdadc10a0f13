import type { Tree } from "../build/tree";
import { Failure } from "../command";
import { explain } from "../vm/explain";
import type { Job } from "../vm/job";
import { runJob, type RunOptions } from "../vm/run";

export interface SpecOptions extends RunOptions {
	/** Runs only the specs whose full name contains this text, in any case. */
	readonly filter?: string;
}

export interface SpecReport {
	passed: number;
	skipped: number;
	readonly failures: { name: string; message: string }[];
}

/** Runs a job whose program reports tests as it goes. The timeout holds for each of them. */
export async function runTests(job: Job, options: RunOptions): Promise<SpecReport> {
	const report: SpecReport = { passed: 0, skipped: 0, failures: [] };
	let name = "loading the specs";
	const fail = (message: string) => report.failures.push({ name, message: explain(message, job.game ?? job.tree) });
	const onMessage = (kind: string, text: string) => {
		if (kind === "spec") name = text;
		else if (kind === "error") fail(text);
		else if (kind === "skipped") report.skipped++;
		// TestEZ passes a spec whose spawned thread failed.
		else if (kind === "passed" && report.failures.at(-1)?.name !== name) report.passed++;
	};
	await runJob(job, onMessage, options).catch((error: unknown) => {
		if (!(error instanceof Failure)) throw error;
		fail(error.message);
	});
	return report;
}

/** Runs the TestEZ specs of `buildSpecs()`. */
export function runSpecs(tree: Tree, { filter = "", ...options }: SpecOptions = {}): Promise<SpecReport> {
	return runTests({ tree, program: "specs", args: { filter } }, options);
}

export function formatReport({ passed, skipped, failures }: SpecReport): string {
	const totals = `${passed} passed, ${failures.length} failed${skipped > 0 ? `, ${skipped} skipped` : ""}`;
	const details = failures.map(({ name, message }) => `FAILED ${name}\n${message.replace(/^/gm, "  ")}\n`);
	return [...details, totals].join("\n");
}
