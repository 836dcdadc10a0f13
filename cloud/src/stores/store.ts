import { z } from "zod";
import { MAX_TIMESTAMP_LEAD_SECONDS } from "../../../src/shared/limits";
import type { KeyInfo, Result, Success } from "../../../src/shared/result";
import { CloudError, toResult } from "../errors";
import { rangeFilter } from "../http/paging";
import { captureWhole, putBack, replace } from "../profiles/copies";
import { editEntry, readLatest } from "../profiles/locks";
import { type Delivery, prepareMail } from "../profiles/mail";
import { isProfile } from "../profiles/record";
import { checkReshape, type Reshape, transformData } from "../profiles/transformData";
import type { Json } from "../validation/json";
import { checkKey, encodeName, formatTime, type Key } from "../validation/names";
import { checkShape } from "../validation/shape";
import { captureTags, type Tags } from "../validation/tags";
import { checkInteger } from "../validation/value";
import { addTo, callTransform, type EntryInfo } from "../writes/edits";
import type { Entry, EntryApi } from "../writes/entryApi";
import type { KeyQueue } from "../writes/keyQueue";
import type { Edit } from "../writes/writeEntry";
import { listEveryScope, listKeys, type ListKeysOptions, type ScopedKey } from "./listKeys";
import { removeEntry } from "./removeEntry";

/** One retained version of an entry. */
export interface VersionInfo {
	readonly version: string;
	/** Unix milliseconds. */
	readonly createdTime: number;
	/** Whether this version is a removal. */
	readonly isDeleted: boolean;
}

/** A version's ID, or a time at which it was the current one. */
export type VersionRef = string | Date;

/** Times are Unix milliseconds or dates, and inclusive. */
export interface ListVersionsOptions {
	readonly minTime?: number | Date;
	readonly maxTime?: number | Date;
}

export interface SetOptions extends Tags {
	/** Write only while this is the entry's version. */
	readonly ifVersion?: string;
}

const bound = z
	.union([z.number(), z.date()])
	.transform((time) => formatTime(new Date(time)))
	.optional();
const listVersionsShape = z.strictObject({ minTime: bound, maxTime: bound });

function checkVersion(current: Entry | undefined, wanted: string | undefined): void {
	if (wanted === undefined || wanted === current?.info.version) return;
	const state = current ? `is at version ${current.info.version}` : "does not exist";
	throw new CloudError("invalidStoredData", `the entry ${state}, where ${wanted} was expected. Read it again.`);
}

type Awaitable<T> = T | Promise<T>;

function toRevision(version: VersionRef): string {
	if (typeof version === "string") return encodeName(version, "version");
	const time = formatTime(version);
	if (version.getTime() <= Date.now() + MAX_TIMESTAMP_LEAD_SECONDS * 1000) return `latest:${time}`;
	throw new CloudError("invalidArgument", `${time} is in the future.`);
}

/** A standard data store. `T` is what you expect its values to be; nothing checks that. */
export class Store<T = Json> {
	readonly #api: EntryApi;
	readonly #queue: KeyQueue;

	constructor(api: EntryApi, queue: KeyQueue) {
		this.#api = api;
		this.#queue = queue;
	}

	/** The current value, with a profile's journal entry applied, or an earlier one. A missing key has no value. */
	get(key: Key, version?: VersionRef): Promise<Result<T | undefined>> {
		return this.#call(key, async (name) =>
			this.#answer(
				await (version === undefined ? readLatest(this.#api, name) : this.#api.read(name, toRevision(version))),
			),
		);
	}

