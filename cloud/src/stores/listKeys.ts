import { z } from "zod";
import { listAll, prefixFilter } from "../http/paging";
import { keysPage } from "../http/replies";
import type { Query } from "../http/transport";
import { ALL_SCOPES } from "../validation/names";
import { checkShape } from "../validation/shape";
import type { EntryApi } from "../writes/entryApi";

export interface ScopedKey {
	readonly scope: string;
	readonly key: string;
}

export interface ListKeysOptions {
	readonly prefix?: string;
	/** Also list what was removed in the last 30 days. */
	readonly includeRemoved?: boolean;
}

export const listKeysShape = z.strictObject({ prefix: z.string().optional(), includeRemoved: z.boolean().optional() });

const MAX_KEYS_PAGE = 256;

function listIds(api: EntryApi, path: string, query: Query): AsyncGenerator<{ id: string }> {
	const request = { path, query: { maxPageSize: MAX_KEYS_PAGE, ...query }, reply: keysPage };
	return listAll(api.transport, api.subject, { budget: "StandardList", ...request });
}

export async function* listKeys(api: EntryApi, options: ListKeysOptions): AsyncGenerator<string> {
	const { prefix = "", includeRemoved: showDeleted } = checkShape(listKeysShape, options);
	for await (const { id } of listIds(api, api.path, { filter: prefixFilter(prefix), showDeleted })) {
		if (id.startsWith(prefix)) yield id;
	}
}

export async function* listEveryScope(
	api: EntryApi,
	options: Pick<ListKeysOptions, "includeRemoved"> = {},
): AsyncGenerator<ScopedKey> {
	const { includeRemoved: showDeleted } = checkShape(listKeysShape.omit({ prefix: true }), options);
	for await (const { id } of listIds(api, `${api.storePath}/scopes/${ALL_SCOPES}/entries`, { showDeleted })) {
		const [scope = "", ...key] = id.split("/");
		yield { scope, key: key.join("/") };
	}
}
