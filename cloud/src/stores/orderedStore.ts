import { DEFAULT_SCOPE, MAX_SORTED_PAGE_SIZE } from "../../../src/shared/limits";
import type { Result } from "../../../src/shared/result";
import { CloudError, expected, toResult, unconfirmed } from "../errors";
import { listAll, rangeFilter } from "../http/paging";
import { emptyReply, orderedPage, orderedReply } from "../http/replies";
import type { Request, Transport } from "../http/transport";
import { checkKey, encodeName, type Key } from "../validation/names";
import { checkInteger } from "../validation/value";
import { subjectOf, undefinedIfMissing } from "../writes/entryApi";
import type { KeyQueue } from "../writes/keyQueue";
import { repeatWhileUnchanged } from "../writes/repeatWhileUnchanged";

export interface OrderedEntry {
	readonly key: string;
	readonly value: number;
}

export interface SortOptions {
	/** Default false: the highest value comes first. */
	readonly ascending?: boolean;
	/** The lowest value to include. */
	readonly min?: number;
	/** The highest value to include. */
	readonly max?: number;
}

/** An ordered data store: whole numbers, with no versions, attributes or conditional writes. */
export class OrderedStore {
	readonly #transport: Transport;
	readonly #queue: KeyQueue;
	readonly #subject: string;
	readonly #path: string;

	constructor(transport: Transport, queue: KeyQueue, name: string, scope: string = DEFAULT_SCOPE) {
		this.#transport = transport;
		this.#queue = queue;
		this.#subject = subjectOf(name, scope);
		this.#path = `ordered-data-stores/${encodeName(name, "store name")}/scopes/${encodeName(scope, "scope")}/entries`;
	}

	get(key: Key): Promise<Result<number | undefined>> {
		return this.#call(key, (path) => this.#read(path));
	}

	/** `ok` means that the key holds the value. */
	set(key: Key, value: number): Promise<Result<number>> {
		return this.#call(key, async (path) => {
			const body = JSON.stringify({ value: checkInteger(value, "the value") });
			const query = { allowMissing: true };
			await this.#replace(value, {
				budget: "OrderedWrite",
				method: "PATCH",
				path,
				query,
				body,
				reply: orderedReply,
			});
			return value;
		});
	}

	/** If the reply is lost, the outcome is `unknown`: nothing on an ordered key can show whether it landed. */
	increment(key: Key, delta: number): Promise<Result<number>> {
		return this.#call(key, async (path) => {
			const body = JSON.stringify({ amount: checkInteger(delta, "the amount") });
			const request = { method: "POST", path: `${path}:increment`, body, reply: orderedReply } as const;
			return this.#queue.run(path, async () => {
				try {
					return (await this.#transport.send({ budget: "OrderedWrite", ...request })).value;
				} catch (thrown) {
					const failure = expected(thrown);
					if (failure.outcome === "notApplied") throw failure;
					throw unconfirmed("its reply was lost, and an ordered store keeps no trail", failure);
				}
			});
		});
	}

	/** Permanent. `ok` means that the key is gone. The value is the one read just before, if there was one. */
	remove(key: Key): Promise<Result<number | undefined>> {
		return this.#call(key, (path) =>
			this.#replace(undefined, { budget: "OrderedRemove", method: "DELETE", path, reply: emptyReply }),
		);
	}

	async *listSorted({ ascending, min, max }: SortOptions = {}): AsyncGenerator<OrderedEntry> {
		const bounds = [min, max].filter((bound) => bound !== undefined);
		if (!bounds.every(Number.isSafeInteger)) {
			throw new CloudError("invalidArgument", "min and max must be whole numbers.", { code: 106 });
		}
		if ((min ?? -Infinity) > (max ?? Infinity)) {
			throw new CloudError("invalidArgument", "min must not be greater than max.", { code: 107 });
		}
		const query = {
			maxPageSize: MAX_SORTED_PAGE_SIZE,
			orderBy: ascending ? "value" : "value desc",
			filter: rangeFilter("entry", min, max),
		};
		const request = { budget: "OrderedList", path: this.#path, query, reply: orderedPage } as const;
		for await (const { id, value } of listAll(this.#transport, this.#subject, request)) yield { key: id, value };
	}

	#call<V>(key: Key, call: (path: string) => Promise<V>): Promise<Result<V>> {
		return toResult(`${this.#subject}/${key}`, async () => ({
			value: await call(`${this.#path}/${encodeURIComponent(checkKey(key))}`),
		}));
	}

	#read(path: string): Promise<number | undefined> {
		const request = { budget: "OrderedRead", path, reply: orderedReply } as const;
		return this.#transport.send(request).then(({ value }) => value, undefinedIfMissing);
	}

	#replace(target: number | undefined, request: Request<unknown>): Promise<number | undefined> {
		return this.#queue.run(request.path, () =>
			repeatWhileUnchanged(this.#transport, {
				read: () => this.#read(request.path),
				isDone: (value) => value === target,
				isSame: (first, later) => first === later,
				send: (beforeSend) => {
					const sent = this.#transport.send({ ...request, beforeSend });
					return target === undefined ? sent.catch(undefinedIfMissing) : sent;
				},
				onDoubt: () => this.#queue.hold(request.path),
			}),
		);
	}
}
