import { existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { z } from "zod";
import { CloudError, expected } from "../errors";
import { parseOrUndefined } from "../http/failures";
import { putBack } from "../profiles/copies";
import { checkSize } from "../validation/value";
import { readTwice, Unreadable } from "../writes/entryApi";
import { withDatabase } from "./database";
import { formatLine, idOf } from "./entryLines";
import type { Watcher } from "./forEach";
import { LineFile } from "./lineFile";
import { readLines } from "./readEntries";
import type { Listed, Source } from "./sources";
import { Spool } from "./spool";
import { walkListing } from "./walk";

export interface ExportSummary {
	readonly file: string;
	readonly complete: boolean;
	readonly exported: number;
	/** Exported as they are, but in need of repair before `import` takes them. */
	readonly unimportable: number;
	/** The entries that Open Cloud cannot read, or that no URL can address. */
	readonly leftOut: string[];
	readonly failed: number;
	readonly stopped?: string;
}

const placeShape = z.object({ key: z.string(), scope: z.string().optional() });

/** Notes the entries that an earlier run wrote. It gives up on a file that a power cut has damaged. */
async function recall(partial: string, written: Spool<true>): Promise<boolean> {
	for await (const [, line] of readLines(partial)) {
		const place = typeof line === "string" && placeShape.safeParse(parseOrUndefined(line)).data;
		if (!place) return false;
		await written.put(idOf(place), true);
	}
	return true;
}

async function copyEntries(source: Source, output: LineFile, watcher: Watcher, written?: Spool<true>) {
	const counts = { exported: written?.size ?? 0, unimportable: 0, leftOut: [] as string[], failed: 0 };
	const visit = async (id: string, listed: Listed): Promise<void> => {
		const copy = written?.has(id) ? undefined : await readTwice(() => source.read(listed));
		if (!copy) return;
		output.append(formatLine(listed, copy));
		counts.exported++;
		try {
			checkSize(putBack(copy.value, undefined));
		} catch (thrown) {
			counts.unimportable++;
			watcher.problem(id, expected(thrown).about("exported, but import will refuse it"));
		}
	};
	const failed = (error: CloudError, id: string) =>
		error instanceof Unreadable || error.kind === "invalidKey" ? counts.leftOut.push(id) : counts.failed++;
	const { stopped } = await walkListing(source.listing, watcher, { visit, failed });
	await output.sync();
	return { ...counts, stopped };
}

/**
 * Goes on from what `FILE.partial` holds. The file gets its name only once it is complete, so that no part of a store
 * passes for the whole. The caller keeps other processes out.
 */
export async function resumeExport(source: Source, file: string, watcher: Watcher): Promise<ExportSummary> {
	const partial = `${file}.partial`;
	const output = await LineFile.open(partial);
	const counts = await Spool.use(async (written: Spool<true>) => {
		if (await recall(partial, written)) return copyEntries(source, output, watcher, written);
		output.clear();
		return copyEntries(source, output, watcher);
	})
		.finally(() => output.close())
		.catch(async (thrown: unknown) => {
			if (output.isEmpty) await rm(partial);
			throw thrown;
		});
	if (counts.stopped || counts.failed > 0) return { file: partial, complete: false, ...counts };
	await rename(partial, file);
	return { file, complete: true, ...counts };
}

/** Starts afresh, as nothing says which store an earlier `FILE.partial` came from, or when. */
export function exportStore(source: Source, file: string, watcher: Watcher): Promise<ExportSummary> {
	return withDatabase(`${file}.partial.lock`, `exporting to ${file}`, async () => {
		if (existsSync(file))
			throw new CloudError("invalidArgument", `${file} exists. Move it, or choose another name.`);
		await rm(`${file}.partial`, { force: true });
		return resumeExport(source, file, watcher);
	});
}
