import type { LeaderboardOptions } from "../../src";
import { createWorld, World, WorldSettings } from "../../src/testing";
import { addServer, valueOf } from "../support/harness";

export function addBoard(world: World, options?: LeaderboardOptions, players = 10) {
	const host = addServer(world, { players });
	const best = host.library.getLeaderboard("Best", options);
	return {
		...host,
		best,
		flush: () => valueOf(host.run(() => best.flush({ timeout: 3600 }))),
		/** As `1:ann=30 2:bob=20`. */
		lines: (periodsAgo?: number) =>
			valueOf(host.run(() => best.top(100, { periodsAgo })))
				.map(({ rank, key, score }) => `${rank}:${key}=${score}`)
				.join(" "),
		rankOf: (score: number) => valueOf(host.run(() => best.rankOf(score))),
	};
}

export function setUp(options?: LeaderboardOptions, settings: Partial<WorldSettings> = {}, players?: number) {
	const world = createWorld(settings);
	return {
		world,
		...addBoard(world, options, players),
		stored: (key: string | number, scope = "board") =>
			world.backend.read({ store: "Best", scope, key, ordered: true })?.value,
	};
}
