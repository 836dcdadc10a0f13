import { Storage } from "./backend/storage";
import { Throttles } from "./network/throttles";
import { Ledger } from "./services/marketplace";
import { MessageHub } from "./services/messageHub";
import { WorldSettings } from "./settings";
import { chance, createRandom, RandomSource } from "./time/random";
import { Scheduler } from "./time/scheduler";

/** The streams of `newRandom` count from 1. */
const FRAME_STREAM = 0;

/** What all the servers of a world share. */
export class Experience {
	readonly scheduler: Scheduler;
	readonly now = (): number => this.scheduler.now;
	readonly storage: Storage;
	readonly throttles: Throttles;
	readonly hub: MessageHub;
	readonly ledger: Ledger;
	/** One for each server that still runs. It frees what has expired there. */
	readonly sweepers = new Set<() => void>();
	private players = 0;
	private streams = 0;

	constructor(readonly settings: WorldSettings) {
		const frames = createRandom(settings.seed, FRAME_STREAM);
		this.scheduler = new Scheduler(settings.rethrowErrors, () => chance(frames, settings.lateWaitRate));
		this.storage = new Storage(settings, this.now);
		this.throttles = new Throttles(settings, this.now, () => this.players);
		this.hub = new MessageHub(settings, this.now, this.newRandom(), () => this.sweepers.size());
		this.ledger = new Ledger(this.newRandom());
	}

	/** Each user of randomness has a stream of its own, so that one drawing more does not disturb the others. */
	newRandom(): RandomSource {
		this.streams += 1;
		return createRandom(this.settings.seed, this.streams);
	}

	addPlayers(change: number): void {
		this.players += change;
		this.throttles.ratesChanged();
	}

	sweep(): void {
		this.throttles.sweep();
		this.hub.sweep();
		for (const sweep of this.sweepers) sweep();
	}
}
