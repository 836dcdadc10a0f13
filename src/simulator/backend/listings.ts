import { Address, Entry, latestOf, Revision, StoreRecord } from "./records";
import { Storage } from "./storage";

/** With `excludeDeleted`, one request looks at no more keys than this. */
const MAX_KEYS_INSPECTED = 512;

/** One page, and the position after which the next begins. `last` is absent when nothing follows. */
export interface Page<T, Position> {
	readonly items: T[];
	readonly last?: Position;
}

interface Scan<T, Position> {
	/** True of a leading run of the items, and of no others. */
	readonly isBefore: (item: T) => boolean;
	/** Once true, true of all that follow. */
	readonly isBeyond?: (item: T) => boolean;
	/** Default: every item. */
	readonly isShown?: (item: T) => boolean;
	readonly positionOf: (item: T) => Position;
	readonly pageSize: number;
	readonly maxInspected?: number;
	readonly backwards?: boolean;
}

function scan<T extends defined, Position>(sorted: readonly T[], rules: Scan<T, Position>): Page<T, Position> {
	const size = sorted.size();
	const itemAt = (index: number): T => sorted[rules.backwards ? size - 1 - index : index];
	let first = 0;
	let high = size;
	while (first < high) {
		const middle = math.floor((first + high) / 2);
		if (rules.isBefore(itemAt(middle))) first = middle + 1;
		else high = middle;
	}

	const items: T[] = [];
	for (const index of $range(first, size - 1)) {
		const item = itemAt(index);
		if (rules.isBeyond?.(item)) break;
		if (items.size() >= rules.pageSize || index - first === rules.maxInspected) {
			return { items, last: rules.positionOf(itemAt(index - 1)) };
		}
		if (rules.isShown?.(item) ?? true) items.push(item);
	}
	return { items };
}

function sortedEntries(store: StoreRecord | undefined, precedes: (a: Entry, b: Entry) => boolean): readonly Entry[] {
	if (store === undefined) return [];
	if (store.sorted === undefined) {
		const entries: Entry[] = [];
		for (const [, entry] of store.entries) entries.push(entry);
		store.sorted = entries.sort(precedes);
	}
	return store.sorted;
}

export interface NameQuery {
	readonly prefix: string;
	readonly pageSize: number;
}

function byName<T>(nameOf: (item: T) => string, { prefix, pageSize }: NameQuery, after: string | undefined) {
	return {
		isBefore: (item: T) => nameOf(item) < prefix || (after !== undefined && nameOf(item) <= after),
		isBeyond: (item: T) => nameOf(item).sub(1, prefix.size()) !== prefix,
		positionOf: nameOf,
		pageSize,
	};
}

export function listStores(storage: Storage, query: NameQuery, after?: string): Page<StoreRecord, string> {
	const stores: StoreRecord[] = [];
	for (const [, store] of storage.standardStores) stores.push(store);
	stores.sort((a, b) => a.name < b.name);
	return scan(
		stores,
		byName((store: StoreRecord) => store.name, query, after),
	);
}

export interface KeyQuery extends NameQuery {
	readonly store: string;
	readonly excludeDeleted: boolean;
}

/** The prefix and the positions are paths, with the scope in front. */
export function listKeys(storage: Storage, query: KeyQuery, after?: string): Page<Entry, string> {
	const entries = sortedEntries(storage.standardStores.get(query.store), (a, b) => a.address.path < b.address.path);
	return scan(entries, {
		...byName((entry: Entry) => entry.address.path, query, after),
		isShown: (entry) =>
			entry.listedTime <= storage.unixMillis() &&
			(query.excludeDeleted ? latestOf(entry).content !== undefined : !storage.isPurged(entry)),
		maxInspected: query.excludeDeleted ? MAX_KEYS_INSPECTED : undefined,
	});
}

/** The bounds are inclusive. */
export interface RangeQuery {
	readonly ascending: boolean;
	readonly min: number;
	readonly max: number;
	readonly pageSize: number;
}

/** Ties go by the order of writing, which is as good as any: Roblox's are not in key order. */
export interface Rank {
	readonly amount: number;
	readonly serial: number;
}

function outranks(a: Rank, b: Rank): boolean {
	return a.amount < b.amount || (a.amount === b.amount && a.serial < b.serial);
}

function byRank<T>(rankOf: (item: T) => Rank, query: RangeQuery, after: Rank | undefined) {
	const { ascending, min, max, pageSize } = query;
	const isPast = (rank: Rank) => after === undefined || (ascending ? outranks(after, rank) : outranks(rank, after));
	return {
		isBefore: (item: T) =>
			!isPast(rankOf(item)) || (ascending ? rankOf(item).amount < min : rankOf(item).amount > max),
		isBeyond: (item: T) => (ascending ? rankOf(item).amount > max : rankOf(item).amount < min),
		positionOf: rankOf,
		pageSize,
		backwards: !ascending,
	};
}

export function listVersions(
	storage: Storage,
	address: Address,
	query: RangeQuery,
	after?: Rank,
): Page<Revision, Rank> {
	const rankOf = ({ updatedTime, serial }: Revision) => ({ amount: updatedTime, serial });
	return scan(storage.history(address), byRank(rankOf, query, after));
}

export interface SortedQuery extends RangeQuery {
	readonly store: string;
	readonly scope: string;
}

function rankOfEntry(entry: Entry): Rank {
	const { content, serial } = latestOf(entry);
	return { amount: content?.value as number, serial };
}

export function listSorted(storage: Storage, query: SortedQuery, after?: Rank): Page<Entry, Rank> {
	const entries = sortedEntries(storage.orderedStores.get(query.store), (a, b) =>
		outranks(rankOfEntry(a), rankOfEntry(b)),
	);
	return scan(entries, {
		...byRank(rankOfEntry, query, after),
		isShown: (entry) => entry.address.scope === query.scope,
	});
}
