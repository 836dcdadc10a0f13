import { appendFileSync, existsSync } from "node:fs";
import { open, rename } from "node:fs/promises";
import { CloudError, expected } from "../errors";
import { readLatest } from "../profiles/locks";
import { listKeys } from "../stores/listKeys";
import { checkKey } from "../validation/names";
import type { EntryApi } from "../writes/entryApi";
import { formatLine, parseLine } from "./entryLines";
import type { Watcher } from "./forEach";
import { walkKeys } from "./walk";

export interface ExportSummary {
	readonly file: string;
	readonly exported: number;
	/** Exported as they are, but in need of repair before `import` takes them. */
	readonly unimportable: number;
	readonly failed: number;
	readonly stopped?: string;
}

/** The file gets its name only once it is complete, so that no part of a store passes for the whole. */
export async function exportStore(
	api: EntryApi,
	file: string,
	prefix: string,
	watcher: Watcher,
): Promise<ExportSummary> {
	if (existsSync(file)) throw new CloudError("invalidArgument", `${file} exists. Move it, or choose another name.`);
	const partial = `${file}.partial`;
	const output = await open(partial, "w", 0o600);
	const counts = { exported: 0, unimportable: 0, failed: 0 };

	const exportEntry = async (key: string): Promise<void> => {
		const entry = await readLatest(api, checkKey(key));
		if (!entry) return;
		const line = formatLine(key, entry);
		// A synchronous write cannot interleave with another entry's.
		appendFileSync(output.fd, line);
		counts.exported++;
		try {
			parseLine(line);
		} catch (thrown) {
			counts.unimportable++;
			watcher.problem(key, expected(thrown).about("exported, but import will refuse it"));
		}
	};

	const visitor = { visit: exportEntry, failed: () => counts.failed++ };
	const { stopped } = await walkKeys(listKeys(api, { prefix }), watcher, visitor).finally(async () => {
		await output.sync();
		await output.close();
	});

	if (stopped || counts.failed > 0) return { file: partial, ...counts, stopped };
	await rename(partial, file);
	return { file, ...counts };
}
