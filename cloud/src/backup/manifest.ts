import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { writeWhole } from "../bulk/jobFolder";
import { decodeText } from "../bulk/readEntries";
import { digest, digestFile } from "../digest";
import { CloudError, expected } from "../errors";
import { parseJson } from "../validation/parseJson";
import { checkShape } from "../validation/shape";

export const MANIFEST = "manifest.json";

const partShape = z.object({
	store: z.string(),
	/** Set for an ordered store, whose scopes Open Cloud cannot list. */
	orderedScopes: z.array(z.string()).optional(),
	file: z.string().regex(/^[\w-]+\.jsonl$/, "expected the name of a file in the backup's folder"),
	/** These three are set once the file is whole. */
	entries: z.int().optional(),
	sha256: z.string().optional(),
	leftOut: z.array(z.string()).optional(),
});

const manifestShape = z.object({
	safeBackup: z.literal(1, "expected 1. Update this tool"),
	complete: z.boolean(),
	baseUrl: z.string(),
	universeId: z.string(),
	startedAt: z.string(),
	finishedAt: z.string().optional(),
	stores: z.array(partShape),
});

export type Part = z.infer<typeof partShape>;
export type Manifest = z.infer<typeof manifestShape>;

/** The digest keeps apart the names that a file system would not. */
export function newPart(store: string, orderedScopes?: string[]): Part {
	const name = `${store.replace(/[^\w-]+/g, "_")}-${digest(JSON.stringify([store, orderedScopes])).slice(0, 12)}`;
	return { store, orderedScopes, file: `${name}.jsonl` };
}

export function readManifest(folder: string): Manifest | undefined {
	const file = join(folder, MANIFEST);
	try {
		return existsSync(file) ? checkShape(manifestShape, parseJson(decodeText(readFileSync(file)))) : undefined;
	} catch (thrown) {
		throw expected(thrown).about(file);
	}
}

export function writeManifest(folder: string, manifest: Manifest): void {
	writeWhole(join(folder, MANIFEST), `${JSON.stringify(manifest, undefined, 2)}\n`);
}

export async function isIntact(folder: string, { file, sha256 }: Part): Promise<boolean> {
	const path = join(folder, file);
	return sha256 !== undefined && existsSync(path) && (await digestFile(path)) === sha256;
}

/** The manifest of a complete backup, with only the stores that are named, each as the backup wrote it. */
export async function openBackup(folder: string, names?: readonly string[]): Promise<Manifest> {
	const refuse = (reason: string) => new CloudError("invalidArgument", `Nothing was written. ${reason}`);
	const manifest = readManifest(folder);
	if (!manifest) throw refuse(`${folder} has no ${MANIFEST}, so it is not a backup.`);
	if (!manifest.complete) {
		throw refuse(
			`The backup in ${folder} is incomplete. Run backup again to finish it, or import its files one by one.`,
		);
	}
	const unknown = names?.find((name) => !manifest.stores.some(({ store }) => store === name));
	if (unknown !== undefined) throw refuse(`The backup has no store named ${unknown}.`);
	const stores = manifest.stores.filter(({ store }) => names?.includes(store) ?? true);
	for (const part of stores) {
		if (await isIntact(folder, part)) continue;
		throw refuse(
			`${join(folder, part.file)} is missing or has changed since the backup. To use it anyway, import it.`,
		);
	}
	return { ...manifest, stores };
}
