import { DEFAULT_SCOPE, MAX_SORTED_PAGE_SIZE } from "../../../src/shared/limits";
import { listAll } from "../http/paging";
import { emptyReply, orderedPage, orderedReply } from "../http/replies";
import type { Query, Transport } from "../http/transport";
import { encodeName } from "../validation/names";
import { subjectOf, undefinedIfMissing } from "./entryApi";
import type { KeyQueue } from "./keyQueue";
import type { BlindWrite } from "./repeatWhileUnchanged";

export interface SortedEntry {
	readonly key: string;
	readonly value: number;
}

/** The requests on the entries of one ordered store and scope. Keys and values come checked. */
export class OrderedApi {
	readonly subject: string;
	readonly path: string;

	constructor(
		readonly transport: Transport,
		readonly store: string,
		readonly scope: string = DEFAULT_SCOPE,
	) {
		this.subject = subjectOf(store, scope);
		this.path = `ordered-data-stores/${encodeName(store, "store name")}/scopes/${encodeName(scope, "scope")}/entries`;
	}

	pathOf(key: string): string {
		return `${this.path}/${encodeURIComponent(key)}`;
	}

	read(key: string): Promise<number | undefined> {
		const request = { budget: "OrderedRead", path: this.pathOf(key), reply: orderedReply } as const;
		return this.transport.send(request).then(({ value }) => value, undefinedIfMissing);
	}

	async increment(key: string, amount: number): Promise<number> {
		const [path, body] = [`${this.pathOf(key)}:increment`, JSON.stringify({ amount })];
		const request = { budget: "OrderedWrite", method: "POST", path, body, reply: orderedReply } as const;
		return (await this.transport.send(request)).value;
	}

	/** The write that makes the key hold `target`, or that removes it. */
	replacing(key: string, target: number | undefined, queue: KeyQueue): BlindWrite<number | undefined> {
		const path = this.pathOf(key);
		const removal = { budget: "OrderedRemove", method: "DELETE", path, reply: emptyReply } as const;
		const write = { budget: "OrderedWrite", method: "PATCH", path, reply: orderedReply } as const;
		const [query, body] = [{ allowMissing: true }, JSON.stringify({ value: target })];
		return {
			read: () => this.read(key),
			isDone: (value) => value === target,
			isSame: (first, later) => first === later,
			send: (beforeSend) =>
				target === undefined
					? this.transport.send({ ...removal, beforeSend }).catch(undefinedIfMissing)
					: this.transport.send({ ...write, query, body, beforeSend }),
			onDoubt: () => queue.hold(path),
		};
	}

	async *list(options: Query = {}): AsyncGenerator<SortedEntry> {
		const query = { maxPageSize: MAX_SORTED_PAGE_SIZE, ...options };
		const request = { budget: "OrderedList", path: this.path, query, reply: orderedPage } as const;
		for await (const { id, value } of listAll(this.transport, this.subject, request)) yield { key: id, value };
	}
}
