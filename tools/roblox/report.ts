// Reads what `test/live/run.luau` prints.

export interface Totals {
	readonly passed: number;
	readonly failed: number;
	readonly skipped: number;
}

export interface PartReport {
	/** The lines that are for the user: failures, and whatever else the engine and the specs printed. */
	readonly shown: string[];
	readonly probes: [question: string, answer: string][];
	lastBegun?: string;
	accessProblem?: string;
	/** Absent if the script did not reach its end. */
	totals?: Totals;
	/** Where the next part must begin, if there is more to run. */
	next?: number;
}

const MESSAGE = /^SafeDataStore (running|failed|skipped|probe|no access|summary): (.*)$/s;
const SUMMARY = /^(\d+) passed, (\d+) failed, (\d+) skipped(?:, next (\d+))?$/;

function readSummary(text: string): Pick<PartReport, "totals" | "next"> {
	const [, passed, failed, skipped, next] = SUMMARY.exec(text) ?? [];
	if (passed === undefined) return {};
	const totals = { passed: Number(passed), failed: Number(failed), skipped: Number(skipped) };
	return { totals, next: next === undefined ? undefined : Number(next) };
}

export function readPart(output: readonly string[]): PartReport {
	const report: PartReport = { shown: [], probes: [] };
	for (const message of output.map((line) => line.trimEnd()).filter(Boolean)) {
		const [, kind, text = ""] = MESSAGE.exec(message) ?? [];
		if (kind === "running") report.lastBegun = text;
		else if (kind === "no access") report.accessProblem = text;
		else if (kind === "summary") Object.assign(report, readSummary(text));
		else if (kind === "probe") {
			const [question = "", ...answer] = text.split(" | ");
			report.probes.push([question, answer.join(" | ")]);
		} else report.shown.push(kind === undefined ? message : `${kind.toUpperCase()} ${text}`);
	}
	return report;
}

/** In Markdown, to paste into a report. */
export function formatProbes(probes: PartReport["probes"]): string {
	const rows = [["Question", "Observed"], ["---", "---"], ...probes];
	return rows.map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`).join("\n");
}
