import type { RequestType } from "../../shared/limits";

export const METHODS = [
	"GetAsync",
	"SetAsync",
	"UpdateAsync",
	"IncrementAsync",
	"RemoveAsync",
	"BatchGetAsync",
	"GetSortedAsync",
	"GetVersionAsync",
	"GetVersionAtTimeAsync",
	"ListVersionsAsync",
	"ListKeysAsync",
	"ListDataStoresAsync",
] as const;

/** A data store method. A listing's later pages count as the method that began it. */
export type Method = (typeof METHODS)[number];

/** Whether a round trip reads or writes. `UpdateAsync` makes one of each. */
export type Trip = "read" | "write";

/** One round trip to the backend. */
export interface Request {
	readonly method: Method;
	readonly trip: Trip;
	readonly budget: RequestType;
	/** Units of budget. */
	readonly cost: number;
	readonly store?: string;
	readonly key?: string;
	/** The key whose throughput is used, and by how much at the moment the request arrives. */
	readonly load?: { readonly keyId: string; readonly bytes: () => number | undefined };
}

/** Where a write came from. */
export interface Origin {
	/** The server's `id`. */
	readonly server: number;
	readonly method: Method;
	/** When the write left the server, in world time. */
	readonly sentAt: number;
	/** Whether it landed after its caller had been given an error. */
	readonly late: boolean;
	/** Whether the engine went on to send the same request again by itself. */
	readonly repeated: boolean;
}

/** Gets the error's text, or else the result. */
export type Reply<T> = (problem: string | undefined, result?: T) => void;

/** Time as one server's requests meet it. */
export interface Timeline {
	readonly now: () => number;
	/** Happens at the backend, even if the server has stopped by then. */
	readonly atBackend: (seconds: number, event: () => void) => void;
	/** Happens on a later frame of the server, if it still runs. */
	readonly atServer: (seconds: number, event: () => void) => void;
	readonly isAlive: () => boolean;
}
