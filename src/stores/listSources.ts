import { Address, makeAddress } from "../engine/address";
import { MAX_NAME_BYTES, MAX_SORTED_PAGE_SIZE } from "../shared/limits";
import { isProblem, Problem } from "../engine/problem";
import { CallOptions, METHODS } from "../scheduler/call";
import { JOURNAL_STORE } from "../shared/journalFormat";
import { isText, isWhole } from "../validation/names";
import { BOOLEAN, checkOptions, Rule, Rules, wholeNumber } from "../validation/options";
import { CALL_RULES, Keyed } from "./keyed";
import { Listing, PagedListing, Source } from "./listing";
import { Runtime } from "./runtime";

/** Options of `listStores`. */
export interface ListStoresOptions extends CallOptions {
	/** Only names that start with this. */
	readonly prefix?: string;
	/** Items in one request. Default: Roblox's. */
	readonly pageSize?: number;
	/** Where to start: what `cursor()` of an earlier listing gave. */
	readonly cursor?: string;
}

/** Options of `listKeys`. */
export interface ListKeysOptions extends ListStoresOptions {
	/** Also list keys removed in the last 30 days. */
	readonly includeRemoved?: boolean;
}

/** Options of `listVersions`. Times are Unix milliseconds, and inclusive. */
export interface ListVersionsOptions extends CallOptions {
	/** Oldest first. Default: newest first. */
	readonly ascending?: boolean;
	/** No version from before this. */
	readonly minTime?: number;
	/** No version from after this. */
	readonly maxTime?: number;
	/** Items in one request. Default: Roblox's. */
	readonly pageSize?: number;
}

/** Options of `listSorted`. Bounds are whole numbers, and inclusive. */
export interface ListSortedOptions extends CallOptions {
	/** Lowest first. Default: highest first. */
	readonly ascending?: boolean;
	/** No value below this. */
	readonly min?: number;
	/** No value above this. */
	readonly max?: number;
	/** Items in one request, 1 to 100. Default 100. */
	readonly pageSize?: number;
}

/** A data store of the experience. Times are Unix milliseconds. */
export interface StoreInfo {
	readonly name: string;
	readonly createdTime: number;
	readonly updatedTime: number;
}

/** A kept version of a key. */
export interface VersionInfo {
	/** What `getVersion` takes. */
	readonly version: string;
	/** Unix milliseconds. */
	readonly createdTime: number;
	/** Whether this version is a removal. */
	readonly isDeleted: boolean;
}

/** An entry of an ordered store. */
export interface SortedEntry {
	readonly key: string;
	readonly value: number;
}

const RANGE_ARGUMENT = 106;
const RANGE_ORDER = 107;
const MAX_INT32 = 2 ** 31 - 1;
/** Under allScopes a prefix is `scope/key`. */
const MAX_PREFIX_BYTES = 2 * MAX_NAME_BYTES + 1;

const PAGE_SIZE: Rule = { ...wholeNumber(1, MAX_INT32), code: RANGE_ARGUMENT };
const BOUND: Rule = { check: isWhole, accepts: "a whole number within 2^53", code: RANGE_ARGUMENT };
const TIME: Rule = { ...wholeNumber(1), accepts: "Unix milliseconds, a whole number above 0" };

const STORES_RULES: Rules<ListStoresOptions> = {
	...CALL_RULES,
	prefix: {
		check: (value) => isText(value) && value.size() <= MAX_PREFIX_BYTES,
		accepts: "the start of a name, in UTF-8",
	},
	pageSize: PAGE_SIZE,
	cursor: { check: isText, accepts: "a string from cursor()" },
};
const KEYS_RULES: Rules<ListKeysOptions> = { ...STORES_RULES, includeRemoved: BOOLEAN };
const VERSIONS_RULES: Rules<ListVersionsOptions> = {
	...CALL_RULES,
	ascending: BOOLEAN,
	minTime: TIME,
	maxTime: TIME,
	pageSize: PAGE_SIZE,
};
const SORTED_RULES: Rules<ListSortedOptions> = {
	...CALL_RULES,
	ascending: BOOLEAN,
	min: BOUND,
	max: BOUND,
	pageSize: { ...wholeNumber(1, MAX_SORTED_PAGE_SIZE), code: RANGE_ARGUMENT },
};

