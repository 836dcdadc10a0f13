import type { Report, Row } from "./section";

function toTable({ header, rows }: Report): string {
	const hasTargets = rows.some(({ target }) => target !== undefined);
	const verdict = ({ target }: Row) => (target ? `${target.text}: ${target.met ? "met" : "**missed**"}` : "");
	const names = hasTargets ? [...header, "Target"] : header;
	const lines = rows.map((row) => (hasTargets ? [...row.cells, verdict(row)] : row.cells));
	return [names, names.map(() => "-"), ...lines].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** A table between its method and the notes of its rows. */
export function toMarkdown(report: Report): string {
	const notes = new Set(report.rows.flatMap(({ method }) => (method === undefined ? [] : `- ${method}`)));
	return [`## ${report.title}`, report.method, toTable(report), [...notes].join("\n")].join("\n\n");
}

/** One item of a list, for a row that is shown without its table. */
export function describeMiss({ name, header }: Report, { cells: [title, ...figures], target }: Row): string {
	const labelled = figures.map((figure, index) => `${header[index + 1]}: ${figure}`);
	return `- \`${name}\`, **${title}** (target: ${target?.text}). ${labelled.join("; ")}.`;
}
