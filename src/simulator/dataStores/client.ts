import { CACHE_SECONDS } from "../../shared/limits";
import type { Tasks } from "../../engine/platform";
import { LiveRevision } from "../backend/records";
import { Storage } from "../backend/storage";
import { Network, NetworkParts } from "../network/network";
import { Origin, Reply, Request } from "../network/request";
import { ExpiringMap } from "../time/expiringMap";
import { Encoder } from "./checks";

export interface ClientParts extends NetworkParts {
	readonly storage: Storage;
	readonly task: Tasks;
	readonly encode: Encoder;
	/** Gets what the engine would print to the output. */
	readonly log?: (message: string) => void;
}

export interface Cached {
	/** Absent when the key was missing. */
	readonly revision?: LiveRevision;
	readonly expiresAt: number;
}

/** What every data store object of one server shares: its network, its cache, and the way a call yields. */
export class Client {
	readonly network: Network;
	private readonly cache = new ExpiringMap<Cached>(CACHE_SECONDS);

	constructor(readonly parts: ClientParts) {
		this.network = new Network(parts);
	}

	/**
	 * Yields until `begin` has its reply, which must come on a later frame. The work goes on outside the caller's
	 * thread, so cancelling that thread recalls nothing.
	 */
	await<T>(begin: (reply: Reply<T>) => void): T {
		const caller = coroutine.running();
		begin((problem, result) => {
			if (coroutine.status(caller) !== "dead") this.parts.task.spawn(caller, problem, result);
		});
		const [problem, result] = coroutine.yield();
		if (problem !== undefined) error(problem, 0);
		return result as T;
	}

	/** Makes a call that is one round trip. */
	call<T>(request: Request, perform: (origin: Origin) => T): T {
		this.parts.counters.requests[request.method] += 1;
		return this.await((reply) => this.network.send(request, perform, reply));
	}

	recall(cacheKey: string): Cached | undefined {
		const cached = this.cache.get(cacheKey);
		return cached !== undefined && this.parts.timeline.now() < cached.expiresAt ? cached : undefined;
	}

	remember(cacheKey: string, revision: LiveRevision | undefined): void {
		const now = this.parts.timeline.now();
		this.cache.set(cacheKey, { revision, expiresAt: now + CACHE_SECONDS }, now);
	}

	sweep(): void {
		this.cache.sweep(this.parts.timeline.now());
	}
}
