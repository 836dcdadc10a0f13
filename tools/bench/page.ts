import { readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { format, resolveConfig } from "prettier";
import { Failure } from "../command";
import { fromRoot } from "../paths";
import { drawChart } from "./chart";
import { describeMiss, toMarkdown } from "./markdown";
import type { Report } from "./section";

const PAGE = fromRoot("docs/benchmarks.md");
const CHART = fromRoot("docs/benchmarks.svg");
const MOST_LINES = 150;
/** The page is written by hand down to this line. */
const MARKER = "<!-- npm run bench writes the rest of this page. -->";

export async function formatMarkdown(text: string): Promise<string> {
	return format(text, { ...(await resolveConfig(PAGE)), filepath: PAGE });
}

/** The headline rows, and then every other row that misses its target, so that the choice of rows hides no miss. */
function summarize(reports: readonly Report[]): string[] {
	const tables = reports
		.map((report) => ({ ...report, rows: report.rows.filter(({ isHeadline }) => isHeadline) }))
		.filter(({ rows }) => rows.length > 0)
		.map(toMarkdown);
	const misses = reports.flatMap((report) =>
		report.rows
			.filter((row) => !row.isHeadline && row.target?.met === false)
			.map((row) => describeMiss(report, row)),
	);
	return misses.length === 0 ? tables : [...tables, "## Other targets that are missed", misses.join("\n")];
}

/** `runtime` names what ran the benchmarks. */
export async function writePage(reports: readonly Report[], runtime: string): Promise<void> {
	const [introduction, rest] = readFileSync(PAGE, "utf8").split(MARKER);
	if (rest === undefined) throw new Failure(`docs/benchmarks.md needs the line ${MARKER}`);
	const machine = `${cpus()[0]?.model.trim()}, ${cpus().length} cores, ${process.platform} ${process.arch}`;
	const parts = [introduction + MARKER, `CPU times are from ${runtime} on ${machine}.`, ...summarize(reports)];
	const page = await formatMarkdown(parts.join("\n\n"));
	writeFileSync(PAGE, page);
	const panels = reports.flatMap((report) => report.panels ?? []);
	writeFileSync(CHART, drawChart("Four ways to write, on simulated workloads", panels));
	const lines = page.trimEnd().split("\n").length;
	if (lines > MOST_LINES) {
		throw new Failure(
			`docs/benchmarks.md now has ${lines} lines, and may have ${MOST_LINES}. Show fewer headline rows.`,
		);
	}
}
