import { DEFAULT_SCOPE } from "../../shared/limits";

export type Metadata = Record<string, unknown>;

/** Names a key. */
export interface KeyAddress {
	readonly store: string;
	readonly key: string | number;
	/** Default `"global"`. */
	readonly scope?: string;
	/** Whether the store is an ordered one. Default false. */
	readonly ordered?: boolean;
}

export interface Address {
	readonly store: string;
	readonly scope: string;
	readonly key: string;
	readonly ordered: boolean;
	/** `scope/key`, which is all that a scope is to the backend. */
	readonly path: string;
}

export function toAddress({ store, key, scope = DEFAULT_SCOPE, ordered = false }: KeyAddress): Address {
	return { store, scope, key: tostring(key), ordered, path: `${scope}/${key}` };
}

/** What a write carries. Its tables belong to the backend, and only copies leave it. */
export interface Content {
	readonly value: unknown;
	readonly json: string;
	readonly userIds: number[];
	readonly metadata: Metadata;
}

/** One state of a key. Times are Unix milliseconds. */
export interface Revision {
	readonly version: string;
	/** Rises with every write to the backend. */
	readonly serial: number;
	readonly createdTime: number;
	readonly updatedTime: number;
	/** Absent from the tombstone that a removal leaves. */
	readonly content?: Content;
}

export interface LiveRevision extends Revision {
	readonly content: Content;
}

export function ifLive(revision: Revision | undefined): LiveRevision | undefined {
	return revision?.content !== undefined ? (revision as LiveRevision) : undefined;
}

export interface Entry {
	readonly address: Address;
	/** When key listings begin to show it. */
	readonly listedTime: number;
	/** Oldest first, and never empty. */
	readonly revisions: Revision[];
}

export function latestOf(entry: Entry): Revision {
	return entry.revisions[entry.revisions.size() - 1];
}

export interface StoreRecord {
	readonly name: string;
	readonly entries: Map<string, Entry>;
	readonly createdTime: number;
	updatedTime: number;
	/** The entries in listing order. A write that changes the order drops it. */
	sorted?: Entry[];
}

/** Shaped like Roblox's, and sorting in the order of writing. */
export function formatVersion(serial: number): string {
	return string.format("%016X.%010d.%016X.01", serial, serial, serial);
}

export function isVersion(text: string): boolean {
	return string.find(text, "^%x+%.%d+%.%x+%.%d+$")[0] !== undefined;
}
