import { basename, join } from "node:path";
import { DEFAULT_SCOPE } from "../../../../src/shared/limits";
import { openBackup, type Part } from "../../backup/manifest";
import { takeBackup } from "../../backup/takeBackup";
import { resumeExport } from "../../bulk/exportStore";
import { Completion, defaultJobFolder } from "../../bulk/jobFolder";
import { expected } from "../../errors";
import { repeated } from "../arguments";
import { printExport } from "../jobReport";
import { isAllDone, jobCommand, startImport, targetOf } from "../jobs";
import { note } from "../output";
import { connect, exitWith, type Program } from "../session";
import { watch } from "../watch";

function tellLeftOut(stores: readonly Part[]): void {
	for (const { store, leftOut = [] } of stores) {
		if (leftOut.length === 0) continue;
		note(`${store}: the backup lacks ${leftOut.length} that Open Cloud could not read. Its manifest names them.`);
		exitWith("skipped");
	}
}

export function addBackupCommands(program: Program): void {
	program
		.command("backup")
		.description("copy every standard store and scope, and the ordered stores that are named, to a folder")
		.argument("<folder>")
		.option("--ordered <name>", "an ordered store to copy too; repeatable", repeated)
		.option("--ordered-scope <scope>", `their scope; repeatable (default: ${DEFAULT_SCOPE})`, repeated)
		.action(async (folder, { ordered = [], orderedScope: orderedScopes = [DEFAULT_SCOPE] }) => {
			const session = connect(program);
			const { transport, settings, output } = session;
			const { complete, stores } = await takeBackup({
				baseUrl: settings.baseUrl,
				universeId: String(settings.universeId),
				transport,
				folder,
				ordered,
				orderedScopes,
				async copy(subject, source, file) {
					try {
						const summary = await watch(session, { subject }, (watcher) =>
							resumeExport(source, file, watcher),
						);
						printExport(output, subject, summary);
						return summary;
					} catch (thrown) {
						const error = expected(thrown);
						return void output.problem({ error }, error.message);
					}
				},
			});
			const entries = stores.reduce((sum, part) => sum + (part.entries ?? 0), 0);
			tellLeftOut(stores);
			if (!complete) exitWith("failed");
			output.result(
				{ summary: { folder, complete, stores: stores.length, entries } },
				complete
					? `The backup in ${folder} is complete: ${entries} entries of ${stores.length} stores.`
					: `The backup in ${folder} is incomplete. Run the same command again for what remains.`,
			);
		});

	jobCommand(program, "restore-backup", "import each store of a backup")
		.argument("<folder>")
		.option("--store <name>", "only this store; repeatable", repeated)
		.action(async (folder, flags) => {
			const session = connect(program);
			const { universeId, startedAt, stores } = await openBackup(folder, flags.store);
			const backup = `the backup of universe ${universeId} from ${startedAt}`;
			note(`Into universe ${session.settings.universeId}: ${backup}.`);
			const job = flags.job ?? defaultJobFolder("restore-backup", targetOf(session, "restore-backup", backup));
			const completions = stores.map((part) => new Completion(join(job, basename(part.file, ".jsonl")), part));
			const rechecks = completions.every((completion) => completion.isNoted());

			let isDone = true;
			for (const { store, file, orderedScopes } of stores) {
				const ordered = orderedScopes !== undefined;
				session.output.result({ store, ordered }, `${store}${ordered ? " (ordered)" : ""}:`);
				const options = { ...flags, scope: DEFAULT_SCOPE, ordered, mayBeEmpty: true } as const;
				const locate = () => ({ folder: join(job, basename(file, ".jsonl")), rechecks });
				const summary = await startImport(session, store, join(folder, file), options, locate);
				if (summary.stopped) return;
				isDone &&= isAllDone(summary);
			}
			tellLeftOut(stores);
			if (isDone) for (const completion of completions) completion.note();
		});
}
