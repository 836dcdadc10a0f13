import type { Platform, Tasks } from "../engine/platform";
import { Client } from "./dataStores/client";
import { createDataStoreService } from "./dataStores/service";
import { Experience } from "./experience";
import { createMemoryDataStores } from "./memory";
import { Conditions } from "./network/conditions";
import { Counters, createCounters } from "./network/counters";
import { Hold, HoldOptions, ScriptedFault } from "./network/faults";
import { Timeline } from "./network/request";
import { decodeJson } from "./serialization/decode";
import { encodeJson } from "./serialization/encode";
import { Closing } from "./services/closing";
import { Marketplace } from "./services/marketplace";
import { Messaging } from "./services/messaging";
import { Roster } from "./services/players";
import { between, randomUuid } from "./time/random";
import { Script } from "./time/script";
import { Threads } from "./time/threads";

/** What kind of server to add. */
export interface ServerOptions {
	/** How many players are there from the start, or their user IDs. Default none. */
	readonly players?: number | readonly number[];
	/** Makes it a Studio session of this kind: `teamCreate` is its command bar, with access. Default a live server. */
	readonly studio?: "unpublished" | "noApiAccess" | "apiAccess" | "teamCreate";
	/** Seconds by which this server's Unix time is ahead. Default a random amount within the world's `clockSkew`. */
	readonly clockOffset?: number;
}

function timelineOf({ scheduler, isAlive }: Threads, now: () => number): Timeline {
	return {
		now,
		atBackend: (seconds, event) => scheduler.at(scheduler.now + seconds, event),
		atServer: (seconds, event) => scheduler.at(scheduler.frameAfter(seconds), event, isAlive),
		isAlive,
	};
}

function newOptions(className: string): unknown {
	return className === "DataStoreOptions" ? { AllScopes: false } : { UseCache: true };
}

/** One game server. Its services yield, so call them inside `run` or a thread of its `task`. */
export class Server extends Conditions {
	/** Hand this to the module in place of the real server. */
	readonly platform: Platform;
	readonly DataStoreService: DataStoreService;
	readonly MessagingService: MessagingService;
	readonly Players: Players;
	readonly MarketplaceService: MarketplaceService;
	/** Roblox's `task`, in world time. Its threads die with the server. */
	readonly task: Tasks;
	/** Empty in Studio. */
	readonly jobId: string;
	readonly counters: Counters = createCounters();
	/** What was passed to `platform.warn`. */
	readonly warnings: string[] = [];
	/** Every `Player:Kick`. */
	readonly kicks: readonly { readonly userId: number; readonly message: string }[];
	/** How long the shutdown took, once it is over. */
	shutdownSeconds?: number;

	private readonly threads: Threads;
	private readonly client: Client;
	private readonly roster: Roster;
	private readonly marketplace: Marketplace;
	private readonly closing: Closing;
	private readonly sweep = (): void => this.client.sweep();

	/** Use `world.addServer`. `id` counts from 1, and names the server in the commit log. */
	constructor(
		private readonly experience: Experience,
		world: Conditions,
		readonly id: number,
		options: ServerOptions,
	) {
		super(experience.now, world);
		const { settings, scheduler, storage, throttles, now } = experience;
		const { studio } = options;
		const random = experience.newRandom();
		const clockOffset = options.clockOffset ?? between(random, -settings.clockSkew, settings.clockSkew);
		const passesThrough = (way: string) => ["both", way].includes(settings.ownerPassesThrough);
		this.jobId = studio === undefined ? randomUuid(random) : "";
		this.threads = new Threads(scheduler, this.counters, passesThrough("coroutine"));
		this.task = this.threads.task;
		this.roster = new Roster(this.threads, settings.deferredSignals, (change) => {
			experience.addPlayers(change);
			this.client.network.budgets.ratesChanged();
		});
		this.client = new Client({
			serverId: id,
			settings,
			timeline: timelineOf(this.threads, now),
			conditions: this,
			throttles,
			counters: this.counters,
			random,
			players: () => this.roster.count(),
			hasApiAccess: studio === undefined || studio === "apiAccess" || studio === "teamCreate",
			storage,
			task: this.task,
			encode: encodeJson,
		});
		this.marketplace = new Marketplace(this.client.parts, experience.ledger);
		this.closing = new Closing(settings, this.threads, this.roster);
		this.kicks = this.roster.kicks;
		this.DataStoreService = createDataStoreService(this.client, studio !== "unpublished");
		this.MessagingService = new Messaging(this.client, experience.hub, this.threads) as unknown as MessagingService;
		this.Players = this.roster as unknown as Players;
		this.MarketplaceService = this.marketplace as unknown as MarketplaceService;
		this.platform = {
			task: this.task,
			createEvent: (handler) => {
				const owner = passesThrough("event") ? this.threads.owner() : undefined;
				const start = settings.deferredSignals ? this.task.defer : this.task.spawn;
				return () => start(this.threads.threadOf(handler, owner));
			},
			isStudio: studio !== undefined,
			role: studio === "teamCreate" ? "editor" : "server",
			dataStoreService: () => this.DataStoreService,
			createMemoryStores: () => createMemoryDataStores(this.platform),
			messagingService: () => this.MessagingService,
			players: () => this.Players,
			newInstance: newOptions as Platform["newInstance"],
			jsonEncode: encodeJson,
			jsonDecode: decodeJson,
			bindToClose: (callback) => this.closing.bind(callback),
			clock: now,
			unixTime: () => settings.startTime + now() + clockOffset,
			random: experience.newRandom(),
			warn: (message) => this.warnings.push(message),
		};
		experience.sweepers.add(this.sweep);
	}

