import type { Copy } from "../bulk/entryLines";
import type { ExportSummary } from "../bulk/exportStore";
import type { JobSummary } from "../bulk/runJob";
import type { Change } from "../writes/writeEntry";
import { differences, formatDifference } from "./diff";
import type { Output } from "./output";
import { exitWith } from "./session";

const MAX_LINES_PER_ENTRY = 20;

export function printPreview(output: Output, key: string, current: Copy | undefined, change: Change): void {
	const before = {
		value: current?.value,
		users: current?.info?.userIds ?? [],
		attributes: current?.info?.metadata ?? {},
	};
	const after = {
		value: change.value,
		users: change.userIds ?? before.users,
		attributes: change.metadata ?? before.attributes,
	};
	const changes = [...differences(before, after)];
	const lines = changes.slice(0, MAX_LINES_PER_ENTRY).map(formatDifference);
	if (changes.length > lines.length) lines.push(`  and ${changes.length - lines.length} more, which --json shows`);
	output.result({ key, changes }, current ? key : `${key} (new)`, ...lines);
}

export function printSummary(output: Output, summary: JobSummary): void {
	const { applied, total, changed, unchanged, doneEarlier, leftOut, skipped, failed, unknown, stopped, undoneAt } =
		summary;
	const lines = [
		`${total} ${total === 1 ? "entry" : "entries"}: ${changed} ${applied ? "changed" : "would change"}, ` +
			`${unchanged} unchanged, ${doneEarlier} done earlier, ${skipped} skipped, ${failed} failed, ${unknown} unknown.`,
		leftOut > 0 && `${leftOut} left out on purpose, as said above.`,
		undoneAt && `This job's old values were imported at ${undoneAt}. What that undid is not done again.`,
		stopped && `Stopped early, because ${stopped}.`,
		!applied && "Nothing was written. Add --apply to write.",
		applied && `Old values: ${summary.oldValues}`,
		applied && (stopped || skipped + failed > 0) && "Run the same command again for the entries that remain.",
		unknown > 0 && "An unknown entry is never written afresh. If another run cannot settle it, check it by hand.",
		total > 0 && doneEarlier === total && "This job is finished. To visit every entry again, add --job NEW_FOLDER.",
	];
	output.result({ summary }, ...lines.filter((line) => typeof line === "string"));
	if (unknown > 0) exitWith("unknown");
	if (failed > 0 || stopped) exitWith("failed");
	if (skipped > 0 || undoneAt) exitWith("skipped");
}

export function printExport(output: Output, subject: string, summary: ExportSummary): void {
	const { file, complete, exported, leftOut, failed, stopped } = summary;
	const lines = [`Exported ${exported} entries of ${subject} to ${file}.`];
	if (leftOut.length > 0) {
		lines.push(`Left out, as Open Cloud cannot read them: ${leftOut.join(", ")}`);
		exitWith("skipped");
	}
	if (!complete) {
		lines.push(`The export is incomplete, because ${stopped ?? `${failed} could not be read`}.`);
		exitWith("failed");
	}
	output.result({ summary }, ...lines);
}
