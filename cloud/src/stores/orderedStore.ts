import type { Result } from "../../../src/shared/result";
import { CloudError, expected, toResult, unconfirmed } from "../errors";
import { rangeFilter } from "../http/paging";
import { checkKey, type Key } from "../validation/names";
import { checkInteger } from "../validation/value";
import type { KeyQueue } from "../writes/keyQueue";
import type { OrderedApi, SortedEntry } from "../writes/orderedApi";
import { repeatWhileUnchanged } from "../writes/repeatWhileUnchanged";

export interface ListSortedOptions {
	/** Default false: the highest value comes first. */
	readonly ascending?: boolean;
	/** The lowest value to include. */
	readonly min?: number;
	/** The highest value to include. */
	readonly max?: number;
}

/** An ordered data store: whole numbers, with no versions, attributes or conditional writes. */
export class OrderedStore {
	readonly #api: OrderedApi;
	readonly #queue: KeyQueue;

	constructor(api: OrderedApi, queue: KeyQueue) {
		this.#api = api;
		this.#queue = queue;
	}

	get(key: Key): Promise<Result<number | undefined>> {
		return this.#call(key, (name) => this.#api.read(name));
	}

	/** `ok` means that the key holds the value. */
	set(key: Key, value: number): Promise<Result<number>> {
		return this.#call(key, async (name) => {
			await this.#replace(name, checkInteger(value, "the value"));
			return value;
		});
	}

	/** If the reply is lost, the outcome is `unknown`: nothing on an ordered key can show whether it landed. */
	increment(key: Key, delta: number): Promise<Result<number>> {
		return this.#call(key, (name) => {
			const [path, amount] = [this.#api.pathOf(name), checkInteger(delta, "the amount")];
			return this.#queue.run(path, () =>
				this.#api.increment(name, amount).catch((thrown: unknown) => {
					const failure = expected(thrown);
					if (failure.outcome === "notApplied") throw failure;
					this.#queue.hold(path);
					throw unconfirmed("its reply was lost, and an ordered store keeps no trail", failure);
				}),
			);
		});
	}

	/** Permanent. `ok` means that the key is gone. The value is the one read just before, if there was one. */
	remove(key: Key): Promise<Result<number | undefined>> {
		return this.#call(key, (name) => this.#replace(name, undefined));
	}

	async *listSorted({ ascending, min, max }: ListSortedOptions = {}): AsyncGenerator<SortedEntry> {
		const bounds = [min, max].filter((bound) => bound !== undefined);
		if (!bounds.every(Number.isSafeInteger)) {
			throw new CloudError("invalidArgument", "min and max must be whole numbers.", { code: 106 });
		}
		if ((min ?? -Infinity) > (max ?? Infinity)) {
			throw new CloudError("invalidArgument", "min must not be greater than max.", { code: 107 });
		}
		yield* this.#api.list({ orderBy: ascending ? "value" : "value desc", filter: rangeFilter("entry", min, max) });
	}

	#call<V>(key: Key, call: (name: string) => Promise<V>): Promise<Result<V>> {
		return toResult(`${this.#api.subject}/${key}`, async () => ({ value: await call(checkKey(key)) }));
	}

	#replace(key: string, target: number | undefined): Promise<number | undefined> {
		const write = this.#api.replacing(key, target, this.#queue);
		return this.#queue.run(this.#api.pathOf(key), () => repeatWhileUnchanged(this.#api.transport, write));
	}
}
