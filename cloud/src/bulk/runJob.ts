import { join } from "node:path";
import { CloudError, Skipped } from "../errors";
import { editEntry, heldError, readWithHold } from "../profiles/locks";
import { checkKey } from "../validation/names";
import { ifDifferent } from "../writes/edits";
import type { Entry, EntryApi } from "../writes/entryApi";
import { type Change, type Edit, judge } from "../writes/writeEntry";
import { formatLine } from "./entryLines";
import type { Visitor } from "./forEach";
import { type JobIdentity, Journal } from "./journal";
import { OldValues } from "./oldValues";
import type { Walked } from "./walk";

export interface Job<Item> {
	readonly api: EntryApi;
	readonly folder: string;
	readonly identity: JobIdentity;
	readonly apply: boolean;
	/** Lets a job go on although its script or file has changed. */
	readonly acceptEdit: boolean;
	/** Visits the entries. `unsettled` has the keys on which an earlier run left a write open. */
	walk(visitor: Visitor<Item>, unsettled?: AsyncIterable<string>): Promise<Walked>;
	edit(key: string, item: Item, current: Entry | undefined): ReturnType<Edit>;
	/** Shown each change of a run without `apply`. */
	preview(key: string, current: Entry | undefined, change: Change): void;
}

type Tally = "changed" | "unchanged" | "doneEarlier" | "skipped" | "failed" | "unknown";

export interface JobSummary extends Walked, Record<Tally, number> {
	readonly applied: boolean;
	readonly job: string;
	readonly oldValues?: string;
}

async function checkIdentity<Item>(job: Job<Item>, journal: Journal): Promise<void> {
	const recorded = await journal.identity();
	if (recorded && recorded.target !== job.identity.target) {
		throw new CloudError(
			"invalidArgument",
			`${job.folder} holds another job (${recorded.target}). Use a new --job.`,
		);
	}
	if (recorded && recorded.source !== job.identity.source && !job.acceptEdit) {
		const message =
			`The script or file has changed since the job in ${job.folder} began. ` +
			"Add --accept-edit to use it for the entries that remain, or --job NEW_FOLDER to visit every entry again.";
		throw new CloudError("invalidArgument", message);
	}
	if (job.apply) await journal.claim(job.identity);
}

async function previewEntry<Item>(job: Job<Item>, key: string, edit: Edit, journal?: Journal): Promise<Tally> {
	const unsettled = await journal?.attemptOn(key);
	const { stored, hold } = await readWithHold(job.api, key);
	if (unsettled && judge(unsettled, stored) === "applied") return "doneEarlier";
	const current = hold?.freed ?? stored;
	const change = await edit(current);
	if (change) job.preview(key, current, change);
	if (hold?.isLive) throw heldError();
	return change ? "changed" : "unchanged";
}

async function applyEntry(api: EntryApi, key: string, edit: Edit, journal: Journal, old: OldValues): Promise<Tally> {
	let replaces: Entry | undefined;
	const { changed } = await editEntry(api, key, (current) => edit((replaces = current)), {
		unsettled: await journal.attemptOn(key),
		async sending(attempt) {
			if (replaces) await old.append(formatLine(key, replaces, attempt.token));
			await journal.begin(key, attempt);
		},
		died: () => journal.abandon(key),
	});
	await journal.finish(key);
	return changed ? "changed" : "unchanged";
}

function tallyOf(error: CloudError): Tally {
	const { kind, outcome } = error;
	if (outcome === "unknown") return "unknown";
	return error instanceof Skipped || kind === "locked" || kind === "newerData" ? "skipped" : "failed";
}

/** Edits each entry once, over however many runs it takes. Without `apply` it only reads. */
export async function runJob<Item>(job: Job<Item>): Promise<JobSummary> {
	const journal = job.apply || Journal.exists(job.folder) ? await Journal.open(job.folder) : undefined;
	const oldValues = job.apply ? join(job.folder, "old-values.jsonl") : undefined;
	let old: OldValues | undefined;
	try {
		if (journal) await checkIdentity(job, journal);
		if (oldValues) old = await OldValues.open(oldValues);

		const counts = { changed: 0, unchanged: 0, doneEarlier: 0, skipped: 0, failed: 0, unknown: 0 };
		const visit = async (key: string, item: Item): Promise<Tally> => {
			if (await journal?.isFinished(key)) return "doneEarlier";
			const edit: Edit = async (current) => ifDifferent(await job.edit(key, item, current), current);
			return journal && old
				? applyEntry(job.api, key, edit, journal, old)
				: previewEntry(job, key, edit, journal);
		};
		const visitor: Visitor<Item> = {
			async visit(key, item) {
				const tally = await visit(checkKey(key), item);
				counts[tally]++;
			},
			failed: (error) => counts[tallyOf(error)]++,
		};
		const walked = await job.walk(visitor, journal?.unsettledKeys());
		return { applied: job.apply, ...walked, ...counts, job: job.folder, oldValues };
	} finally {
		await old?.close();
		await journal?.close();
	}
}
