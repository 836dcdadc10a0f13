// What a careful developer does without the module. Every baseline that is written here shares it.
import { MAX_RATE_LIMIT, RequestType } from "../src/shared/limits";
import { Server } from "../src/testing";

/** As long as the module's default timeout. */
export const PATIENCE_SECONDS = 60;
/** The module's own backoff. */
const FIRST_BACKOFF_SECONDS = 0.25;
const LONGEST_BACKOFF_SECONDS = 5;
const CLOSING_BACKOFF_SECONDS = 1;

/** The call that the module makes when a closing server runs short. */
export function raiseLimit({ DataStoreService: service }: Server, requestType: RequestType): void {
	const { base, perPlayer } = MAX_RATE_LIMIT;
	service.SetRateLimitForRequestType(Enum.DataStoreRequestType[requestType], base, perPlayer);
}

/**
 * Tries `request` until it does not throw, and tells whether that happened in time. The backoff doubles, with jitter,
 * and stays short on a closing server.
 */
export function retry({ platform, task: tasks }: Server, request: () => unknown, isClosing = () => false): boolean {
	const deadline = platform.clock() + PATIENCE_SECONDS;
	for (let backoff = FIRST_BACKOFF_SECONDS; !pcall(request)[0]; backoff *= 2) {
		const longest = math.min(backoff, isClosing() ? CLOSING_BACKOFF_SECONDS : LONGEST_BACKOFF_SECONDS);
		const pause = longest * (0.5 + platform.random() / 2);
		if (platform.clock() + pause > deadline) return false;
		tasks.wait(pause);
	}
	return true;
}
