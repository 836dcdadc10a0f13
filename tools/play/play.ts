import { mount, type Tree } from "../build/tree";
import { explain } from "../vm/explain";
import type { RunOptions } from "../vm/run";
import { runForResult } from "../vm/runEntry";

export const STUDIO_KINDS = ["unpublished", "noApiAccess", "apiAccess", "teamCreate"] as const;

/** One run of a game, in a world of its own. */
export interface Session {
	readonly seed: number;
	readonly servers: number;
	/** How many join each server after its scripts have started. Their user IDs count from 1. */
	readonly players: number;
	/** The fraction of writes and teleports that fail. */
	readonly faultRate: number;
	/** Simulated seconds until the servers shut down. */
	readonly seconds: number;
	readonly studio?: (typeof STUDIO_KINDS)[number];
	/** How many are there before the scripts start. */
	readonly playersAtStart?: number;
	/** The names of the server scripts to start, if not all. */
	readonly only?: readonly string[];
	/** A developer product that each player buys when they first join. */
	readonly buy?: number;
}

export const DEFAULT_SESSION = { seed: 1, servers: 2, players: 5, faultRate: 0.2, seconds: 120 } satisfies Session;

export interface StoredKey {
	readonly store: string;
	readonly scope: string;
	readonly key: string;
	readonly ordered: boolean;
	/** Absent once the key has been removed. */
	readonly json?: string;
}

export interface Outcome {
	readonly log: readonly { time: number; server: number; level: "print" | "warn"; text: string }[];
	/** What the game's threads threw, each text once. */
	readonly errors: readonly string[];
	readonly counters: readonly { requests: Record<string, number>; faults: number }[];
	readonly keys: readonly StoredKey[];
	/** How many teleports arrived. */
	readonly moves: number;
}

function faultsOf(rate: number) {
	return {
		reads: { failBefore: rate / 4 },
		writes: { failBefore: rate * 0.4, lostReply: rate * 0.4, lateCommit: rate * 0.2 },
	};
}

/** The place in which the host finds the simulator of a model. */
export function withSimulator(model: Tree): Tree {
	return mount(model, "ReplicatedStorage/Project");
}

/** Runs a game once for each session, on the simulator of `model`. */
export async function play(
	model: Tree,
	game: Tree,
	sessions: readonly Session[],
	options?: RunOptions,
): Promise<Outcome[]> {
	const args = sessions.map((session) => ({ ...session, faults: faultsOf(session.faultRate) }));
	const job = { tree: withSimulator(model), game, program: "play", args };
	const outcomes = await runForResult<Outcome[]>(job, options);
	return outcomes.map((outcome) => ({
		...outcome,
		errors: [...new Set(outcome.errors)].map((error) => explain(error, game)),
	}));
}

/** The values of one store, by key. */
export function valuesIn<Value>({ keys }: Outcome, store: string): Map<string, Value> {
	const live = keys.filter((entry) => entry.store === store && entry.json !== undefined);
	return new Map(live.map(({ key, json }) => [key, JSON.parse(json!) as Value]));
}
