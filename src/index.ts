import { createRobloxPlatform } from "./engine/roblox";
import { createLibrary } from "./library";

export type { Counter } from "./counters/types";
export type { Leaderboard, LeaderboardEntry, LeaderboardOptions, PeriodOptions, Rank } from "./leaderboards/types";
export type { Address } from "./engine/address";
export type { ThrottleCause } from "./engine/errorTable";
export type { RateLimit, RateLimits, RequestType } from "./shared/limits";
export type { Fleet, LimitPlan } from "./shared/planLimits";
export type { ErrorKind, Failure, KeyInfo, Outcome, Result, StoreError, Success } from "./shared/result";
export type { SafeDataStore } from "./library";
export type { Frozen } from "./profiles/data/frozen";
export type { Migration } from "./profiles/data/shape";
export type { ImportOptions } from "./profiles/import/options";
export type { ReleaseReason } from "./profiles/session/session";
export type {
	Change,
	LoadOptions,
	PlayerProfiles,
	Profile,
	Profiles,
	ProfilesOptions,
	ReceiptHandlers,
	TrackOptions,
	ViewOptions,
	WaitOptions,
} from "./profiles/types";
export type { CallOptions, Priority, QueueName } from "./scheduler/call";
export type { KeyTraffic, Stats, StoreEvent } from "./scheduler/events";
export type { StartOptions } from "./stores/start";
export type { GetOptions } from "./stores/keyed";
export type { Listing } from "./stores/listing";
export type {
	ListKeysOptions,
	ListSortedOptions,
	ListStoresOptions,
	ListVersionsOptions,
	SortedEntry,
	StoreInfo,
	VersionInfo,
} from "./stores/listSources";
export type { OrderedStore, OrderedStoreOptions } from "./stores/orderedStore";
export type { Store, StoreOptions, Transform, WriteOptions } from "./stores/store";
export type { Key } from "./validation/names";
export type { FieldSchemas, Schema } from "./validation/schema";

const library = createLibrary(
	createRobloxPlatform((platform) => import("./simulator").expect().createMemoryDataStores(platform)),
);

/**
 * Sets this server's rate limits and the module's defaults. It is optional, and still takes effect after another
 * script has used the module. It never yields, and throws on a wrong option.
 */
export const start = library.start;

/** A standard data store. It never yields, and throws on a wrong name or option. */
export const getStore = library.getStore;

/** An ordered data store. It never yields, and throws on a wrong name or option. */
export const getOrderedStore = library.getOrderedStore;

/** Player data that one server at a time holds. It never yields, and throws on a wrong name, option or template. */
export const getProfiles = library.getProfiles;

/** A total that a whole fleet adds to, with each add counted once. It never yields, and throws on a wrong name. */
export const getCounter = library.getCounter;

/** Scores with a top list, and a rank for any score. It never yields, and throws on a wrong name or option. */
export const getLeaderboard = library.getLeaderboard;

/** Changes two or more profiles that this server holds. Every one of them stores its side, or none does. It yields. */
export const trade = library.trade;

/** Gives `edit` a mutable copy of frozen data, and returns that copy. It lets any change be written as an edit. */
export const edited = library.edited;

/** The experience's standard stores. It does not yield: its pages do. */
export const listStores = library.listStores;

/** Counters, queue depths, budgets and the busiest keys, as they are now. */
export const getStats = library.getStats;

/** Calls `listener` with every event, in a thread of its own. Returns a function that disconnects it. */
export const onEvent = library.onEvent;

/** Derives rate limits that keep a fleet and its Open Cloud tools inside the experience's limits. */
export const planLimits = library.planLimits;