/** Checks options, and copies them because the pages are fetched later. */
function review<O extends object>(given: O | undefined, rules: Rules<O>): LuaTuple<[Partial<O>, Problem | undefined]> {
	const problem = checkOptions(given, rules);
	return $tuple(problem === undefined ? { ...given } : {}, problem);
}

function checkRange(low: number | undefined, high: number | undefined): Problem | undefined {
	if (low === undefined || high === undefined || low <= high) return undefined;
	return new Problem({
		kind: "invalidArgument",
		code: RANGE_ORDER,
		reason: `the range ${low} to ${high} is backwards. Swap its ends.`,
	});
}

function standardSource<T extends defined>(
	address: Address,
	rest: Pick<Source<T>, "open" | "convert" | "identify">,
): Source<T> {
	return { address, method: METHODS.inspect, requestType: "StandardList", ...rest };
}

export function listStores({ scheduler, engine }: Runtime, given?: ListStoresOptions): Listing<StoreInfo> {
	const [options, problem] = review(given, STORES_RULES);
	const source = standardSource<StoreInfo>(makeAddress("", "", false), {
		open: (cursor) =>
			engine.service().ListDataStoresAsync(options.prefix ?? "", options.pageSize ?? 0, cursor ?? ""),
		convert: (item) => {
			const { DataStoreName, CreatedTime, UpdatedTime } = item as DataStoreInfo;
			if (DataStoreName === JOURNAL_STORE) return undefined;
			return { name: DataStoreName, createdTime: CreatedTime, updatedTime: UpdatedTime };
		},
	});
	return new PagedListing(scheduler, source, options, problem);
}

export function listKeys({ runtime: { scheduler, engine }, place }: Keyed, given?: ListKeysOptions): Listing<string> {
	const [options, problem] = review(given, KEYS_RULES);
	const { prefix = "", pageSize = 0, includeRemoved = false } = options;
	const source = standardSource<string>(place, {
		open: (cursor) => engine.open(place).ListKeysAsync(prefix, pageSize, cursor ?? "", !includeRemoved),
		convert: (item) => (item as DataStoreKey).KeyName,
	});
	return new PagedListing(scheduler, source, options, problem);
}

export function listVersions(keyed: Keyed, key: unknown, given?: ListVersionsOptions): Listing<VersionInfo> {
	const { scheduler, engine } = keyed.runtime;
	const [options, problem] = review(given, VERSIONS_RULES);
	const { ascending = false, minTime, maxTime, pageSize = 0 } = options;
	const located = keyed.locate(key);
	const address = isProblem(located) ? keyed.place : located;
	const source = standardSource<VersionInfo>(address, {
		open: (_, last) => {
			const direction = ascending ? Enum.SortDirection.Ascending : Enum.SortDirection.Descending;
			const from = (ascending ? last?.createdTime : undefined) ?? minTime ?? 0;
			const to = (ascending ? undefined : last?.createdTime) ?? maxTime ?? 0;
			return engine.open(address).ListVersionsAsync(address.key!, direction, from, to, pageSize);
		},
		convert: (item) => {
			const { Version, CreatedTime, IsDeleted } = item as DataStoreObjectVersionInfo;
			return { version: Version, createdTime: CreatedTime, isDeleted: IsDeleted };
		},
		identify: (item) => item.version,
	});
	const fault = isProblem(located) ? located : (problem ?? checkRange(minTime, maxTime));
	return new PagedListing(scheduler, source, options, fault);
}

export function listSorted(
	{ runtime: { scheduler, engine }, place }: Keyed,
	given?: ListSortedOptions,
): Listing<SortedEntry> {
	const [options, problem] = review(given, SORTED_RULES);
	const { ascending = false, min, max, pageSize = MAX_SORTED_PAGE_SIZE } = options;
	const source: Source<SortedEntry> = {
		address: place,
		method: METHODS.sorted,
		requestType: "OrderedList",
		open: (_, last) => {
			const from = (ascending ? last?.value : undefined) ?? min;
			const to = (ascending ? undefined : last?.value) ?? max;
			return engine.open(place).GetSortedAsync(ascending, pageSize, from, to);
		},
		convert: (item) => ({ key: (item as SortedEntry).key, value: (item as SortedEntry).value }),
		identify: (item) => item.key,
	};
	return new PagedListing(scheduler, source, options, problem ?? checkRange(min, max));
}
