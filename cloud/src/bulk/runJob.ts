import { join } from "node:path";
import { CloudError, LeftOut, Skipped } from "../errors";
import { heldError } from "../profiles/locks";
import type { Change } from "../writes/writeEntry";
import { type Copy, formatLine, type Place } from "./entryLines";
import type { Visitor } from "./forEach";
import { OLD_VALUES, undoneAt } from "./jobFolder";
import { LineFile } from "./lineFile";
import { type JobIdentity, type Mark, Progress } from "./progress";
import type { Task } from "./tasks";
import type { Walked } from "./walk";

export interface Job<Item extends Place> {
	readonly folder: string;
	readonly identity: JobIdentity;
	readonly apply: boolean;
	/** Lets a job go on although its script or file has changed. */
	readonly acceptEdit: boolean;
	/** Has it tell of finished entries that are no longer as it left them. */
	readonly rechecks?: boolean;
	/** Visits the entries. `unsettled` has the keys on which an earlier run left a write open. */
	walk(visitor: Visitor<Item>, unsettled?: AsyncIterable<string>): Promise<Walked>;
	taskFor(item: Item): Task;
	/** An entry is done again if this has changed since it was finished. */
	markOf?(item: Item): string;
	/** Shown each change of a run without `apply`. */
	preview(id: string, current: Copy | undefined, change: Change): void;
}

type Tally = "changed" | "unchanged" | "doneEarlier" | "leftOut" | "skipped" | "failed" | "unknown";

export interface JobSummary extends Walked, Record<Tally, number> {
	readonly applied: boolean;
	readonly job: string;
	readonly oldValues?: string;
	/** When its old values were imported, if entries that it counts as done earlier may have been undone by that. */
	readonly undoneAt?: string;
}

async function checkIdentity<Item extends Place>(job: Job<Item>, progress: Progress): Promise<void> {
	const recorded = await progress.identity();
	if (recorded && recorded.target !== job.identity.target) {
		throw new CloudError(
			"invalidArgument",
			`${job.folder} holds another job (${recorded.target}). Use a new --job.`,
		);
	}
	if (recorded && recorded.source !== job.identity.source && !job.acceptEdit) {
		const message =
			`The ${job.markOf ? "file" : "script"} has changed since the job in ${job.folder} began. Add --accept-edit ` +
			`to use it for the entries that ${job.markOf ? "were edited or " : ""}remain, ` +
			"or --job NEW_FOLDER to visit every entry again.";
		throw new CloudError("invalidArgument", message);
	}
	if (job.apply) await progress.claim(job.identity);
}

function isSame(recorded: Mark, mark: Mark): boolean {
	return recorded === true || recorded === mark;
}

async function recheck(task: Task): Promise<void> {
	if (!(await task.plan()).change) return;
	const advice = "To write the file's value again, add --job NEW_FOLDER.";
	throw new Skipped("cancelled", `it has changed since this job finished, and is left as it is. ${advice}`);
}

async function previewEntry(task: Task, id: string, job: Pick<Job<Place>, "preview">, progress?: Progress) {
	const { current, change, isHeld, isDone } = await task.plan(await progress?.attemptOn(id));
	if (isDone) return "doneEarlier";
	if (change) job.preview(id, current, change);
	if (isHeld) throw heldError();
	return change ? "changed" : "unchanged";
}

async function applyEntry(task: Task, id: string, place: Place, mark: Mark, progress: Progress, old: LineFile) {
	const unsettled = await progress.attemptOn(id);
	const changed = await task
		.apply({
			unsettled,
			async sending(attempt, replaces) {
				if (replaces) {
					old.append(formatLine(place, replaces, attempt.token));
					await old.sync();
				}
				await progress.begin(id, { ...attempt, mark });
			},
			died: () => progress.abandon(id),
		})
		.catch(async (thrown: unknown) => {
			if (thrown instanceof LeftOut) await progress.finish(id, mark);
			throw thrown;
		});
	const written = unsettled?.mark ?? mark;
	await progress.finish(id, written);
	// What an earlier run left open was the line as it stood before an edit.
	if (!isSame(written, mark)) await applyEntry(task, id, place, mark, progress, old);
	return changed ? "changed" : "unchanged";
}

function tallyOf(error: CloudError): Tally {
	if (error.outcome === "unknown") return "unknown";
	if (error instanceof LeftOut) return "leftOut";
	return error instanceof Skipped || error.kind === "locked" || error.kind === "newerData" ? "skipped" : "failed";
}

/** Edits each entry once, over however many runs it takes. Without `apply` it only reads. */
export async function runJob<Item extends Place>(job: Job<Item>): Promise<JobSummary> {
	const progress = job.apply || Progress.exists(job.folder) ? await Progress.open(job.folder) : undefined;
	const oldValues = job.apply ? join(job.folder, OLD_VALUES) : undefined;
	let old: LineFile | undefined;
	try {
		if (progress) await checkIdentity(job, progress);
		if (oldValues) old = await LineFile.open(oldValues);

		const counts = { changed: 0, unchanged: 0, doneEarlier: 0, leftOut: 0, skipped: 0, failed: 0, unknown: 0 };
		const visit = async (id: string, item: Item): Promise<Tally> => {
			const [task, mark] = [job.taskFor(item), job.markOf?.(item) ?? (true as const)];
			const finished = await progress?.finishedWith(id);
			if (finished !== undefined && isSame(finished, mark)) {
				if (job.rechecks) await recheck(task);
				return "doneEarlier";
			}
			return progress && old
				? applyEntry(task, id, item, mark, progress, old)
				: previewEntry(task, id, job, progress);
		};
		const visitor: Visitor<Item> = {
			async visit(id, item) {
				const tally = await visit(id, item);
				counts[tally]++;
			},
			failed: (error) => counts[tallyOf(error)]++,
		};
		const walked = await job.walk(visitor, progress?.unsettledKeys());
		const undone = counts.doneEarlier > 0 && !job.rechecks ? undoneAt(job.folder) : undefined;
		return { applied: job.apply, ...walked, ...counts, job: job.folder, oldValues, undoneAt: undone };
	} finally {
		await old?.close();
		await progress?.close();
	}
}
