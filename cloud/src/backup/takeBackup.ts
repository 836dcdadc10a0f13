import { existsSync } from "node:fs";
import { mkdir, readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { withDatabase } from "../bulk/database";
import type { ExportSummary } from "../bulk/exportStore";
import { everyScopeSource, orderedScopesSource, type Source } from "../bulk/sources";
import { digestFile } from "../digest";
import { CloudError } from "../errors";
import type { Transport } from "../http/transport";
import { Client } from "../stores/client";
import { emptyOrderedError, firstOf } from "../stores/explainEmpty";
import { OrderedApi } from "../writes/orderedApi";
import { isIntact, MANIFEST, type Manifest, newPart, type Part, readManifest, writeManifest } from "./manifest";

export interface BackupRequest extends Pick<Manifest, "baseUrl" | "universeId"> {
	readonly transport: Transport;
	readonly folder: string;
	readonly ordered: readonly string[];
	readonly orderedScopes: readonly string[];
	/** Copies one store. It gives nothing if that could not begin. */
	copy(store: string, source: Source, file: string): Promise<ExportSummary | undefined>;
}

const LOCK = `${MANIFEST}.lock`;

async function resumeOrBegin({ folder, baseUrl, universeId }: BackupRequest): Promise<Manifest> {
	const refuse = (reason: string) => new CloudError("invalidArgument", `${folder} ${reason}. Choose another folder.`);
	const earlier = readManifest(folder);
	if (!earlier) {
		if ((await readdir(folder)).some((name) => !name.startsWith(MANIFEST))) throw refuse("is not empty");
		return { safeBackup: 1, complete: false, baseUrl, universeId, startedAt: new Date().toISOString(), stores: [] };
	}
	if (earlier.complete) throw refuse(`already holds a complete backup, finished at ${earlier.finishedAt}`);
	if (earlier.baseUrl === baseUrl && earlier.universeId === universeId) return earlier;
	throw refuse(`holds a backup of universe ${earlier.universeId} at ${earlier.baseUrl}`);
}

/** A mistyped name would otherwise give an empty file, and a backup that passes for complete. */
async function orderedPart({ transport, orderedScopes }: BackupRequest, store: string): Promise<Part> {
	const apis = orderedScopes.map((scope) => new OrderedApi(transport, store, scope));
	const scopes: string[] = [];
	for (const api of apis) if (await firstOf(api.list())) scopes.push(api.scope);
	if (scopes.length === 0) throw await emptyOrderedError(apis[0] ?? new OrderedApi(transport, store));
	return newPart(store, scopes);
}

/** The stores as they are now, with what an earlier run has finished or was told to take. */
async function planParts(request: BackupRequest, earlier: readonly Part[]): Promise<Part[]> {
	const parts = new Map<string, Part>();
	const add = (part: Part) => parts.set(part.file, part);
	for await (const { name } of new Client(request.transport).listStores()) add(newPart(name));
	for (const store of request.ordered) add(await orderedPart(request, store));
	for (const part of earlier) if (part.sha256 !== undefined || part.orderedScopes) add(part);
	if (parts.size > 0) return [...parts.values()];
	throw new CloudError("notFound", `Universe ${request.universeId} has no standard stores. Check its ID.`);
}

/** Copies each store to a file of its own, over however many runs it takes. */
export async function takeBackup(request: BackupRequest): Promise<Manifest> {
	const { transport, folder } = request;
	await mkdir(folder, { recursive: true, mode: 0o700 });
	return withDatabase(join(folder, LOCK), `backing up to ${folder}`, async () => {
		const manifest = await resumeOrBegin(request);
		manifest.stores = await planParts(request, manifest.stores);
		writeManifest(folder, manifest);

		for (const part of manifest.stores) {
			if (await isIntact(folder, part)) continue;
			const { store, orderedScopes } = part;
			const file = join(folder, part.file);
			// A file with no digest was finished just before a kill. One with a wrong digest has been damaged.
			if (existsSync(file)) await (part.sha256 ? rm(file) : rename(file, `${file}.partial`));
			part.sha256 = undefined;
			const source = orderedScopes
				? orderedScopesSource(transport, store, orderedScopes)
				: everyScopeSource(transport, store);
			const summary = await request.copy(store, source, file);
			if (summary?.stopped) return manifest;
			if (!summary?.complete) continue;
			Object.assign(part, {
				entries: summary.exported,
				sha256: await digestFile(file),
				leftOut: summary.leftOut,
			});
			writeManifest(folder, manifest);
		}
		if (manifest.stores.some(({ sha256 }) => sha256 === undefined)) return manifest;
		const complete = { ...manifest, complete: true, finishedAt: new Date().toISOString() };
		writeManifest(folder, complete);
		return complete;
	});
}
