import { resolve } from "node:path";
import type { Place } from "../bulk/entryLines";
import type { Visitor, Watcher } from "../bulk/forEach";
import { importTasks } from "../bulk/importTasks";
import { noteUndo } from "../bulk/jobFolder";
import { type ImportItem, type ImportOptions, loadImport } from "../bulk/loadImport";
import { type Job, type JobSummary, runJob } from "../bulk/runJob";
import { Spool } from "../bulk/spool";
import { type Walked, walkSpool } from "../bulk/walk";
import { digest } from "../digest";
import { CloudError } from "../errors";
import { checkGameStore } from "../profiles/journals";
import { EntryApi } from "../writes/entryApi";
import { OrderedApi } from "../writes/orderedApi";
import { printPreview, printSummary } from "./jobReport";
import { note } from "./output";
import type { Program, Session } from "./session";
import { watch } from "./watch";

export interface JobFlags {
	readonly apply?: true;
	readonly acceptEdit?: true;
}

interface JobRequest<Item extends Place> extends Pick<
	Job<Item>,
	"folder" | "identity" | "rechecks" | "taskFor" | "markOf"
> {
	readonly subject: string;
	walk(watcher: Watcher, visitor: Visitor<Item>, unsettled?: AsyncIterable<string>): Promise<Walked>;
}

export function jobCommand(program: Program, name: string, description: string) {
	return program
		.command(name)
		.description(description)
		.option("--apply", "write the changes; without this they are only shown")
		.option("--job <folder>", "where to keep the progress and the old values (default: in ~/.safe-datastore)")
		.option("--accept-edit", "go on with a job whose script or file has changed");
}

export function openApi({ transport }: Session, store: string, { scope, ordered }: ImportOptions) {
	checkGameStore(store);
	return new (ordered ? OrderedApi : EntryApi)(transport, store, scope);
}

export function targetOf({ settings }: Session, command: string, path: string): string {
	return `${command} on ${settings.baseUrl}, universe ${settings.universeId}, ${path}`;
}

export async function startJob<Item extends Place>(session: Session, flags: JobFlags, request: JobRequest<Item>) {
	const folder = resolve(request.folder);
	const apply = flags.apply === true;
	if (apply) note(`Job: ${folder}`);
	const summary = await watch(session, { subject: request.subject, writes: apply }, (watcher) =>
		runJob<Item>({
			...request,
			folder,
			apply,
			acceptEdit: flags.acceptEdit === true,
			walk: (visitor, unsettled) => request.walk(watcher, visitor, unsettled),
			preview: (id, current, change) => printPreview(session.output, id, current, change),
		}),
	);
	printSummary(session.output, summary);
	return summary;
}

/** `locate` says where the job is kept, once the file has been read and has given its digest. */
export function startImport(
	session: Session,
	store: string,
	file: string,
	flags: JobFlags & ImportOptions & { readonly mayBeEmpty?: true },
	locate: (job: { subject: string; target: string; source: string }) => { folder: string; rechecks: boolean },
): Promise<JobSummary> {
	const { subject, path } = openApi(session, store, flags);
	const target = targetOf(session, "import", path);
	return Spool.use(async (spool: Spool<ImportItem>) => {
		const source = await loadImport(file, flags, spool, (error) =>
			session.output.problem({ error }, error.message),
		);
		if (spool.size === 0 && !flags.mayBeEmpty) throw new CloudError("invalidValue", `${file} holds no entries.`);
		const taskFor = importTasks(session.transport, session.queue, store, flags);
		if (flags.apply) noteUndo(file);
		return startJob<ImportItem>(session, flags, {
			...locate({ subject, target, source }),
			subject,
			identity: { target, source },
			taskFor,
			markOf: ({ change }) => digest(JSON.stringify(change)).slice(0, 16),
			walk: (watcher, visitor) => walkSpool(spool, watcher, visitor),
		});
	});
}

export function isAllDone({ applied, stopped, skipped, failed, unknown }: JobSummary): boolean {
	return applied && !stopped && skipped + failed + unknown === 0;
}
