import { systemClock } from "./http/clock";
import { type ClientOptions, readOptions } from "./http/options";
import { Transport } from "./http/transport";
import { Client } from "./stores/client";

export * as limits from "../../src/shared/limits";
export type { RequestType } from "../../src/shared/limits";
export type { Fleet, LimitPlan } from "../../src/shared/planLimits";
export type { ErrorKind, Failure, KeyInfo, Outcome, Result, StoreError, Success } from "../../src/shared/result";
export { CloudError } from "./errors";
export type { LimiterKind } from "./http/limiter";
export type { ClientOptions } from "./http/options";
export { planLimits } from "./plan";
export type { Delivery } from "./profiles/mail";
export type { Reshape } from "./profiles/transformData";
export type { Client, Snapshot, StoreInfo } from "./stores/client";
export type { ListKeysOptions, ScopedKey } from "./stores/listKeys";
export type { ListSortedOptions, OrderedStore } from "./stores/orderedStore";
export type { ListVersionsOptions, SetOptions, Store, VersionInfo, VersionRef } from "./stores/store";
export type { Json, JsonObject } from "./validation/json";
export type { Key } from "./validation/names";
export type { Tags } from "./validation/tags";
export type { EntryInfo } from "./writes/edits";
export type { SortedEntry } from "./writes/orderedApi";

/** A client for one experience. It sends nothing yet, and throws a `CloudError` that names any wrong option. */
export function createClient(options: ClientOptions): Client {
	return new Client(new Transport(readOptions(options), systemClock));
}
