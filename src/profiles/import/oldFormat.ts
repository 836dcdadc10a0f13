// What each file in libraries/ tells the rest of this folder about its library.
import { Address } from "../../engine/address";
import { CallOptions } from "../../scheduler/call";
import { KeyInfo, Result } from "../../shared/result";
import { Runtime } from "../../stores/runtime";
import { Tags } from "../../validation/tags";
import { Entry } from "../../writes/entry";
import { Marker } from "./marker";

/** The game's part of an old key. */
export interface OldData {
	readonly data?: unknown;
	readonly metaTags?: object;
	/** How many migrations the data has had, and the fewest that a server needs to read it. */
	readonly dataVersion?: number;
	readonly oldestReader?: number;
}

export interface OldMessage {
	/** Rises with each message, and is never used again. */
	readonly number: number;
	readonly body: unknown;
}

/** What another library's key holds for a player. */
export interface OldProfile extends OldData {
	readonly messages?: readonly OldMessage[];
	readonly lastMessage?: number;
	/** `until` is the Unix second at which that library would take the holder for dead. */
	readonly lock?: { readonly holder: string; readonly until: number };
	/** Who has asked the holder to let go. */
	readonly wantedBy?: string;
	readonly marker?: unknown;
}

/** One write of an old key, by a session that has its lock or is taking it. */
export interface Rewrite {
	/** With none, the write unlocks the key. */
	readonly holder?: string;
	readonly isClaim?: boolean;
	readonly marker: Marker;
	/** With none, the data stays as it is. */
	readonly content?: OldData;
	/** Whether the effect of a message is in the data, so that the message has to go. */
	readonly isOpened?: (number: number) => boolean;
	readonly userIds: readonly number[];
	readonly unixTime: number;
}

/** How to take part in a library's locking. Its figures are that library's own, so that we cost what it did. */
export interface OldWriter {
	readonly saveSeconds: number;
	readonly pollSeconds: number;
	readonly rewrite: (entry: Entry, rewrite: Rewrite) => { readonly value: object; readonly tags: Tags };
	/** Given if a waiting server can ask for the lock. It may take the lock once it has waited `stealSeconds`. */
	readonly asking?: { readonly stealSeconds: number; readonly ask: (value: unknown, holder: string) => object };
	/** Given if the library's servers talk through MessagingService. */
	readonly signals?: {
		readonly topicOf: (holder: string) => string;
		readonly asksForRelease: (message: unknown) => boolean;
		readonly nudgeFor: (value: unknown) => { readonly topic: string; readonly message: object } | undefined;
	};
	/** Where to list purchases in a key that has no such list yet. */
	readonly usualPurchases?: readonly string[];
}

export interface OldFormat {
	/** Gives nothing for a value that the library did not write. */
	readonly read: (value: unknown, info: KeyInfo | undefined) => OldProfile | undefined;
	/** Whether its games fill in their template at every load, so that a field which is missing was never there. */
	readonly reconciles?: boolean;
	readonly hasMetaTags?: boolean;
	/** Whether its keys count their migrations. */
	readonly hasVersions?: boolean;
	readonly writer?: OldWriter;
	/** Given if a player's data is in more than one key. Both yield, and ask `options` for each call. */
	readonly storage?: {
		readonly fetch: (runtime: Runtime, address: Address, options: () => CallOptions) => Result<unknown>;
		readonly erase: (runtime: Runtime, address: Address, options: () => CallOptions) => Result<unknown>;
	};
}

/** ProfileService's and Lapis's. Roblox's own sample names no figure, so it gets this one, the longest. */
export const LONG_LOCK_SECONDS = 1800;

/** In Unix seconds. */
export function lastWritten(info: KeyInfo | undefined): number {
	return (info?.updatedTime ?? 0) / 1000;
}
