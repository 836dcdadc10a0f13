import { Result, StoreError } from "../shared/result";
import { CallOptions } from "../scheduler/call";
import { Listing } from "../stores/listing";
import { ListVersionsOptions, VersionInfo } from "../stores/listings";
import { Key } from "../validation/names";
import { Schema } from "../validation/schema";

/** A value whose tables are all frozen. */
export type Frozen<T> = T extends buffer
	? T
	: T extends ReadonlyMap<infer K, infer V>
		? ReadonlyMap<K, Frozen<V>>
		: T extends ReadonlySet<infer V>
			? ReadonlySet<V>
			: T extends ReadonlyArray<infer V>
				? ReadonlyArray<Frozen<V>>
				: T extends object
					? { readonly [K in keyof T]: Frozen<T[K]> }
					: T;

/** Gives new data from frozen data, or undefined to leave it. It must not yield. */
export type Change<T, A extends unknown[] = []> = (data: Frozen<T>, ...args: A) => Frozen<T> | undefined;

/** Takes data from one version to the next. It may change `data` in place, and must return the result. */
export type Migration = (data: never) => object;

/** Why a profile stopped being active. Only `lockLost` can mean that changes were not saved. */
export type ReleaseReason = "released" | "handedOver" | "shutdown" | "lockLost";

/** Where a player's data was kept before. It is read on the player's first load, and never written. */
export interface ImportOptions {
	/** What wrote it. `"plain"` is a value stored with no library. */
	readonly library: "ProfileStore" | "ProfileService" | "Lapis" | "DocumentService" | "plain";
	/** The old store's name. */
	readonly store: string;
	/** The old store's scope. Default `"global"`. */
	readonly scope?: string;
	/** The old key for a profile's key, such as `Player_${key}`. Default: the same key. */
	readonly key?: (key: string) => string;
	/** Reshapes the old data before the migrations. Without it, ProfileStore's meta tags go to `data.MetaTags`. */
	readonly convert?: (data: never, metaTags: object | undefined) => object;
	/** How many of `migrations` the old data has had. Default: the count that Lapis or DocumentService kept, or 0. */
	readonly dataVersion?: number;
}

/** Options of `getProfiles`. */
export interface ProfilesOptions<T> {
	/** A new player's data. A field added here later is filled in, once, for players who lack it. */
	readonly template: T;
	/** Checks the data on every load and every change. */
	readonly schema?: Schema<T>;
	/** In order. Only ever add to the end: a profile records how many it has had. */
	readonly migrations?: readonly Migration[];
	/** Applies a message from `send`. Undefined leaves the message in the inbox. */
	readonly onMessage?: NoInfer<Change<T, [message: unknown]>>;
	/** The least time between autosaves, 1 to 600. Default 15. */
	readonly autosaveSeconds?: number;
	/** Default `"global"`. */
	readonly scope?: string;
	/** Where to find the data of players who have no profile yet. */
	readonly importFrom?: ImportOptions;
}

/** Options of the calls that wait for a profile's lock or its save. */
export interface WaitOptions {
	/** Seconds until the call answers. Default 60, or the `timeout` given to `start`. */
	readonly timeout?: number;
}

/** Options of `load`. */
export interface LoadOptions extends WaitOptions {
	/** Tags the key, as Roblox advises for erasure requests. */
	readonly userIds?: readonly number[];
	/** Asked several times a second. Once it returns true, the load fails as `cancelled` and leaves no lock. */
	readonly cancelIf?: () => boolean;
}

/** Options of `view`. */
export interface ViewOptions extends CallOptions {
	/** A version from `listVersions`. Default: the latest save. */
	readonly version?: string;
}

