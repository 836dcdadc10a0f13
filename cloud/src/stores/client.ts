import type { z } from "zod";
import { JOURNAL_STORE } from "../../../src/shared/journalFormat";
import type { Result } from "../../../src/shared/result";
import { toResult } from "../errors";
import { listAll, prefixFilter } from "../http/paging";
import { snapshotReply, storeReply, storesPage } from "../http/replies";
import type { Transport } from "../http/transport";
import { checkGameStore } from "../profiles/journals";
import type { Json } from "../validation/json";
import { encodeName } from "../validation/names";
import { checkShape } from "../validation/shape";
import { EntryApi } from "../writes/entryApi";
import { KeyQueue } from "../writes/keyQueue";
import { OrderedApi } from "../writes/orderedApi";
import { type ListKeysOptions, listKeysShape } from "./listKeys";
import { OrderedStore } from "./orderedStore";
import { Store } from "./store";

/** A standard data store. Times are Unix milliseconds, where Open Cloud gives them. */
export interface StoreInfo {
	readonly name: string;
	readonly isDeleted: boolean;
	readonly createdTime?: number;
	/** When a deleted store will be purged. */
	readonly expireTime?: number;
}

export interface Snapshot {
	/** False if the experience had already had its snapshot for this UTC day. */
	readonly taken: boolean;
	/** Unix milliseconds of the latest snapshot. */
	readonly time: number;
}

const MAX_STORES_PAGE = 100;

function toStoreInfo({ id, state, createTime, expireTime }: z.infer<typeof storeReply>): StoreInfo {
	return { name: id, isDeleted: state === "DELETED", createdTime: createTime, expireTime };
}

/** One experience's data stores. All the handles of a client share its budgets. */
export class Client {
	readonly #transport: Transport;
	readonly #queue: KeyQueue;

	constructor(transport: Transport, queue = new KeyQueue(transport.clock)) {
		this.#transport = transport;
		this.#queue = queue;
	}

	getStore<T = Json>(name: string, { scope }: { scope?: string } = {}): Store<T> {
		return new Store(new EntryApi(this.#transport, name, scope), this.#queue);
	}

	getOrderedStore(name: string, { scope }: { scope?: string } = {}): OrderedStore {
		return new OrderedStore(new OrderedApi(this.#transport, name, scope), this.#queue);
	}

	/** Open Cloud lists standard stores only. The store of the servers' journals is left out. */
	async *listStores(options: ListKeysOptions = {}) {
		const { prefix = "", includeRemoved: showDeleted } = checkShape(listKeysShape, options);
		const query = { maxPageSize: MAX_STORES_PAGE, filter: prefixFilter(prefix), showDeleted };
		const request = { budget: "StandardList", path: "data-stores", query, reply: storesPage } as const;
		for await (const store of listAll(this.#transport, "Stores", request)) {
			if (store.id.startsWith(prefix) && store.id !== JOURNAL_STORE) yield toStoreInfo(store);
		}
	}

	/** Makes the whole store unusable at once, held profiles included. Roblox purges it 30 days later. */
	deleteStore(name: string): Promise<Result<StoreInfo>> {
		return this.#changeStore(name, "", { method: "DELETE" });
	}

	undeleteStore(name: string): Promise<Result<StoreInfo>> {
		return this.#changeStore(name, ":undelete", { method: "POST", body: "{}" });
	}

	/** Has Roblox keep every key's current value as a version when that key is next written. */
	snapshot(): Promise<Result<Snapshot>> {
		return toResult("Snapshot", async () => {
			const request = { method: "POST", path: "data-stores:snapshot", body: "{}", reply: snapshotReply } as const;
			const reply = await this.#transport.send({ budget: "StandardWrite", idempotent: true, ...request });
			return { value: { taken: reply.newSnapshotTaken, time: reply.latestSnapshotTime } };
		});
	}

	#changeStore(name: string, action: string, request: { method: "POST" | "DELETE"; body?: string }) {
		return toResult(name, async () => {
			if (request.method === "DELETE") checkGameStore(name);
			const path = `data-stores/${encodeName(name, "store name")}${action}`;
			const common = { budget: "StandardRemove", idempotent: true, reply: storeReply } as const;
			return { value: toStoreInfo(await this.#transport.send({ ...common, ...request, path })) };
		});
	}
}
