import { basename, resolve } from "node:path";
import { exportStore } from "../../bulk/exportStore";
import type { Visitor, Watcher } from "../../bulk/forEach";
import { defaultJobFolder } from "../../bulk/journal";
import { type ImportItem, loadImport } from "../../bulk/loadImport";
import { loadScript } from "../../bulk/loadScript";
import { type Job, runJob } from "../../bulk/runJob";
import { Spool } from "../../bulk/spool";
import { type Walked, walkKeys, walkSpool } from "../../bulk/walk";
import { putBack } from "../../profiles/copies";
import { transformData } from "../../profiles/transformData";
import { listKeys } from "../../stores/listKeys";
import { EntryApi } from "../../writes/entryApi";
import { prefixOption, scopeOption } from "../arguments";
import { printPreview, printSummary } from "../jobReport";
import { note } from "../output";
import { connect, EXIT, type Program, type Session } from "../session";
import { watch } from "../watch";

interface JobFlags {
	readonly scope: string;
	readonly apply?: true;
	readonly job?: string;
	readonly acceptEdit?: true;
}

interface JobRequest<Item> extends Pick<Job<Item>, "api" | "edit"> {
	readonly command: string;
	readonly source: string;
	/** Tells this job from others on the same store, when no folder is given. */
	readonly name: string;
	walk(watcher: Watcher, visitor: Visitor<Item>, unsettled?: AsyncIterable<string>): Promise<Walked>;
}

async function startJob<Item>(session: Session, flags: JobFlags, request: JobRequest<Item>): Promise<void> {
	const { api, command, source, name } = request;
	const { settings, output } = session;
	const target = `${command} on ${settings.baseUrl}, universe ${settings.universeId}, ${api.path}`;
	const folder = resolve(flags.job ?? defaultJobFolder(`${command}-${api.subject}`, `${target} ${name}`));
	const apply = flags.apply === true;
	if (apply) note(`Job: ${folder}`);
	const summary = await watch(session, { subject: api.subject, writes: apply }, (watcher) =>
		runJob<Item>({
			...request,
			folder,
			apply,
			identity: { target, source },
			acceptEdit: flags.acceptEdit === true,
			walk: (visitor, unsettled) => request.walk(watcher, visitor, unsettled),
			preview: (key, current, change) => printPreview(output, key, current, change),
		}),
	);
	printSummary(output, summary);
}

/** A key that was removed after a write to it is no longer listed, yet that write's fate must be told. */
async function* keysToTransform(
	api: EntryApi,
	prefix: string,
	unsettled?: AsyncIterable<string>,
): AsyncGenerator<string> {
	for await (const key of unsettled ?? []) if (key.startsWith(prefix)) yield key;
	for await (const key of listKeys(api, { prefix })) yield key;
}

export function addBulkCommands(program: Program): void {
	const jobCommand = (name: string, description: string) =>
		program
			.command(name)
			.description(description)
			.argument("<store>")
			.addOption(scopeOption())
			.option("--apply", "write the changes; without this they are only shown")
			.option("--job <folder>", "where to keep the journal and the old values (default: in ~/.safe-datastore)")
			.option("--accept-edit", "go on with a job whose script or file has changed");

	program
		.command("export")
		.description("write a store's entries to a JSON Lines file")
		.argument("<store>")
		.argument("<file>")
		.addOption(scopeOption())
		.addOption(prefixOption())
		.action(async (store, file, { scope, prefix = "" }) => {
			const session = connect(program);
			const api = new EntryApi(session.transport, store, scope);
			const summary = await watch(session, api, (watcher) => exportStore(api, file, prefix, watcher));
			const lines = [`Exported ${summary.exported} entries of ${store}, scope ${scope}, to ${summary.file}.`];
			if (summary.file !== file) {
				lines.push(
					`The export is incomplete, because ${summary.stopped ?? `${summary.failed} could not be read`}.`,
				);
				process.exitCode = EXIT.failed;
			}
			session.output.result({ summary }, ...lines);
		});

	jobCommand("import", "write the entries of a JSON Lines file to a store")
		.argument("<file>")
		.action(async (store, file, flags) => {
			const session = connect(program);
			const api = new EntryApi(session.transport, store, flags.scope);
			await Spool.use(async (spool: Spool<ImportItem>) => {
				const source = await loadImport(file, spool, (error) =>
					session.output.problem({ error }, error.message),
				);
				await startJob<ImportItem>(session, flags, {
					command: "import",
					api,
					source,
					name: source,
					edit: (_key, { change }, current) => ({ ...change, value: putBack(change.value, current?.value) }),
					walk: (watcher, visitor) => walkSpool(spool, watcher, visitor),
				});
			});
		});

	jobCommand("transform", "change each entry with a script, exactly once")
		.argument("<script>", "a module whose default export maps a value to its new value, or to undefined")
		.addOption(prefixOption())
		.action(async (store, file, { prefix = "", ...flags }) => {
			const session = connect(program);
			const api = new EntryApi(session.transport, store, flags.scope);
			const { script, source, reshape } = await loadScript(file);
			await startJob<true>(session, flags, {
				command: "transform",
				api,
				source,
				// Not the content: a repaired script must find the entries that its first version has changed.
				name: basename(file),
				edit: (key, _item, current) => current && transformData(key, current, script, reshape),
				walk: (watcher, visitor, unsettled) =>
					walkKeys(keysToTransform(api, prefix, unsettled), watcher, visitor),
			});
		});
}
