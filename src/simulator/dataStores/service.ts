import { DEFAULT_SCOPE, MAX_RATE_LIMIT, REQUEST_TYPES, RequestType } from "../../shared/limits";
import { listStores } from "../backend/listings";
import { StoreRecord } from "../backend/records";
import { ERRORS } from "../errorText";
import { instanceWith } from "../instance";
import { ReadableBudget } from "../network/budgets";
import { checkName, enumName, isInteger, toText } from "./checks";
import { Client } from "./client";
import { GlobalStore } from "./globalStore";
import { OrderedStore } from "./orderedStore";
import { fromCursor, ListingPages, pageSizeOr, toCursor } from "./pages";
import { StandardStore } from "./standardStore";

const DEFAULT_STORE_PAGE_SIZE = 32;

/**
 * The legacy request types, in the order of their numbers. Roblox does not say how they relate to the eight budgets,
 * so each reads the least of those that it would use.
 */
const LEGACY_TYPES: readonly (readonly [name: string, budgets: readonly ReadableBudget[]])[] = [
	["GetAsync", ["StandardRead"]],
	["SetIncrementAsync", ["StandardWrite"]],
	["UpdateAsync", ["StandardRead", "StandardWrite"]],
	["GetSortedAsync", ["OrderedList"]],
	["SetIncrementSortedAsync", ["OrderedWrite"]],
	["OnUpdate", ["Legacy", "StandardRead"]],
	["ListAsync", ["StandardList"]],
	["GetVersionAsync", ["Legacy", "StandardRead"]],
	["RemoveVersionAsync", ["Legacy", "StandardRemove"]],
];
const TYPE_NAMES = [...LEGACY_TYPES.map(([name]) => name), ...REQUEST_TYPES];

function isCurrentType(name: string): name is RequestType {
	return REQUEST_TYPES.includes(name as RequestType);
}

function typeName(requestType: unknown): string {
	const name = enumName(requestType, TYPE_NAMES);
	return TYPE_NAMES.includes(name) ? name : error(`${name} is not a DataStoreRequestType`, 0);
}

function budgetsOf(name: string): readonly ReadableBudget[] {
	return isCurrentType(name) ? [name] : LEGACY_TYPES[TYPE_NAMES.indexOf(name)][1];
}

function isWithin(amount: unknown, max: number): amount is number {
	return isInteger(amount) && amount >= 0 && amount <= max;
}

class Service {
	readonly ClassName = "DataStoreService";
	private readonly handles = new Map<string, GlobalStore>();
	private handleCount = 0;

	constructor(
		private readonly client: Client,
		private readonly isPublished: boolean,
	) {}

	GetDataStore(name: unknown, scope?: unknown, options?: { readonly AllScopes?: boolean }): GlobalStore {
		if (options?.AllScopes !== true) return this.open(name, scope ?? DEFAULT_SCOPE, false);
		if (scope !== "") error("DataStore scope should be an empty string when AllScopes is set", 0);
		return this.open(name, undefined, false);
	}

	GetOrderedDataStore(name: unknown, scope: unknown = DEFAULT_SCOPE): GlobalStore {
		return this.open(name, scope, true);
	}

	GetGlobalDataStore(): GlobalStore {
		return this.open("__global__", "u", false);
	}

	ListDataStoresAsync(prefix = "", pageSize?: number, cursor?: string) {
		const { client } = this;
		this.requirePublished();
		const query = { prefix: toText(prefix), pageSize: pageSizeOr(DEFAULT_STORE_PAGE_SIZE, pageSize) };
		return new ListingPages<StoreRecord, string>(
			client,
			{
				className: "DataStoreListingPages",
				request: { method: "ListDataStoresAsync", trip: "read", budget: "StandardList", cost: 1 },
				fetch: (after) => listStores(client.parts.storage, query, after),
				describe: (store) =>
					instanceWith("DataStoreInfo", {
						DataStoreName: store.name,
						CreatedTime: store.createdTime,
						UpdatedTime: store.updatedTime,
					}),
				cursorOf: toCursor,
			},
			fromCursor(cursor),
		);
	}

	GetRequestBudgetForRequestType(requestType: unknown): number {
		let least = math.huge;
		for (const budget of budgetsOf(typeName(requestType))) {
			least = math.min(least, this.client.network.budgets.read(budget));
		}
		return least;
	}

	/** A limit for a legacy type is accepted, and changes nothing. */
	SetRateLimitForRequestType(requestType: unknown, base: unknown, perPlayer: unknown): void {
		const name = typeName(requestType);
		if (name === "UpdateAsync" || name === "OnUpdate") error(`The rate limit of ${name} cannot be set`, 0);
		if (!isWithin(base, MAX_RATE_LIMIT.base) || !isWithin(perPlayer, MAX_RATE_LIMIT.perPlayer)) {
			error(`The rate limit of ${name} is out of range`, 0);
		}
		if (isCurrentType(name)) this.client.network.budgets.setLimit(name, { base, perPlayer });
	}

	private requirePublished(): void {
		if (!this.isPublished) error(ERRORS.unpublished, 0);
	}

	private open(name: unknown, scopeArgument: unknown, ordered: boolean): GlobalStore {
		this.requirePublished();
		const store = checkName("name", toText(name));
		const scope = scopeArgument === undefined ? undefined : checkName("scope", toText(scopeArgument, 2));
		const identity = `${ordered}/${store.size()}/${store}/${scope ?? ""}`;
		let opened = this.handles.get(identity);
		if (opened === undefined) {
			this.handleCount += 1;
			const handle = { id: this.handleCount, store, scope, ordered };
			opened = ordered ? new OrderedStore(this.client, handle) : new StandardStore(this.client, handle);
			this.handles.set(identity, opened);
		}
		return opened;
	}
}

export function createDataStoreService(client: Client, isPublished: boolean): DataStoreService {
	return new Service(client, isPublished) as unknown as DataStoreService;
}
