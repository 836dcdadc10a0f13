import { Server } from "../../src/testing";

export const STORE = "Bench";
export const KEY = "shared";

const TRIES = 5;
const FIRST_BACKOFF_SECONDS = 1;

/** `IncrementAsync`, tried again after a backoff that doubles. It yields, and tells whether a try succeeded. */
export function incrementWithRetries(server: Server, delta: number): boolean {
	const store = server.DataStoreService.GetDataStore(STORE);
	for (const tries of $range(1, TRIES)) {
		if (pcall(() => store.IncrementAsync(KEY, delta))[0]) return true;
		if (tries < TRIES) server.task.wait(FIRST_BACKOFF_SECONDS * 2 ** (tries - 1));
	}
	return false;
}

export function countRequests({ counters }: Server): number {
	let total = 0;
	for (const [, count] of pairs(counters.requests)) total += count;
	return total;
}
