// Roblox's documented limits. The Open Cloud client compiles this file too, so it holds only tables and arithmetic.

/** The eight request budgets, named as in `Enum.DataStoreRequestType`. */
export const REQUEST_TYPES = [
	"StandardRead",
	"StandardWrite",
	"StandardList",
	"StandardRemove",
	"OrderedRead",
	"OrderedWrite",
	"OrderedList",
	"OrderedRemove",
] as const;

/** One of the eight request budgets. */
export type RequestType = (typeof REQUEST_TYPES)[number];

/** A budget of `base + perPlayer * players` requests a minute. */
export interface RateLimit {
	readonly base: number;
	readonly perPlayer: number;
}

/** A rate limit for each request type. */
export type RateLimits = Readonly<Record<RequestType, RateLimit>>;

export const SERVER_LIMITS: RateLimits = {
	StandardRead: { base: 60, perPlayer: 40 },
	StandardWrite: { base: 60, perPlayer: 40 },
	StandardList: { base: 5, perPlayer: 2 },
	StandardRemove: { base: 60, perPlayer: 40 },
	OrderedRead: { base: 60, perPlayer: 40 },
	OrderedWrite: { base: 30, perPlayer: 5 },
	OrderedList: { base: 5, perPlayer: 2 },
	OrderedRemove: { base: 30, perPlayer: 5 },
};

/** Shared by every server and by Open Cloud. Players are counted over the whole experience. */
export const EXPERIENCE_LIMITS: RateLimits = {
	StandardRead: { base: 300, perPlayer: 40 },
	StandardWrite: { base: 300, perPlayer: 20 },
	StandardList: { base: 300, perPlayer: 2 },
	StandardRemove: { base: 300, perPlayer: 40 },
	OrderedRead: { base: 300, perPlayer: 40 },
	OrderedWrite: { base: 300, perPlayer: 20 },
	OrderedList: { base: 300, perPlayer: 2 },
	OrderedRemove: { base: 300, perPlayer: 40 },
};

/** The most that `SetRateLimitForRequestType` accepts. */
export const MAX_RATE_LIMIT: RateLimit = { base: 10_000, perPlayer: 200 };

export function requestsPerMinute(limit: RateLimit, players: number): number {
	return limit.base + limit.perPlayer * players;
}

/** Applies to keys, store names and scopes. */
export const MAX_NAME_BYTES = 50;
export const DEFAULT_SCOPE = "global";

/** Bytes of JSON. Roblox documents 4,194,304 without saying whether that size itself passes. */
export const MAX_VALUE_BYTES = 4_194_303;
/** Levels of nested tables. This limit is ours: Roblox states none, and its encoder fails somewhere below 600. */
export const MAX_DEPTH = 128;
/** Beyond this, a double no longer holds every integer. */
export const MAX_INTEGER = 2 ** 53 - 1;

export const METADATA_LIMITS = { keyBytes: 50, valueBytes: 250, totalBytes: 300 } as const;
export const MAX_USER_IDS = 4;

export const MAX_SORTED_PAGE_SIZE = 100;
export const MAX_BATCH_KEYS = 100;
export const MAX_TIMESTAMP_LEAD_SECONDS = 600;

/** What one key may move in any window, over all servers. Each request is rounded up to a whole unit. */
export const KEY_THROUGHPUT = { readBytes: 25_000_000, writeBytes: 4_000_000, unitBytes: 1000, seconds: 60 } as const;

export const ENGINE_QUEUE_LIMIT = 30;
export const CACHE_SECONDS = 4;
/** The longest that the engine is known to wait for a reply. Roblox does not document it. */
export const ENGINE_TIMEOUT_SECONDS = 120;
export const SHUTDOWN_SECONDS = 30;

export function storageLimitBytes(lifetimeUsers: number): number {
	return (500 + lifetimeUsers) * 1_000_000;
}
