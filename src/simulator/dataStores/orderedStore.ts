import { DEFAULT_SCOPE, MAX_BATCH_KEYS, MAX_SORTED_PAGE_SIZE } from "../../shared/limits";
import { listSorted, Rank } from "../backend/listings";
import { Entry, latestOf } from "../backend/records";
import { ERRORS, missingArgument } from "../errorText";
import { Request } from "../network/request";
import { isInteger } from "./checks";
import { GlobalStore } from "./globalStore";
import { ListingPages } from "./pages";

function boundOr(fallback: number, bound: unknown): number {
	if (bound === undefined) return fallback;
	if (!isInteger(bound)) error(ERRORS.boundNotInteger, 0);
	return bound;
}

/** Imitates `OrderedDataStore`. */
export class OrderedStore extends GlobalStore {
	readonly ClassName = "OrderedDataStore";

	GetSortedAsync(ascending?: boolean, pageSize?: number, minValue?: unknown, maxValue?: unknown) {
		const { client } = this;
		const { store, scope = DEFAULT_SCOPE } = this.handle;
		if (ascending === undefined) error(missingArgument(1), 0);
		if (pageSize === undefined) error(missingArgument(2), 0);
		if (!(pageSize >= 1 && pageSize <= MAX_SORTED_PAGE_SIZE)) error(ERRORS.pageSize, 0);
		const min = boundOr(-math.huge, minValue);
		const max = boundOr(math.huge, maxValue);
		if (max < min) error(ERRORS.boundsReversed, 0);
		const query = { store, scope, ascending, min, max, pageSize: math.floor(pageSize) };
		return new ListingPages<Entry, Rank>(client, {
			className: "DataStorePages",
			request: { method: "GetSortedAsync", trip: "read", budget: "OrderedList", cost: 1, store },
			fetch: (after) => listSorted(client.parts.storage, query, after),
			describe: (entry) => ({ key: entry.address.key, value: latestOf(entry).content?.value }),
		});
	}

	BatchGetAsync(keys: readonly defined[]): Map<string, { value: unknown }> {
		const { client } = this;
		const cost = keys.size();
		if (cost < 1 || cost > MAX_BATCH_KEYS) error(`BatchGetAsync takes 1 to ${MAX_BATCH_KEYS} keys`, 0);
		const addresses = keys.map((key) => this.target(key).address);
		const request: Request = {
			method: "BatchGetAsync",
			trip: "read",
			budget: "OrderedRead",
			cost,
			store: this.Name,
		};
		return client.call(request, () => {
			const found = new Map<string, { value: unknown }>();
			for (const address of addresses) {
				const revision = client.parts.storage.current(address);
				if (revision !== undefined) found.set(address.key, { value: revision.content.value });
			}
			return found;
		});
	}
}
