import { Address } from "../engine/address";
import { ThrottleCause } from "../engine/errorTable";
import { RequestType } from "../shared/limits";
import { StoreError } from "../shared/result";
import { QueueName } from "./call";

/** Something worth a log line or a metric. */
export type StoreEvent =
	/** A request failed, and its call goes on. */
	| { readonly kind: "retry"; readonly address: Address; readonly cause: string }
	/** Roblox refused a request for its rate. */
	| { readonly kind: "throttled"; readonly address: Address; readonly cause: ThrottleCause }
	/** A write's reply was lost, and a later read showed whether it had landed. */
	| { readonly kind: "reconciled"; readonly address: Address; readonly applied: boolean }
	/** A call answered `notApplied`. */
	| { readonly kind: "failed"; readonly address: Address; readonly error: StoreError }
	/** A write answered `unknown`. */
	| { readonly kind: "unknown"; readonly address: Address; readonly error: StoreError }
	/** Most reads, or most writes, are failing. A good moment to pause trading. */
	| { readonly kind: "degraded" }
	/** Requests succeed again. */
	| { readonly kind: "recovered" }
	/** An import changed values that cannot be stored. `paths` names the first 20. */
	| { readonly kind: "repaired"; readonly address: Address; readonly paths: readonly string[] }
	/** A profile and its old key each have play that the other lacks. Unless the old data has `replaced` it, both are kept. */
	| { readonly kind: "diverged"; readonly address: Address; readonly old: Address; readonly replaced: boolean }
	/** The server is closing, and a write to each of these keys failed or was not confirmed. */
	| { readonly kind: "unsaved"; readonly keys: readonly Address[] };

/** One key's traffic from this server over the last 60 seconds, with each request rounded up to a KB. */
export interface KeyTraffic {
	readonly address: Address;
	readonly bytesRead: number;
	readonly bytesWritten: number;
}

/** Totals since the server started. */
export interface Counters {
	/** Calls that entered a queue. */
	calls: number;
	/** Engine calls made for them. Folding makes this the smaller number. */
	requests: number;
	/** Requests that failed without ending their call. */
	retries: number;
	/** Writes whose lost reply a later read made up for. */
	reconciled: number;
	/** Calls that answered `notApplied`. */
	failed: number;
	/** Writes that answered `unknown`. */
	unknown: number;
	/** Requests that Roblox refused for their rate, by whose limit it was. */
	readonly throttles: Record<ThrottleCause, number>;
	/** Seconds from a call to its answer. */
	readonly waits: { count: number; totalSeconds: number; maxSeconds: number };
}

/** A snapshot of the module on this server. */
export interface Stats extends Readonly<Counters> {
	/** Calls waiting in each local queue. */
	readonly queues: Readonly<Record<QueueName, number>>;
	/** Requests that the server may make now. */
	readonly budgets: Readonly<Record<RequestType, number>>;
	/** The 20 keys nearest to a throughput limit, nearest first. */
	readonly busiestKeys: readonly KeyTraffic[];
	/** True between a `degraded` event and the next `recovered`. */
	readonly degraded: boolean;
	/** True in Studio when data is kept in memory. */
	readonly inMemory: boolean;
	/** The keys of the `unsaved` events so far. */
	readonly unsaved: readonly Address[];
}
