import { Address, describeAddress } from "../engine/address";
import { CLOSING } from "../engine/errorTable";
import { MAX_RATE_LIMIT, RequestType, SHUTDOWN_SECONDS } from "../shared/limits";
import { parseError } from "../engine/parseError";
import { Scheduler } from "./scheduler";

/** `PlayerRemoving` may fire after `BindToClose`. Its saves get this long to appear. */
const DEPARTURE_SECONDS = 5;
/** For a `PlayerRemoving` handler that yields before it saves. */
const LINGER_SECONDS = 0.5;
const LAST_CHANCE_SECONDS = 15;
/** Leaves time to answer every call and name the unsaved keys. */
const GIVE_UP_SECONDS = SHUTDOWN_SECONDS - 1;
const KEYS_PER_WARNING = 50;

const SAVING_TYPES: readonly RequestType[] = [
	"StandardRead",
	"StandardWrite",
	"StandardRemove",
	"OrderedRead",
	"OrderedWrite",
	"OrderedRemove",
];

/** Keeps a closing server alive while there is something to save, and names whatever was not. */
export class Shutdown {
	/** Run once the game has had its chance to make its last changes. */
	public readonly finalizers: (() => void)[] = [];
	public readonly reported = new Map<string, Address>();

	public constructor(private readonly scheduler: Scheduler) {
		const { platform, monitor } = scheduler;
		const [bound, thrown] = pcall(platform.bindToClose, () => this.drain());
		if (bound) return;
		const { kind, cause } = parseError(thrown);
		// It throws once closing has begun. The game's own callbacks may still keep the server up for our calls.
		if (kind === "shutdown") platform.task.defer(() => this.drain());
		else monitor.warn("bindToClose", `BindToClose failed, so a shutdown will not wait for saves: ${cause}`);
	}

	private drain(): void {
		const { scheduler } = this;
		const { task: tasks, clock, players } = scheduler.platform;
		const startedAt = clock();
		scheduler.dispatcher.phase = "closing";
		// The per-player budget leaves with the players, just when their saves need it.
		for (const requestType of SAVING_TYPES) scheduler.engine.setRateLimit(requestType, MAX_RATE_LIMIT);
		for (const [, lane] of table.clone(scheduler.lanes)) lane.wake();
		// Timers rather than checks below: the game's own callbacks can go on calling after this one has returned.
		tasks.delay(LAST_CHANCE_SECONDS, () => (scheduler.dispatcher.phase = "lastChance"));
		tasks.delay(GIVE_UP_SECONDS, () => this.giveUp());

		const hadPlayers = !players().GetPlayers().isEmpty();
		do tasks.wait();
		while (!players().GetPlayers().isEmpty() && clock() - startedAt < DEPARTURE_SECONDS);
		if (hadPlayers) tasks.wait(LINGER_SECONDS);
		for (const finalize of this.finalizers) finalize();

		while (this.hasCalls()) tasks.wait();
		this.nameUnsaved();
		// Listeners are deferred.
		if (!this.reported.isEmpty()) tasks.wait();
	}

	private hasCalls(): boolean {
		for (const [, lane] of this.scheduler.lanes) if (lane.front() !== undefined) return true;
		return false;
	}

	private giveUp(): void {
		const { scheduler } = this;
		scheduler.dispatcher.phase = "closed";
		for (const [, lane] of table.clone(scheduler.lanes)) {
			const calls = lane.leading(() => true);
			// From the back, so that the lane does not start on a call that is about to be refused.
			for (const index of $range(calls.size() - 1, 0, -1)) scheduler.refuse(calls[index], CLOSING);
		}
		this.nameUnsaved();
	}

	private nameUnsaved(): void {
		const { unsaved, monitor, platform } = this.scheduler;
		const keys: Address[] = [];
		for (const [id, address] of unsaved) {
			if (!this.reported.has(id)) keys.push(address);
			this.reported.set(id, address);
		}
		if (keys.isEmpty()) return;
		monitor.emit({ kind: "unsaved", keys });
		const names = keys.map(describeAddress);
		names.sort();
		// The console cuts long lines short.
		for (const first of $range(0, names.size() - 1, KEYS_PER_WARNING)) {
			const some = names.move(first, math.min(first + KEYS_PER_WARNING, names.size()) - 1, 0, []);
			platform.warn(`SafeDataStore: not saved, or not confirmed, at shutdown: ${some.join(", ")}`);
		}
	}
}