	/** As `world.run`, in a thread of this server. It throws if the server stops first. */
	run<T>(work: () => T, maxSeconds?: number): T {
		return this.threads.run(work, maxSeconds);
	}

	/** Starts `work` now, as a script that can be destroyed. It is given that script. */
	addScript(work: (script: Script) => void): Script {
		const added = new Script();
		this.task.spawn(this.threads.threadOf(work, added), added);
		return added;
	}

	/** Runs `load` as `require` runs a module: the threads and connections that it makes outlive the calling script. */
	asModule<T>(load: () => T): T {
		return this.threads.asModule(load);
	}

	/** False once the server has crashed or finished shutting down. */
	isRunning(): boolean {
		return !this.threads.isStopped;
	}

	/** Fires `PlayerAdded`. The user's unresolved receipts are presented on the next frame. */
	join(userId: number): Player {
		if (!this.isRunning()) error(`User ${userId} cannot join a server that has stopped`, 0);
		const player = this.roster.add(userId);
		if (!this.experience.ledger.of(userId).isEmpty()) this.task.delay(0, () => this.presentReceipts(userId));
		return player as unknown as Player;
	}

	/** Fires `PlayerRemoving`, if the user is here. */
	leave(userId: number): void {
		const player = this.roster.GetPlayerByUserId(userId);
		if (player !== undefined) this.roster.remove(player);
	}

	/** The user buys a developer product, and all their unresolved receipts are presented. Gives the new one. */
	buy(userId: number, productId: number, price = 0): ReceiptInfo {
		if (this.roster.GetPlayerByUserId(userId) === undefined) error(`User ${userId} is not on this server`, 0);
		const receipt = this.experience.ledger.open(userId, productId, price);
		this.presentReceipts(userId);
		return receipt;
	}

	/** Presents the user's unresolved receipts again, if the user is here, even those still being processed. */
	presentReceipts(userId: number): void {
		if (this.roster.GetPlayerByUserId(userId) !== undefined) this.marketplace.present(userId);
	}

	/** Lines up a fault for the next data store request that matches. */
	failNext(fault: ScriptedFault = {}): void {
		this.client.network.lineup.addFault(fault);
	}

	/** Stops the next data store request that matches, until the hold is released. */
	holdNext(options: HoldOptions = {}): Hold {
		return this.client.network.lineup.addHold(options);
	}

	/** Stops the server with no warning. Its threads never resume; requests already sent may still commit. */
	crash(): void {
		this.threads.isStopped = true;
		this.roster.removeAll();
		this.experience.sweepers.delete(this.sweep);
	}

	/** Starts a shutdown: players leave, and `BindToClose` callbacks have 30 s in all. The clock does not move. */
	beginShutdown(): void {
		if (this.experience.settings.bypassBudgetsAtShutdown) this.client.network.budgets.bypass();
		this.closing.begin((seconds) => {
			this.shutdownSeconds = seconds;
			this.crash();
		});
	}

	/** Shuts down and gives the seconds it took. It moves the clock, or yields if a simulated thread calls it. */
	shutdown(): number {
		const { scheduler } = this.experience;
		const began = scheduler.now;
		this.beginShutdown();
		if (scheduler.isRunning) {
			const bystander = new Threads(scheduler, { resumes: 0 });
			while (this.isRunning()) bystander.task.wait();
		} else {
			scheduler.run(math.huge, () => !this.isRunning());
		}
		return this.shutdownSeconds ?? scheduler.now - began;
	}
}
