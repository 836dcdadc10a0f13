import type { Tasks } from "../engine/platform";
import { Backend } from "./backend/backend";
import { Experience } from "./experience";
import { checkChoice, checkFields } from "./names";
import { Conditions } from "./network/conditions";
import { Server, ServerOptions } from "./server";
import { withDefaults, WorldSettings } from "./settings";
import { Threads } from "./time/threads";

/** Players that are given only as a count get user IDs above this, clear of those that a test picks. */
const GENERATED_USER_IDS = 1_000_000;
const DEFAULT_IDLE_SECONDS = 3600;

/** One experience: any number of servers over one backend, in virtual time. */
export class World extends Conditions {
	readonly settings: WorldSettings;
	/** The stored data and the commit log. */
	readonly backend: Backend;
	/** Every server that was added, running or not. */
	readonly servers: Server[] = [];
	/** Roblox's `task`, for a test's own threads. They outlive any server. */
	readonly task: Tasks;
	/** Uniform in [0, 1), from the seed, for a test's own choices. */
	readonly random: () => number;
	/** What spawned threads threw, when `rethrowErrors` is off. */
	readonly errors: string[];
	private readonly threads: Threads;
	private lastUserId = GENERATED_USER_IDS;

	/** Use `createWorld`. */
	constructor(private readonly experience: Experience) {
		super(experience.now);
		this.settings = experience.settings;
		this.backend = new Backend(experience.storage);
		this.threads = new Threads(experience.scheduler, { resumes: 0 });
		this.task = this.threads.task;
		this.random = experience.newRandom();
		this.errors = experience.scheduler.errors;
		this.setFaults(this.settings.faults);
	}

	/** Starts a server now. */
	addServer(options: ServerOptions = {}): Server {
		checkFields("a server option", options, ["players", "studio", "clockOffset"]);
		checkChoice("a kind of Studio session", options.studio, [
			"unpublished",
			"noApiAccess",
			"apiAccess",
			"teamCreate",
		]);
		const server = new Server(this.experience, this, this.servers.size() + 1, options);
		this.servers.push(server);
		const { players = 0 } = options;
		if (typeIs(players, "number")) {
			for (const offset of $range(1, players)) server.join(this.lastUserId + offset);
			this.lastUserId += players;
		} else {
			for (const userId of players) server.join(userId);
		}
		return server;
	}

	/** Seconds since the world began. */
	now(): number {
		return this.experience.now();
	}

	/** Moves the clock on, running whatever falls due. */
	advance(seconds: number): void {
		if (!(seconds >= 0 && seconds < math.huge))
			error(`advance takes a finite number of seconds, not ${seconds}`, 0);
		const { scheduler } = this.experience;
		const deadline = scheduler.now + seconds;
		scheduler.run(seconds);
		scheduler.now = math.max(scheduler.now, deadline);
		this.experience.sweep();
	}

	/** Moves the clock until nothing more is due, and tells whether that happened within `maxSeconds` (an hour). */
	runUntilIdle(maxSeconds = DEFAULT_IDLE_SECONDS): boolean {
		const ending = this.experience.scheduler.run(maxSeconds);
		this.experience.sweep();
		return ending === "idle";
	}

	/**
	 * Spawns `work`, moves the clock until it returns, and gives its first result or throws its error.
	 * It also throws if `work` can never return, or has not after `maxSeconds` (a day).
	 */
	run<T>(work: () => T, maxSeconds?: number): T {
		return this.threads.run(work, maxSeconds);
	}

	/** The user's purchases that no server has granted yet. */
	unresolvedReceipts(userId: number): ReceiptInfo[] {
		return this.experience.ledger.of(userId);
	}
}

/** Makes a world with no servers and no data. Nothing in it touches Roblox, or takes real time to wait. */
export function createWorld(settings: Partial<WorldSettings> = {}): World {
	return new World(new Experience(withDefaults(settings)));
}
