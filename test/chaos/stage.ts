import type { Address, Result, SafeDataStore, StoreError } from "../../src";
import { createLibrary } from "../../src/library";
import { createWorld, OutageScope, Server, World } from "../../src/testing";
import { Call, DEFAULT_TIMEOUT } from "./calls";
import { Climate } from "./climate";
import { Dice } from "./dice";
import { Sightings, spyOn } from "./spy";
import { Trace } from "./trace";

/** A server that runs the module, and what its game was told. */
export interface Host extends Sightings {
	readonly server: Server;
	readonly library: SafeDataStore;
	/** The keys of its `unsaved` events. */
	readonly unsaved: Set<string>;
	/** When it heard that a request had failed. */
	readonly setbacks: number[];
	closingAt?: number;
	crashedAt?: number;
	/** Requests that had waited in the engine's queues when the shutdown's last chance came. */
	queuedInTime?: number;
}

export interface Outage {
	/** Absent when it hits every server. */
	readonly host?: Host;
	readonly scope: OutageScope;
	readonly from: number;
	readonly to: number;
}

export function subjectOf({ store, key }: Pick<Address, "store" | "key">): string {
	return `${store}/${key}`;
}

/** One seed's world, its servers and their misfortunes, and the record of every call. */
export class Stage {
	public readonly world: World;
	public readonly dice: Dice;
	public readonly hosts: Host[] = [];
	public readonly calls: Call[] = [];
	public readonly outages: Outage[] = [];
	public hasLargeValues = false;
	private readonly latestCalls = new WeakMap<thread, Call>();

	public constructor(
		public readonly climate: Climate,
		public readonly trace?: Trace,
	) {
		this.world = createWorld(climate.settings);
		this.dice = new Dice(this.world.random);
	}

	public note(text: string): void {
		this.trace?.add(this.world.now(), text);
	}

	public addHost(players: number): Host {
		const server = this.world.addServer({ players });
		const seen: Sightings = { nudges: [], answers: [], sealsTried: new Map() };
		const library = createLibrary(spyOn(server, seen));
		const host: Host = { ...seen, server, library, unsaved: new Set(), setbacks: [] };
		library.start(this.climate.start);
		library.onEvent((event) => {
			if (event.kind === "unsaved") for (const address of event.keys) host.unsaved.add(subjectOf(address));
			const isRefusal = event.kind === "failed" && event.error.kind === "invalidArgument";
			if (event.kind !== "retry" && !isRefusal) return;
			host.setbacks.push(this.world.now());
			const cause = event.kind === "retry" ? event.cause : event.error.cause;
			this.note(`server ${server.id} ${subjectOf(event.address)} setback: ${cause}`);
		});
		this.hosts.push(host);
		return host;
	}

	public openHosts(): Host[] {
		return this.hosts.filter((host) => host.closingAt === undefined && host.crashedAt === undefined);
	}

	/** Runs `work` in a script of its own, which is often destroyed while it waits. */
	public launch(host: Host, work: () => void): void {
		const { dice, world } = this;
		host.server.addScript((own) => {
			const thread = coroutine.running();
			const destroy = () => {
				const call = this.latestCalls.get(thread);
				own.destroy();
				if (call === undefined || call.result !== undefined) return;
				call.isOrphaned = true;
				this.note(`server ${host.server.id} ${call.subject} ${call.label} loses its script`);
			};
			if (dice.chance(0.15)) world.task.delay(dice.chance(0.3) ? 0 : dice.pause(1), destroy);
			work();
		});
	}

	/** The record of a call that is about to be made. */
	public begin<C extends Omit<Call, "madeAt" | "resolves">>(about: C): C & Call {
		const call = { ...about, madeAt: this.world.now(), resolves: [] };
		this.calls.push(call);
		this.latestCalls.set(coroutine.running(), call);
		this.trace?.made(call);
		return call;
	}

	public finish<T>(call: Call, result: Result<T>): Result<T> {
		call.result = result;
		call.answeredAt = this.world.now();
		this.trace?.answered(call);
		return result;
	}

	/** A deadline, which is often too short for the call. */
	public drawTimeout(): number {
		return this.dice.chance(0.3) ? this.dice.pick([0.05, 0.2, 0.4, 1, 3, 12]) : DEFAULT_TIMEOUT;
	}

	/** Most callers go on to ask what became of an `unknown` write. */
	public pursue(call: Call, resolve: (failure: StoreError, options: { timeout: number }) => Result<unknown>): void {
		const { dice } = this;
		let result = call.result!;
		while (!result.ok && result.error.outcome === "unknown" && dice.chance(0.65)) {
			if (dice.chance(0.5)) call.host.server.task.wait(dice.pause(8));
			const { host, subject, label } = call;
			const asking = this.begin({
				host,
				subject,
				label: `resolve ${label}`,
				saves: false,
				timeout: this.drawTimeout(),
			});
			call.resolves.push(asking);
			result = this.finish(asking, resolve(result.error, { timeout: asking.timeout }));
		}
	}

	/** Runs `act` at random moments, about every `mean` seconds, until the world's clock reaches `endsAt`. */
	public every(mean: number, endsAt: number, act: () => void, tasks = this.world.task): void {
		tasks.spawn(() => {
			for (tasks.wait(this.dice.pause(mean)); this.world.now() < endsAt; tasks.wait(this.dice.pause(mean))) act();
		});
	}
}
