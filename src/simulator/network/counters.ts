import { REQUEST_TYPES, RequestType } from "../../shared/limits";
import { Method, METHODS } from "./request";

/** What one server has done so far. */
export interface Counters {
	/** Calls that passed the engine's checks and were not served from its cache. */
	readonly requests: Record<Method, number>;
	/** Units of each server budget. */
	readonly spent: Record<RequestType, number>;
	/** Requests that had to wait in one of the engine's four queues. */
	queued: number;
	/** Requests that found their queue full. */
	dropped: number;
	/** Requests that the backend refused for the experience's budget, or for a key's throughput. */
	readonly throttled: { experience: number; key: number };
	/** Trips that met a random or scripted fault. */
	faults: number;
	cacheHits: number;
	/** Times that a transform ran again because the key had changed. */
	conflicts: number;
	/** Transforms that threw or yielded, which the engine reports as a cancel. */
	swallowedTransforms: number;
	readonly messages: { published: number; delivered: number; lost: number };
	/** Times that a thread of this server was started or resumed. It stands still while nothing runs. */
	resumes: number;
}

function zeroes<K extends string>(names: readonly K[]): Record<K, number> {
	const counts = {} as Record<K, number>;
	for (const name of names) counts[name] = 0;
	return counts;
}

export function createCounters(): Counters {
	return {
		requests: zeroes(METHODS),
		spent: zeroes(REQUEST_TYPES),
		queued: 0,
		dropped: 0,
		throttled: { experience: 0, key: 0 },
		faults: 0,
		cacheHits: 0,
		conflicts: 0,
		swallowedTransforms: 0,
		messages: { published: 0, delivered: 0, lost: 0 },
		resumes: 0,
	};
}