	set(key: Key, value: T, { ifVersion, ...tags }: SetOptions = {}): Promise<Result<T>> {
		return this.#call(key, (name) => {
			const [checked, copy] = [captureTags(tags), captureWhole(value)];
			return this.#write(name, (current) => {
				checkVersion(current, ifVersion);
				return { ...checked, value: replace(copy, current?.value) };
			});
		});
	}

	/** `transform` returns the new value, or undefined to cancel. It runs again if another writer comes first. */
	update(
		key: Key,
		transform: (value: T | undefined, info: KeyInfo | undefined) => Awaitable<T | undefined>,
		tags: Tags = {},
	): Promise<Result<T | undefined>> {
		return this.#call(key, (name) => {
			const checked = captureTags(tags);
			return this.#write(name, async (current) => {
				const value = await callTransform(transform, current?.value as T | undefined, current?.info);
				return value === undefined
					? undefined
					: { ...checked, value: replace(captureWhole(value), current?.value) };
			});
		});
	}

	/** Like `update`, but `transform` sees and returns only the player's data. The result holds the whole profile. */
	updateProfile<Data = Json, NewData = Data>(
		key: Key,
		transform: (data: Data, info: EntryInfo) => Awaitable<NewData | undefined>,
		reshape: Reshape = {},
	): Promise<Result<T>> {
		return this.#call(key, (name) =>
			this.#write(name, (current) => {
				if (!current) throw new CloudError("notFound", "there is no such profile.");
				if (!isProfile(current.value)) throw new CloudError("invalidStoredData", "this is not a profile.");
				return transformData(
					name,
					current,
					(data, info) => transform(data as Data, info),
					checkReshape(reshape),
				);
			}),
		);
	}

	/** A missing key counts as 0. */
	increment(key: Key, delta: number, tags: Tags = {}): Promise<Result<number>> {
		return this.#call(key, (name) => {
			const checked = captureTags(tags);
			checkInteger(delta, "the amount");
			return this.#write(name, (current) => ({ ...checked, value: addTo(current, delta) }));
		});
	}

	/** Writes an earlier version back, with the users and attributes that it had. */
	restore(key: Key, version: VersionRef): Promise<Result<T>> {
		return this.#call(key, (name) => {
			const revision = toRevision(version);
			let earlier: Entry | undefined;
			return this.#write(name, async (current) => {
				earlier ??= await this.#api.read(name, revision);
				if (!earlier) throw new CloudError("notFound", "that version is a removal, or is no longer kept.");
				const { userIds, metadata } = earlier.info;
				return { value: putBack(earlier.value, current?.value), userIds, metadata };
			});
		});
	}

	/** `ok` means that the key is gone, or that a profile is erased. The value is the one read just before. */
	remove(key: Key): Promise<Result<T | undefined>> {
		return this.#call(key, async (name) => {
			const removed = await removeEntry(this.#api, this.#queue, name);
			return this.#answer(removed === "unreadable" ? undefined : removed);
		});
	}

	/** Adds a message to a profile's inbox, for the game's `onMessage`, whether or not a server holds the profile. */
	send(key: Key, message: Json): Promise<Result<Delivery>> {
		return this.#call(key, async (name) => ({
			value: await this.#queue.run(this.#api.pathOf(name), prepareMail(this.#api, name, message)),
		}));
	}

	/** The keys of this scope. Like every listing, it throws a `CloudError` if a page cannot be had. */
	listKeys(options: ListKeysOptions = {}): AsyncGenerator<string> {
		return listKeys(this.#api, options);
	}

	/** The keys of all the store's scopes. */
	listEveryScope(options: Pick<ListKeysOptions, "includeRemoved"> = {}): AsyncGenerator<ScopedKey> {
		return listEveryScope(this.#api, options);
	}

	/** Newest first. Roblox keeps one version for each hour in which the key was written. */
	async *listVersions(key: Key, options: ListVersionsOptions = {}): AsyncGenerator<VersionInfo> {
		const { minTime, maxTime } = checkShape(listVersionsShape, options);
		const filter = rangeFilter("revision_create_time", minTime, maxTime);
		for await (const { revisionId, revisionCreateTime, state } of this.#api.revisions(checkKey(key), filter)) {
			yield { version: revisionId, createdTime: revisionCreateTime, isDeleted: state === "DELETED" };
		}
	}

	#call<V>(key: Key, call: (name: string) => Promise<Omit<Success<V>, "ok">>): Promise<Result<V>> {
		return toResult(`${this.#api.subject}/${key}`, () => call(checkKey(key)));
	}

	#answer<V>(entry: Entry | undefined): Omit<Success<V>, "ok"> {
		return { value: entry?.value as V, info: entry?.info };
	}

	async #write<V>(key: string, edit: Edit): Promise<Omit<Success<V>, "ok">> {
		const written = await this.#queue.run(this.#api.pathOf(key), () => editEntry(this.#api, key, edit));
		if (written.changed) return { value: written.value as V, info: written.entry?.info };
		return { ...this.#answer<V>(written.entry), cancelled: true };
	}
}