/** One player's data, held by this server alone. */
export interface Profile<T> {
	/** The data, deeply frozen. */
	get(): Frozen<T>;
	/** Changes the data in memory, and checks it now. It never yields. A refused change leaves the data as it was. */
	update(change: Change<T>): Result<Frozen<T>>;
	/** Yields until every change so far is stored. Saving goes on after a timeout, which is therefore `unknown`. */
	save(options?: WaitOptions): Result<undefined>;
	/** Makes a change once for each purchase ID, and yields until it is stored. Only `ok` means granted. */
	grant(purchaseId: string, change: Change<T>, options?: WaitOptions): Result<undefined>;
	/** Saves, unlocks, and yields until that is done. It goes on after a timeout, for as long as the server lives. */
	release(options?: WaitOptions): Result<undefined>;
	/** Whether changes are accepted. It can lag a takeover, so await `save` before giving anything to another player. */
	isActive(): boolean;
	/** Calls back once, when the profile is no longer active. Returns a function that disconnects it. */
	onReleased(callback: (reason: ReleaseReason) => void): () => void;
}

/** Options of `trackPlayers`. */
export interface TrackOptions<T> {
	/** The player's profile is ready. */
	readonly onLoaded?: (player: Player, profile: Profile<T>) => void;
	/** The load failed, and the player is still here. Default: kick, with a message that asks them to rejoin. */
	readonly onFailed?: (player: Player, failure: StoreError) => void;
	/** Another server has the profile, and the player is still here. Default: kick. */
	readonly onLost?: (player: Player, reason: ReleaseReason) => void;
	/** The player is leaving: the last moment for a change. It must not yield. */
	readonly onLeaving?: (player: Player, profile: Profile<T>) => void;
	/** Seconds that a load may take. Default 60, or the `timeout` given to `start`. */
	readonly timeout?: number;
}

/** One way of granting purchases, in the form that each of Roblox's two receipt APIs takes. */
export interface ReceiptHandlers {
	/** Assign this to `MarketplaceService.ProcessReceipt`. */
	readonly processReceipt: (receipt: ReceiptInfo) => Enum.ProductPurchaseDecision;
	/** Or pass this to `MarketplaceService:BindReceiptHandler`. */
	readonly receiptHandler: (receipt: ReceiptInfo) => Enum.ReceiptDecision;
}

/** The profiles of the players in this server. */
export interface PlayerProfiles<T> {
	/** The player's profile, if it is loaded and active. */
	get(player: Player): Profile<T> | undefined;
	/** Yields until the player's load has ended. */
	waitFor(player: Player): Result<Profile<T>>;
	/** Receipt handlers that apply `grant` once for each purchase. If it gives undefined, Roblox asks again later. */
	receipts(grant: Change<T, [receipt: ReceiptInfo]>): ReceiptHandlers;
}

/** Player data that one server at a time holds. Its calls yield and never throw, except `trackPlayers`. */
export interface Profiles<T> {
	/** Takes the profile, from another server if one has it. */
	load(key: Key, options?: LoadOptions): Result<Profile<T>>;
	/** Loads each player's profile, under their UserId, for as long as they are here. It never yields. */
	trackPlayers(options?: TrackOptions<T>): PlayerProfiles<T>;
	/** The stored data, migrated in memory, with no lock and no write. It has no value for a player with no profile. */
	view(key: Key, options?: ViewOptions): Result<Frozen<T> | undefined>;
	/** Puts a message of up to 2 KB in the profile's inbox, online or not. `onMessage` applies it once. */
	send(key: Key, message: unknown, options?: CallOptions): Result<undefined>;
	/** Takes the error of an `unknown` send, and answers what became of it. */
	resolve(failure: StoreError, options?: CallOptions): Result<undefined>;
	/** The kept versions of a profile. It does not yield: its pages do. */
	listVersions(key: Key, options?: ListVersionsOptions): Listing<VersionInfo>;
	/** Takes the profile and puts back an earlier version's data. The purchases and the inbox stay as they are now. */
	restore(key: Key, version: string, options?: WaitOptions): Result<undefined>;
	/** Takes the profile and deletes it. */
	erase(key: Key, options?: WaitOptions): Result<undefined>;
}
