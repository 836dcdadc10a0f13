import { Result, StoreError } from "../shared/result";
import { CallOptions } from "../scheduler/call";
import { Listing } from "../stores/listing";
import { ListVersionsOptions, VersionInfo } from "../stores/listSources";
import { Key } from "../validation/names";
import { FieldSchemas, Schema } from "../validation/schema";
import { Frozen, Thawed } from "./data/frozen";
import { MissingAt, PathIn, PathToAny, ValueAt } from "./data/paths";
import { Migration } from "./data/shape";
import { ImportOptions } from "./import/options";
import { ReleaseReason } from "./session/session";

/** Gives new data from frozen data, or undefined to leave it. It must not yield. */
export type Change<T, A extends unknown[] = []> = (data: Frozen<T>, ...args: A) => Frozen<T> | undefined;

/** Options of `getProfiles`. */
export interface ProfilesOptions<T> {
	/** A new player's data. A field added to a table here is filled in, once, for players who lack it. */
	readonly template: T | ((key: string) => T);
	/** Checks the data on every load and every change: one check, or one for each field. */
	readonly schema?: Schema<T> | NoInfer<FieldSchemas<T>>;
	/** In order. Only ever add to the end: a profile records how many it has had. */
	readonly migrations?: readonly Migration[];
	/** Applies a message from `send` or `give`. Undefined keeps it in the inbox; unchanged data discards it. */
	readonly onMessage?: NoInfer<Change<T, [message: unknown]>>;
	/** The most seconds of play that a crash may cost, 1 to 600. Default `max(2, 15 / players)`. */
	readonly autosaveSeconds?: number;
	/** Default `"global"`. */
	readonly scope?: string;
	/** Where another library keeps the players' data. It is imported, and kept in step so that the release can be reverted. */
	readonly importFrom?: ImportOptions;
}

/** Options of the calls that wait for a lock, a save or a flush. */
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
	/** A version from `listVersions`. Default: the latest that is stored. */
	readonly version?: string;
}

/** One player's data, held by this server alone. */
export interface Profile<T> {
	/** The data, deeply frozen. */
	get(): Frozen<T>;
	/** Changes the data in memory, and checks it now. It never yields. A refused change leaves the data as it was. */
	update(change: Change<T>): Result<Frozen<T>>;
	/** The same, on an ordinary mutable copy of the data. What `edit` returns is ignored. */
	edit(edit: (data: T) => unknown): Result<Frozen<T>>;
	/** The same, for the one table that `path` leads to. */
	edit<const P extends PathIn<T>>(path: P, edit: (part: ValueAt<T, P>) => unknown): Result<Frozen<T>>;
	/** Makes the change `pay`, and delivers `message` to `key` through `onMessage`: both once, or neither. It yields. */
	give(key: Key, message: unknown, pay: Change<T>, options?: WaitOptions): Result<undefined>;
	/** Yields until every change so far is stored. Saving goes on after a timeout, which is therefore `unknown`. */
	save(options?: WaitOptions): Result<undefined>;
	/** Makes a change once for each purchase ID, and yields until it is stored. Only `ok` means granted. */
	grant(purchaseId: string, change: Change<T>, options?: WaitOptions): Result<undefined>;
	/** Saves, unlocks, and yields until that is done. It goes on after a timeout, for as long as the server lives. */
	release(options?: WaitOptions): Result<undefined>;
	/** Whether changes are accepted. It can lag a takeover, so pass things to other players with `trade` or `give`. */
	isActive(): boolean;
	/** Calls back for every change, in order, at the end of its frame. Returns a function that disconnects it. */
	onChanged(callback: (data: Frozen<T>, previous: Frozen<T>) => void): () => void;
	/** Calls back now, and for every change of the value at `path`. Returns a function that disconnects it. */
	observe<const P extends PathToAny<T> | readonly []>(
		path: P,
		callback: (value: Frozen<ValueAt<T, P>> | MissingAt<T, P>, previous: Frozen<ValueAt<T, P>> | undefined) => void,
	): () => void;
	/** Calls back once, when the profile is no longer active. Returns a function that disconnects it. */
	onReleased(callback: (reason: ReleaseReason) => void): () => void;
	/** Calls back once, with what became of the final save. Returns a function that disconnects it. */
	onEnded(callback: (result: Result<undefined>) => void): () => void;
}

/** Options of `trackPlayers`. */
export interface TrackOptions<T> {
	/** The player's profile is ready. */
	readonly onLoaded?: (player: Player, profile: Profile<T>) => void;
	/** The load failed, and the player is still here. Default: kick, with a message that asks them to rejoin. */
	readonly onFailed?: (player: Player, failure: StoreError) => void;
	/** Another server has the profile, and the player is still here. Default: kick. */
	readonly onLost?: (player: Player, reason: ReleaseReason) => void;
	/** Runs once before the final save, whatever ends the session. It may change the profile, and yield for 10 s. */
	readonly onLeaving?: (player: Player, profile: Profile<T>, reason: ReleaseReason) => void;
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
	/** Yields until the player's load has ended. It fails as `released` if the profile is no longer active. */
	waitFor(player: Player): Result<Profile<T>>;
	/** Loads the profile again after a release or a failed load, as when a teleport fails. It yields. */
	reload(player: Player): Result<Profile<T>>;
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
	/** Takes the profile and puts back an earlier version's data. The purchases, the inbox and the gifts stay as they are now. */
	restore(key: Key, version: string, options?: WaitOptions): Result<undefined>;
	/** Takes the profile and deletes it, and with `importFrom`, the old data too. */
	erase(key: Key, options?: WaitOptions): Result<undefined>;
}

type Side = Pick<Profile<unknown>, "get" | "isActive">;
type DataOf<P extends readonly Side[]> = P[number][] extends P
	? Thawed<ReturnType<P[number]["get"]>>[]
	: { -readonly [K in keyof P]: Thawed<ReturnType<P[K]["get"]>> };

/** Changes two or more profiles that this server holds. Every one of them stores its side, or none does. It yields. */
export type Trade = <const P extends readonly Side[]>(
	profiles: P,
	exchange: (...data: DataOf<P>) => unknown,
	options?: WaitOptions,
) => Result<undefined>;
