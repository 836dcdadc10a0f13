import type { Shard } from "../../src/counters/tally/shard";
import type { Summary } from "../../src/counters/tally/summary";
import { ServerOptions, World } from "../../src/testing";
import { addServer, valueOf } from "../support/harness";

export const PLACE = { store: "Kills", scope: "counter" };

export function addCounting(world: World, options?: ServerOptions) {
	const host = addServer(world, { players: 10, ...options });
	return { ...host, kills: host.library.getCounter("Kills") };
}

/** What a server that has just started reads, once any stored sum is out of date. */
export function totalIn(world: World): number {
	world.advance(20);
	const { kills, run } = addCounting(world);
	return valueOf(run(() => kills.get()));
}

export function shardIn(world: World, index = 0): Shard {
	return world.backend.read({ ...PLACE, key: `shard${index}` })?.value as Shard;
}

export function summaryIn(world: World): Summary {
	return world.backend.read({ ...PLACE, key: "summary" })?.value as Summary;
}

/** A new server adds 1, stores it and is gone. */
export function visit(world: World): void {
	const { server, kills, run } = addCounting(world);
	kills.add();
	valueOf(run(() => kills.flush()));
	server.crash();
}
