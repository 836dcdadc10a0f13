import { Address } from "../engine/address";
import { NO_REPLY, Reply } from "../engine/engine";
import { Problem } from "../engine/problem";
import { Lane } from "../scheduler/lane";
import { Scheduler } from "../scheduler/scheduler";
import { ENGINE_TIMEOUT_SECONDS } from "../shared/limits";
import { KeyInfo, Result, StoreError } from "../shared/result";
import { Attempt } from "./attempt";
import { FadingMap } from "./fadingMap";

/** Longer than any late commit that we plan for. See the guarantees page for what lands later still. */
const LATE_COMMIT_SECONDS = 20;

export const UNCONFIRMED = new Problem({
	kind: "unconfirmed",
	reason: "the reply to a write was lost, and nothing on the key shows whether it landed.",
});

/** A call's write that may have landed, or still may. It must not lead back to the call, which holds its weak key. */
export interface Doubt {
	readonly address: Address;
	readonly attempt: Attempt;
	readonly resultIfLanded: (landed?: KeyInfo) => Result<unknown>;
}

/** A late removal would take a newer write with it. A late first write would bring back a key that was removed. */
type Straggler = "removal" | "firstWrite";

/** What this server's failed writes may yet do, and what could still settle them. */
export class Doubts {
	/** Each lasts for as long as the game keeps its `unknown` error. */
	private readonly byError = new WeakMap<StoreError, Doubt>();
	/** By lane. A marker lasts as long as an attempt holds it. */
	private readonly firstWrites = setmetatable(new Map<unknown, { removed: boolean }>(), { __mode: "v" });
	/** By lane. */
	private readonly stragglers: FadingMap<{ readonly is: Straggler; endsAt: number }[]>;

	public constructor(private readonly scheduler: Scheduler) {
		this.stragglers = new FadingMap(scheduler.threads, LATE_COMMIT_SECONDS);
	}

	public keep(failure: StoreError, doubt: Doubt | undefined): void {
		if (doubt !== undefined) this.byError.set(failure, doubt);
	}

	public find(failure: StoreError): Doubt | undefined {
		return this.byError.get(failure);
	}

	/** Until when a request of this kind may still land on the lane's key. */
	public mayLandUntil(lane: Pick<Lane, "id">, kind: Straggler): number {
		let latest = -math.huge;
		for (const { is, endsAt } of this.stragglers.get(lane.id) ?? [])
			if (is === kind) latest = math.max(latest, endsAt);
		return latest;
	}

	/**
	 * Notes a request whose reply left its outcome open. One that was given up on is still inside the engine, so its
	 * time runs from when it returns: pass that reply to the function that this gives.
	 */
	public expectStraggler(lane: Lane, is: Straggler, reply: Reply<unknown>): (late: Reply<unknown>) => void {
		const { id } = lane;
		const { threads, lanes } = this.scheduler;
		const isInEngine = !reply.ok && reply.error === NO_REPLY;
		const endsAt = isInEngine ? lane.sentAt + ENGINE_TIMEOUT_SECONDS : lane.now() + LATE_COMMIT_SECONDS;
		const straggler = { is, endsAt };
		const remember = () => {
			const others = this.stragglers.get(id) ?? [];
			this.stragglers.set(id, [straggler, ...others.filter((it) => it !== straggler && it.endsAt > lane.now())]);
			if (straggler.endsAt > lane.now() + LATE_COMMIT_SECONDS) threads.delay(LATE_COMMIT_SECONDS / 2, remember);
		};
		remember();
		return (late) => {
			straggler.endsAt = lane.now() + (late.ok || !late.error.mayHaveApplied ? 0 : LATE_COMMIT_SECONDS);
			remember();
			lanes.get(id)?.wake();
		};
	}

	/** A first write is conditional on the key being absent. After a removal the key cannot say what became of it. */
	public watchFirstWrite(lane: Lane, attempt: Attempt): void {
		attempt.firstWrite = this.firstWrites.get(lane.id) ?? { removed: false };
		this.firstWrites.set(lane.id, attempt.firstWrite);
	}

	public noteRemoval(lane: Lane): void {
		const marker = this.firstWrites.get(lane.id);
		if (marker !== undefined) marker.removed = true;
		this.firstWrites.delete(lane.id);
	}
}
