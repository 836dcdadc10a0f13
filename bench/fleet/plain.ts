import { Server } from "../../src/testing";
import { retry } from "../careful";

export const STORE = "Bench";
export const KEY = "shared";

/** It yields, and tells whether a try succeeded. */
export function incrementWithRetries(server: Server, delta: number): boolean {
	return retry(server, () => server.DataStoreService.GetDataStore(STORE).IncrementAsync(KEY, delta));
}
