import { connect, createWorld, Server } from "../../src/testing";
import { LARGE_EXPERIENCE } from "../conditions";
import { spreadOf } from "../spread";
import type { Contender, FleetFigures, Input } from "./figures";
import { incrementWithRetries, KEY, STORE } from "./plain";

const SECONDS = 180;

type Increment = () => "ok" | "notApplied" | "unknown";

const INCREMENTS: Record<Contender, (server: Server) => Increment> = {
	safe: (server) => {
		const store = connect(server).getStore(STORE);
		return () => {
			const result = store.increment(KEY);
			return result.ok ? "ok" : result.error.outcome;
		};
	},
	plain: (server) => () => (incrementWithRetries(server, 1) ? "ok" : "notApplied"),
};

/** Each server increments one key every second, with no faults. */
export function hotKey({ contender, seed, size }: Input): FleetFigures["hotKey"] {
	const world = createWorld({ ...LARGE_EXPERIENCE, seed, logCommits: false });
	const answers = { ok: 0, notApplied: 0, unknown: 0 };
	const waits: number[] = [];
	for (const _ of $range(1, size)) {
		const server = world.addServer({ players: 10 });
		const increment = INCREMENTS[contender](server);
		const call = () => {
			const madeAt = world.now();
			const answer = increment();
			answers[answer] += 1;
			waits.push(world.now() - madeAt);
		};
		server.task.delay(world.random(), () => {
			for (const _ of $range(1, SECONDS)) {
				server.task.spawn(call);
				server.task.wait(1);
			}
		});
	}
	assert(world.runUntilIdle(), "the calls never ended");
	return {
		asked: waits.size(),
		failed: answers.notApplied + answers.unknown,
		unknown: answers.unknown,
		surplus: (world.backend.read({ store: STORE, key: KEY })!.value as number) - answers.ok,
		wait: spreadOf(waits),
	};
}
