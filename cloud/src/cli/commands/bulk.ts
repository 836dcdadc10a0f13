import { basename } from "node:path";
import type { Place } from "../../bulk/entryLines";
import { exportStore } from "../../bulk/exportStore";
import { Completion, defaultJobFolder, importJobFolder } from "../../bulk/jobFolder";
import { loadScript } from "../../bulk/loadScript";
import { missingEntry, scopeSource, select, type Selection } from "../../bulk/sources";
import { entryTask } from "../../bulk/tasks";
import { walkListing } from "../../bulk/walk";
import { checkGameStore } from "../../profiles/journals";
import { transformData } from "../../profiles/transformData";
import { EntryApi } from "../../writes/entryApi";
import { keyOption, orderedOption, prefixOption, scopeOption } from "../arguments";
import { printExport } from "../jobReport";
import { isAllDone, jobCommand, openApi, startImport, startJob, targetOf } from "../jobs";
import { connect, type Program } from "../session";
import { watch } from "../watch";

/** A key that was removed after a write to it is no longer listed, yet that write's fate must be told. */
async function* keysToTransform(api: EntryApi, selection: Selection, unsettled?: AsyncIterable<string>) {
	const { key: named, prefix = "" } = selection;
	for await (const key of unsettled ?? []) if (!named && key.startsWith(prefix)) yield { key };
	yield* select(api, selection);
}

export function addBulkCommands(program: Program): void {
	program
		.command("export")
		.description("write a store's entries to a JSON Lines file")
		.argument("<store>")
		.argument("<file>")
		.addOption(scopeOption())
		.addOption(orderedOption())
		.addOption(keyOption().conflicts("prefix"))
		.addOption(prefixOption())
		.action(async (store, file, flags) => {
			const session = connect(program);
			const api = openApi(session, store, flags);
			const summary = await watch(session, api, (watcher) => exportStore(scopeSource(api, flags), file, watcher));
			printExport(session.output, `${store}, scope ${flags.scope},`, summary);
		});

	jobCommand(program, "import", "write the entries of a JSON Lines file to a store")
		.argument("<store>")
		.argument("<file>")
		.addOption(scopeOption())
		.addOption(orderedOption())
		.addOption(keyOption())
		.action(async (store, file, flags) => {
			let completion: Completion | undefined;
			const summary = await startImport(connect(program), store, file, flags, ({ subject, target, source }) => {
				const folder =
					flags.job ?? importJobFolder(`import-${subject}`, target, file, source, flags.apply === true);
				completion = new Completion(folder, source);
				// A few named keys cost little to look at again.
				return { folder, rechecks: completion.isNoted() || flags.key !== undefined };
			});
			if (isAllDone(summary) && !flags.key) completion?.note();
		});

	jobCommand(program, "transform", "change each entry with a script, exactly once")
		.argument("<store>")
		.argument("<script>", "a module whose default export maps a value to its new value, or to undefined")
		.addOption(scopeOption())
		.addOption(keyOption().conflicts("prefix"))
		.addOption(prefixOption())
		.action(async (store, file, flags) => {
			checkGameStore(store);
			const session = connect(program);
			const api = new EntryApi(session.transport, store, flags.scope);
			const { script, source, reshape } = await loadScript(file);
			const target = targetOf(session, "transform", api.path);
			await startJob<Place>(session, flags, {
				subject: api.subject,
				// Not by content: a repaired script must find the entries that its first version has changed.
				folder: flags.job ?? defaultJobFolder(`transform-${api.subject}`, `${target} ${basename(file)}`),
				identity: { target, source },
				taskFor: ({ key }) =>
					entryTask(api, key, (current) => {
						if (!current && flags.key) throw missingEntry();
						return current && transformData(key, current, script, reshape);
					}),
				walk: (watcher, visitor, unsettled) =>
					walkListing(keysToTransform(api, flags, unsettled), watcher, visitor),
			});
		});
}
