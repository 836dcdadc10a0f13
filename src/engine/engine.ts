import { Address } from "./address";
import { BACKEND_FAULT, BLOCKED, IN_PARALLEL, NO_STUDIO_ACCESS } from "./errorTable";
import { RateLimit, RequestType } from "../shared/limits";
import { EngineError, parseError, REJECTED } from "./parseError";
import { Platform } from "./platform";
import { Threads } from "./threads";

export type Reply<T> = { readonly ok: true; readonly value: T } | { readonly ok: false; readonly error: EngineError };

/** A stored value as the engine hands it over. Both parts are nil for a missing key. */
export type RawEntry = LuaTuple<[value: unknown, info: DataStoreKeyInfo | undefined]>;
export type RawWrite = LuaTuple<[value?: unknown, userIds?: number[], metadata?: object]>;

/** Both kinds of store, as the engine behaves. The published typings drop results and rule out nils. */
export interface RawStore {
	GetAsync(key: string, options: DataStoreGetOptions): RawEntry;
	UpdateAsync(key: string, transform: (value: unknown, info?: DataStoreKeyInfo) => RawWrite): RawEntry;
	RemoveAsync(key: string): RawEntry;
	GetVersionAsync(key: string, version: string): RawEntry;
	GetVersionAtTimeAsync(key: string, timestamp: number): RawEntry;
	ListKeysAsync(prefix: string, pageSize: number, cursor: string, excludeDeleted: boolean): Pages;
	ListVersionsAsync(key: string, direction: Enum.SortDirection, from: number, to: number, pageSize: number): Pages;
	BatchGetAsync(keys: string[]): Map<string, { value: number }>;
	GetSortedAsync(ascending: boolean, pageSize: number, min?: number, max?: number): DataStorePages;
}

/** The call may yet finish, so whatever it was changing is in an unknown state. */
export const NO_REPLY: EngineError = { ...BACKEND_FAULT, cause: "The engine call did not return." };

const MEMORY_WARNING =
	"SafeDataStore: this Studio session keeps data in memory, and forgets it when you stop. " +
	"To use real data stores, publish the place and enable Studio access to API services.";

/** The only door to DataStoreService. Nothing that the engine throws gets past it. */
export class Engine {
	/** Whether Studio may move to memory when it finds that it has no access. */
	public mayFallBack = true;
	private memory?: DataStoreService;
	private uncachedOptions?: DataStoreGetOptions;
	private readonly limits = new Map<RequestType, RateLimit>();

	public constructor(
		private readonly platform: Platform,
		private readonly threads: Threads,
	) {}

	public isInMemory(): boolean {
		return this.memory !== undefined;
	}

	/** Does nothing on a live server, where memory would lose every player's data without a sound. */
	public moveToMemory(): void {
		if (!this.platform.isStudio || this.memory !== undefined) return;
		this.memory = this.platform.createMemoryStores();
		this.platform.warn(MEMORY_WARNING);
		for (const [requestType, limit] of this.limits) this.applyRateLimit(requestType, limit);
	}

	/** Returns false if the engine refused the limit. One that is already set is left, as Studio warns of each repeat. */
	public setRateLimit(requestType: RequestType, limit: RateLimit): boolean {
		const known = this.limits.get(requestType);
		if (known?.base === limit.base && known.perPlayer === limit.perPlayer) return true;
		this.limits.set(requestType, limit);
		return this.applyRateLimit(requestType, limit);
	}

	public budget(requestType: RequestType): number | undefined {
		const [ok, budget] = pcall(() =>
			this.service().GetRequestBudgetForRequestType(Enum.DataStoreRequestType[requestType]),
		);
		return ok && typeIs(budget, "number") ? budget : undefined;
	}

	/** Runs `perform` under pcall, and gives up on it after `patience` seconds. `onReply` runs exactly once. */
	public invoke<T>(
		perform: () => T,
		patience: number,
		onReply: (reply: Reply<T>) => void,
		onLateReply?: (reply: Reply<T>) => void,
	): void {
		const { threads } = this;
		let isGivenUp = false;
		const timer = threads.delay(patience, () => {
			isGivenUp = true;
			onReply({ ok: false, error: NO_REPLY });
		});
		const deliver = (reply: Reply<T>) => {
			threads.cancel(timer);
			(isGivenUp ? onLateReply : onReply)?.(reply);
		};
		threads.spawn(() => {
			const [ok, value] = pcall(perform);
			const reply: Reply<T> = ok ? { ok, value } : { ok, error: this.interpret(value) };
			// Whatever followed in this thread would be in the parallel phase too.
			if (!reply.ok && reply.error.reason === IN_PARALLEL.reason) threads.relay(() => deliver(reply));
			else deliver(reply);
		});
	}

	/** May throw, so it belongs inside `invoke`. */
	public service(): DataStoreService {
		return this.memory ?? this.platform.dataStoreService();
	}

	/** May throw, so it belongs inside `invoke`. The engine keeps one object for each name and scope. */
	public open({ store, scope, ordered }: Address): RawStore {
		if (ordered) return this.service().GetOrderedDataStore(store, scope) as unknown as RawStore;
		if (scope !== "") return this.service().GetDataStore(store, scope) as unknown as RawStore;
		const options = this.platform.newInstance("DataStoreOptions");
		options.AllScopes = true;
		return this.service().GetDataStore(store, scope, options) as unknown as RawStore;
	}

	public uncached(): DataStoreGetOptions {
		if (this.uncachedOptions === undefined) {
			this.uncachedOptions = this.platform.newInstance("DataStoreGetOptions");
			this.uncachedOptions.UseCache = false;
		}
		return this.uncachedOptions;
	}

	private applyRateLimit(requestType: RequestType, { base, perPlayer }: RateLimit): boolean {
		const item = Enum.DataStoreRequestType[requestType];
		return pcall(() => this.service().SetRateLimitForRequestType(item, base, perPlayer))[0];
	}

	private interpret(thrown: unknown): EngineError {
		const parsed = parseError(thrown);
		if (parsed.reason !== NO_STUDIO_ACCESS.reason) return parsed;
		if (!this.platform.isStudio) {
			// Inside a 502 this is a fault of Roblox's gateway, and those pass.
			return parsed.code === REJECTED ? { ...parsed, ...BACKEND_FAULT } : { ...parsed, ...BLOCKED };
		}
		if (!this.mayFallBack) return parsed;
		this.moveToMemory();
		return { ...parsed, retryable: true };
	}
}
