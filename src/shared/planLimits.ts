// The Open Cloud client compiles this file too, so it holds only arithmetic.
import {
	EXPERIENCE_LIMITS,
	MAX_RATE_LIMIT,
	RateLimit,
	RateLimits,
	REQUEST_TYPES,
	requestsPerMinute,
	RequestType,
	storageLimitBytes,
} from "./limits";

/** The size of a game. */
export interface Fleet {
	/** The most servers that run at once. */
	readonly servers: number;
	/** Concurrent players over all of them. */
	readonly players: number;
	/** The fraction of each budget to leave for Open Cloud, from 0 up to but not including 1. Default 0.1. */
	readonly openCloudShare?: number;
	/** Everyone who ever joined, for the storage limit. Default `players`. */
	readonly lifetimeUsers?: number;
}

/** Limits whose steady rates keep a fleet and its Open Cloud tools inside the experience's budgets. */
export interface LimitPlan {
	/** Pass these to `start` as `rateLimits`. */
	readonly rateLimits: RateLimits;
	/** Requests a minute that Roblox allows the whole experience. */
	readonly experience: Readonly<Record<RequestType, number>>;
	/** Requests a minute that are left for Open Cloud. */
	readonly openCloud: Readonly<Record<RequestType, number>>;
	/** 500 MB, and 1 MB for each lifetime user. */
	readonly storageBytes: number;
}

const DEFAULT_OPEN_CLOUD_SHARE = 0.1;

function wholePart(amount: number): number {
	// The margin keeps a product such as 300 * 0.7 from falling just short of its whole number.
	const nudged = amount + 1e-9;
	return nudged - (nudged % 1);
}

function shareOut(limit: RateLimit, fleet: Fleet, serverShare: number): RateLimit {
	let perPlayer = wholePart(limit.perPlayer * serverShare);
	const baseWith = (rate: number): number => {
		const spare = requestsPerMinute(limit, fleet.players) * serverShare - rate * fleet.players;
		return wholePart(spare / fleet.servers);
	};
	// A server with no base can send nothing once its last player has left, so the per-player rate gives way.
	while (perPlayer > 0 && baseWith(perPlayer) < 1) perPlayer -= 1;
	const base = baseWith(perPlayer);
	return { base: base > MAX_RATE_LIMIT.base ? MAX_RATE_LIMIT.base : base, perPlayer };
}

/** The caller has checked `fleet`: whole numbers, at least one server, and a share in [0, 1). */
export function computePlan(fleet: Fleet): LimitPlan {
	const openCloudShare = fleet.openCloudShare ?? DEFAULT_OPEN_CLOUD_SHARE;
	const rateLimits = {} as Record<RequestType, RateLimit>;
	const experience = {} as Record<RequestType, number>;
	const openCloud = {} as Record<RequestType, number>;
	for (const requestType of REQUEST_TYPES) {
		const limit = EXPERIENCE_LIMITS[requestType];
		rateLimits[requestType] = shareOut(limit, fleet, 1 - openCloudShare);
		experience[requestType] = requestsPerMinute(limit, fleet.players);
		openCloud[requestType] = wholePart(experience[requestType] * openCloudShare);
	}
	return { rateLimits, experience, openCloud, storageBytes: storageLimitBytes(fleet.lifetimeUsers ?? fleet.players) };
}
