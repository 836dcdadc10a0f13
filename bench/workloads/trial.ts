import { createWorld, Server, World, WorldSettings } from "../../src/testing";
import { requestCount } from "../../test/support/harness";
import type { Tally, WriterName } from "../figures";
import { spreadOf } from "../spread";
import { STORE, WRITERS } from "./writers";

/** One run of a transform. A key holds the index of the latest, so its value leads back through all that took effect. */
interface Link {
	readonly update: number;
	readonly previous?: number;
}

export interface GameServer {
	readonly server: Server;
	/** Starts an update, and does not wait for it. */
	readonly update: (key: string) => void;
}

/** One writer in a world of its own, and the record of what it was asked to do. */
export class Trial {
	public readonly world: World;
	private readonly links: Link[] = [];
	private readonly keys = new Set<string>();
	private readonly waits: number[] = [];
	private asked = 0;

	public constructor(
		private readonly writer: WriterName,
		settings: Partial<WorldSettings>,
	) {
		this.world = createWorld(settings);
	}

	public addServer(players: number): GameServer {
		const server = this.world.addServer({ players });
		const write = WRITERS[this.writer](server);
		const run = (key: string) => {
			const update = ++this.asked;
			const madeAt = this.world.now();
			this.keys.add(key);
			write(key, (previous) => this.links.push({ update, previous }) - 1);
			this.waits.push(this.world.now() - madeAt);
		};
		return { server, update: (key) => server.task.spawn(run, key) };
	}

	/** Calls `work` `count` times, each at a random moment of the next `seconds`. */
	public scatter(count: number, seconds: number, work: (index: number) => void): void {
		for (const index of $range(1, count)) this.world.task.delay(this.world.random() * seconds, work, index);
	}

	/** Lets everything finish, late commits included. */
	public tally(): Tally {
		const { world } = this;
		assert(world.runUntilIdle(), "the workload never ended");
		const applied = new Set<number>();
		const twice = new Set<number>();
		for (const key of this.keys) {
			let at = world.backend.read({ store: STORE, key })?.value as number | undefined;
			for (; at !== undefined; at = this.links[at].previous) {
				const { update } = this.links[at];
				(applied.has(update) ? twice : applied).add(update);
			}
		}
		const requests = world.servers.reduce((sum, server) => sum + requestCount(server), 0);
		let engineQueued = 0;
		let throttled = 0;
		for (const { counters } of world.servers) {
			engineQueued += counters.queued;
			throttled += counters.throttled.experience + counters.throttled.key;
		}
		const wait = spreadOf(this.waits);
		return {
			asked: this.asked,
			applied: applied.size(),
			twice: twice.size(),
			wait,
			requests,
			engineQueued,
			throttled,
		};
	}
}
