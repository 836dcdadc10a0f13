import type { z } from "zod";
import { DEFAULT_SCOPE } from "../../../src/shared/limits";
import type { KeyInfo } from "../../../src/shared/result";
import { TRAIL_KEY } from "../../../src/shared/trailRules";
import { CloudError, expected } from "../errors";
import { listAll } from "../http/paging";
import { emptyReply, entryReply, revisionsPage } from "../http/replies";
import type { Transport } from "../http/transport";
import type { Json, JsonObject } from "../validation/json";
import { encodeName } from "../validation/names";
import { readTrail } from "./trail";

export interface Entry {
	readonly value: Json;
	readonly info: KeyInfo & { readonly metadata: JsonObject };
	readonly etag: string;
	readonly tokens: readonly string[];
}

/** How a write is made conditional: on no entry, on an entry's etag, or on the etag of a removal. */
export type WriteMode = "create" | "update" | "revive";

const MAX_REVISIONS_PAGE = 100;

function toEntry(reply: z.infer<typeof entryReply>): Entry | undefined {
	if (reply.state === "DELETED" || reply.value === undefined) return undefined;
	const { [TRAIL_KEY]: trail, ...metadata } = reply.attributes ?? {};
	const info = {
		version: reply.revisionId,
		createdTime: reply.createTime,
		updatedTime: reply.revisionCreateTime,
		userIds: reply.users ?? [],
		metadata,
	};
	return { value: reply.value, info, etag: reply.etag, tokens: readTrail(trail) };
}

export function undefinedIfMissing(thrown: unknown): undefined {
	if (expected(thrown).status === 404) return undefined;
	throw thrown;
}

/** An entry that only the game can read. */
export class Unreadable extends CloudError {
	constructor({ cause, status }: CloudError) {
		const reason = `Open Cloud cannot read this entry${cause && ` (${cause})`}, as when it holds NaN or infinity.`;
		const advice = "Repair it in the game, or remove it and restore an earlier version.";
		super("invalidStoredData", `${reason} ${advice}`, { cause, status });
	}
}

/** Roblox also answers 400 in passing, so an entry counts as unreadable only once it has done so twice. */
export function readTwice<T>(read: () => Promise<T>): Promise<T> {
	return read().catch((thrown: unknown) => {
		if (thrown instanceof Unreadable) return read();
		throw thrown;
	});
}

/** Names are checked before they are sent, so a refused read that blames neither version nor store is the value's. */
function explainRead(thrown: unknown): undefined {
	const failure = expected(thrown);
	if (failure.status === 400 && !/version|revision|delet/i.test(failure.cause ?? "")) throw new Unreadable(failure);
	return undefinedIfMissing(failure);
}

export function subjectOf(store: string, scope: string): string {
	return scope === DEFAULT_SCOPE ? store : `${store}/${scope}`;
}

/** The requests on the entries of one store and scope, with no judgement about their results. Keys come checked. */
export class EntryApi {
	readonly subject: string;
	readonly storePath: string;
	readonly path: string;

	constructor(
		readonly transport: Transport,
		readonly store: string,
		readonly scope: string = DEFAULT_SCOPE,
	) {
		this.subject = subjectOf(store, scope);
		this.storePath = `data-stores/${encodeName(store, "store name")}`;
		this.path = `${this.storePath}/scopes/${encodeName(scope, "scope")}/entries`;
	}

	pathOf(key: string): string {
		return `${this.path}/${encodeURIComponent(key)}`;
	}

	/** On a read, whatever follows the last `@` is taken for a revision, so a key with one needs a suffix. */
	read(key: string, revision = key.includes("@") ? "latest" : ""): Promise<Entry | undefined> {
		const path = this.pathOf(key) + (revision && `@${revision}`);
		return this.transport.send({ budget: "StandardRead", path, reply: entryReply }).then(toEntry, explainRead);
	}

	async write(
		key: string,
		mode: WriteMode,
		body: string,
		beforeSend: () => Promise<void>,
	): Promise<Entry | undefined> {
		const target =
			mode === "create"
				? ({ method: "POST", path: this.path, query: { id: key } } as const)
				: ({
						method: "PATCH",
						path: this.pathOf(key),
						query: mode === "revive" ? { allowMissing: true } : {},
					} as const);
		return toEntry(
			await this.transport.send({ budget: "StandardWrite", ...target, body, reply: entryReply, beforeSend }),
		);
	}

	async remove(key: string, beforeSend: () => Promise<void>): Promise<void> {
		const path = this.pathOf(key);
		await this.transport.send({ budget: "StandardRemove", method: "DELETE", path, reply: emptyReply, beforeSend });
	}

	/** Newest first. */
	revisions(key: string, filter?: string) {
		return listAll(this.transport, `${this.subject}/${key}`, {
			budget: "StandardList",
			path: `${this.pathOf(key)}:listRevisions`,
			query: { maxPageSize: MAX_REVISIONS_PAGE, filter },
			reply: revisionsPage,
		});
	}

	/** The etag of the key's removal, if that is the last thing that happened to it. */
	async removalEtag(key: string): Promise<string | undefined> {
		const first = await this.revisions(key).next().catch(undefinedIfMissing);
		if (!first || first.done || first.value.state !== "DELETED") return undefined;
		return first.value.etag || first.value.revisionId;
	}
}
