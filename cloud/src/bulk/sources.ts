import { CloudError, expected } from "../errors";
import type { Transport } from "../http/transport";
import { readLatest } from "../profiles/locks";
import { explainEmpty } from "../stores/explainEmpty";
import { listEveryScope, listKeys } from "../stores/listKeys";
import { checkKey } from "../validation/names";
import { EntryApi } from "../writes/entryApi";
import { OrderedApi } from "../writes/orderedApi";
import type { Copy, Place } from "./entryLines";

/** An ordered store's listing has the values too. */
export type Listed = Place & { readonly value?: number };

/** Entries of one store to be copied out. */
export interface Source {
	readonly listing: AsyncIterable<Listed>;
	read(listed: Listed): Promise<Copy | undefined>;
}

/** Which keys of a scope a command is to visit: those named, or else those with the prefix. */
export interface Selection {
	readonly key?: readonly string[];
	readonly prefix?: string;
}

export function missingEntry(): CloudError {
	return new CloudError("notFound", "there is no such entry. Check the names, the scope and the universe ID.");
}

async function* listScope(api: EntryApi | OrderedApi, prefix: string): AsyncGenerator<Listed> {
	if (api instanceof EntryApi) for await (const key of listKeys(api, { prefix })) yield { key };
	else for await (const entry of api.list()) if (entry.key.startsWith(prefix)) yield { ...entry, ordered: true };
}

/** Finding nothing is nearly always a mistake in a name, so that throws, with the cause. */
export async function* select(
	api: EntryApi | OrderedApi,
	{ key: keys, prefix = "" }: Selection,
): AsyncGenerator<Listed> {
	for (const key of keys ?? []) yield { key, ordered: api instanceof OrderedApi || undefined };
	if (keys) return;
	let isEmpty = true;
	try {
		for await (const listed of listScope(api, prefix)) {
			isEmpty = false;
			yield listed;
		}
	} catch (thrown) {
		if (!isEmpty || expected(thrown).status !== 404) throw thrown;
	}
	if (isEmpty) await explainEmpty(api, prefix);
}

export function scopeSource(api: EntryApi | OrderedApi, selection: Selection): Source {
	const readOrdered = async (ordered: OrderedApi, { key, value }: Listed): Promise<Copy | undefined> => {
		value ??= await ordered.read(checkKey(key));
		return value === undefined ? undefined : { value };
	};
	return {
		listing: select(api, selection),
		async read(listed) {
			const copy = await (api instanceof EntryApi
				? readLatest(api, checkKey(listed.key))
				: readOrdered(api, listed));
			if (!copy && selection.key) throw missingEntry();
			return copy;
		},
	};
}

export function everyScopeSource(transport: Transport, store: string): Source {
	return {
		listing: listEveryScope(new EntryApi(transport, store)),
		read: ({ scope, key }) => readLatest(new EntryApi(transport, store, scope), checkKey(key)),
	};
}

export function orderedScopesSource(transport: Transport, store: string, scopes: readonly string[]): Source {
	async function* listScopes(): AsyncGenerator<Listed> {
		for (const scope of scopes) {
			for await (const listed of listScope(new OrderedApi(transport, store, scope), ""))
				yield { ...listed, scope };
		}
	}
	return { listing: listScopes(), read: async ({ value = 0 }) => ({ value }) };
}
