import { CloudError, expected } from "../errors";
import { EntryApi, undefinedIfMissing } from "../writes/entryApi";
import { OrderedApi } from "../writes/orderedApi";
import { listEveryScope } from "./listKeys";

/** Roblox does not say whether a store that does not exist lists as empty or as missing. */
export async function firstOf<T>(listing: AsyncGenerator<T>): Promise<T | undefined> {
	const first = await listing.next().catch(undefinedIfMissing);
	return first?.done === false ? first.value : undefined;
}

/** For a hint about the other kind of store, which the API key need not be allowed to see. */
async function hasAny(listing: AsyncGenerator<unknown>): Promise<boolean> {
	const first = await firstOf(listing).catch(expected);
	return first !== undefined && !(first instanceof CloudError);
}

/** Throws unless a standard store of this name has, or has lately had, a key. */
export async function checkStoreExists(api: EntryApi): Promise<void> {
	if (await firstOf(listEveryScope(api, { includeRemoved: true }))) return;
	const reason = (await hasAny(new OrderedApi(api.transport, api.store, api.scope).list()))
		? "this is an ordered store, which needs --ordered."
		: "there is no standard store of this name. Check the name, its capitals and the universe ID.";
	throw new CloudError("notFound", reason).about(api.store);
}

export async function emptyOrderedError({ transport, store, subject }: OrderedApi): Promise<CloudError> {
	const reason = (await hasAny(listEveryScope(new EntryApi(transport, store))))
		? "no ordered store of this name has entries, but a standard one does, which takes no --ordered."
		: "no ordered store of this name and scope has entries. Check them, and the universe ID.";
	return new CloudError("notFound", reason).about(subject);
}

/** Throws the reason why a listing found nothing, unless it is that all the store's keys have been removed. */
export async function explainEmpty(api: EntryApi | OrderedApi, prefix: string): Promise<void> {
	const noMatch = `no key of the scope ${api.scope} ${prefix ? `starts with ${JSON.stringify(prefix)}` : "exists"}`;
	if (api instanceof OrderedApi) {
		if (prefix && (await firstOf(api.list()))) throw new CloudError("notFound", `${api.store}: ${noMatch}.`);
		throw await emptyOrderedError(api);
	}
	const other = await firstOf(listEveryScope(api));
	if (!other) return checkStoreExists(api);
	const example = `The store has, for example, the key ${JSON.stringify(other.key)} in the scope ${other.scope}.`;
	throw new CloudError("notFound", `${api.store}: ${noMatch}. ${example}`);
}
