import { Address, describeAddress } from "../engine/address";
import { parseError } from "../engine/parseError";
import { SHUTDOWN_SECONDS } from "../shared/limits";
import { Scheduler } from "./scheduler";

/** `PlayerRemoving` may fire after `BindToClose`. Players get this long to leave. */
const DEPARTURE_SECONDS = 5;
/** For a `PlayerRemoving` handler that yields before it saves. In Studio someone is waiting for the stop. */
const LINGER_SECONDS = 3;
const STUDIO_LINGER_SECONDS = 1;
/** For a handler that yields between one save and the next. */
const QUIET_SECONDS = 0.5;
const LAST_CHANCE_SECONDS = 15;
/** Leaves time to answer every call and name the unsaved keys. */
const GIVE_UP_SECONDS = SHUTDOWN_SECONDS - 1;
const KEYS_PER_WARNING = 50;

/** Work that a closing server must wait for, even at moments when it has no call in a queue. */
export interface Closer {
	/** The server has begun to close. */
	readonly begin: () => void;
	/** The game has had its chance to make its last changes. */
	readonly finish: () => void;
	readonly isDone: () => boolean;
	/** Time is up, and every call has been answered. */
	readonly giveUp: () => void;
}

/** Keeps a closing server alive while there is something to save, and names whatever was not. */
export class Shutdown {
	public readonly closers: Closer[] = [];
	public readonly named = new Map<string, Address>();
	private startedAt?: number;
	private lastLeftAt = -math.huge;

	public constructor(private readonly scheduler: Scheduler) {
		const { platform, threads } = scheduler;
		if (platform.role !== "server") return;
		threads.connectForGood(() => {
			platform.players().PlayerRemoving.Connect(() => (this.lastLeftAt = platform.clock()));
			this.bind();
		});
	}

	private bind(): void {
		const { platform, threads, monitor } = this.scheduler;
		const [bound, thrown] = pcall(platform.bindToClose, () => this.holdOpen());
		if (bound) return;
		const { kind, cause } = parseError(thrown);
		if (kind !== "shutdown") {
			return monitor.warn("bindToClose", `BindToClose failed, so a shutdown will not wait for saves: ${cause}`);
		}
		// It throws once closing has begun. The game's own callbacks may still keep the server up for our calls.
		threads.defer(() => this.holdOpen());
	}

	/** The `BindToClose` callback. Two may run side by side. */
	private holdOpen(): void {
		const { scheduler, closers } = this;
		const { task: tasks, clock } = scheduler.platform;
		if (this.startedAt === undefined) this.begin();
		let busyAt = -math.huge;
		const waitWhile = (isUnfinished: () => boolean) => {
			do {
				if (scheduler.hasCalls() || !closers.every((closer) => closer.isDone())) busyAt = clock();
				tasks.wait();
			} while (isUnfinished() && scheduler.dispatcher.phase !== "closed");
		};

		waitWhile(() => this.arePlayersLeaving());
		for (const closer of closers) closer.finish();
		waitWhile(() => clock() - busyAt < QUIET_SECONDS || scheduler.hasCalls());
		this.nameUnsaved();
		// Listeners are deferred.
		if (!this.named.isEmpty()) tasks.wait();
	}

	private begin(): void {
		const { scheduler } = this;
		const { threads, dispatcher } = scheduler;
		this.startedAt = scheduler.platform.clock();
		dispatcher.phase = "closing";
		scheduler.monitor.isClosing = true;
		for (const closer of this.closers) closer.begin();
		for (const [, lane] of table.clone(scheduler.lanes)) lane.wake();
		dispatcher.pump();
		// These are timers because the game's own callbacks can go on calling after ours has returned.
		threads.delay(LAST_CHANCE_SECONDS, () => (dispatcher.phase = "lastChance"));
		threads.delay(GIVE_UP_SECONDS, () => {
			scheduler.close();
			for (const closer of this.closers) closer.giveUp();
			this.nameUnsaved();
		});
	}

	private arePlayersLeaving(): boolean {
		const { clock, players, isStudio } = this.scheduler.platform;
		if (clock() - this.lastLeftAt < (isStudio ? STUDIO_LINGER_SECONDS : LINGER_SECONDS)) return true;
		return !players().GetPlayers().isEmpty() && clock() - this.startedAt! < DEPARTURE_SECONDS;
	}

	private nameUnsaved(): void {
		const { monitor, platform } = this.scheduler;
		const keys: Address[] = [];
		for (const [id, address] of monitor.unsaved) {
			if (!this.named.has(id)) keys.push(address);
			this.named.set(id, address);
		}
		if (keys.isEmpty()) return;
		monitor.emit({ kind: "unsaved", keys: table.freeze(keys) });
		const names = keys.map(describeAddress);
		names.sort();
		// The console cuts long lines short.
		for (const first of $range(0, names.size() - 1, KEYS_PER_WARNING)) {
			const some = names.move(first, math.min(first + KEYS_PER_WARNING, names.size()) - 1, 0, []);
			platform.warn(`SafeDataStore: not saved, or not confirmed, at shutdown: ${some.join(", ")}`);
		}
	}
}
