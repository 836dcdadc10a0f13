import { Address } from "../engine/address";
import { Engine, RawEntry, RawStore, RawWrite, Reply } from "../engine/engine";
import { Platform } from "../engine/platform";
import { Call, Method } from "../scheduler/call";
import { Lane, Needs } from "../scheduler/lane";
import { Monitor } from "../scheduler/monitor";
import { Scheduler } from "../scheduler/scheduler";
import { RequestType } from "../shared/limits";
import { Attempt } from "./attempt";
import { Doubts } from "./doubts";
import { Snapshot, toSnapshot } from "./entry";
import { FadingMap } from "./fadingMap";
import { KeyUsage } from "./keyUsage";
import { Transfer } from "./traffic";

/** A transform that runs this soon after its call has probably waited for no round trip. */
const NO_TRIP_SECONDS = 0.05;

/** What the calls of one server share. */
export interface Context {
	readonly platform: Platform;
	readonly engine: Engine;
	readonly monitor: Monitor;
	readonly scheduler: Scheduler;
	readonly usage: KeyUsage;
	readonly doubts: Doubts;
	/** By lane: the latest `get`, unless this server may have changed the key since. */
	readonly cache: FadingMap<{ readonly snapshot: Snapshot; readonly readAt: number }>;
}

type OnReply = (reply: Reply<Snapshot>) => void;

/** A call about one key, with the requests that it can make. Each needs a permit from the lane's `ready`. */
export abstract class KeyCall extends Call {
	public constructor(
		protected readonly context: Context,
		address: Address,
		method: Method,
	) {
		super(address, method);
	}

	public abstract serve(lane: Lane): void;

	protected readyToRead(lane: Lane, notBefore?: number, because?: string, isUrgent?: boolean): boolean {
		const needs = { ...this.context.usage.readNeeds(lane, notBefore, because), isUrgent };
		return lane.ready(this, this.address.ordered ? "OrderedRead" : "StandardRead", needs) !== undefined;
	}

	protected readyToUpdate(
		lane: Lane,
		requestType: RequestType,
		bytes: number | undefined,
		restsUntil = -math.huge,
	): boolean {
		const { usage, doubts } = this.context;
		const heldUntil = doubts.mayLandUntil(lane, "removal");
		const needs: Needs =
			restsUntil > heldUntil
				? usage.writeNeeds(lane, bytes, restsUntil, "its turn on a key that other servers write too")
				: usage.writeNeeds(lane, bytes, heldUntil, "an unconfirmed removal of the key to settle");
		return lane.ready(this, requestType, needs) !== undefined;
	}

	/** Any engine call that gives a value and its info. */
	protected send(
		lane: Lane,
		ask: (store: RawStore, key: string) => RawEntry,
		onReply: OnReply,
		onLateReply?: OnReply,
	): void {
		const { address } = this;
		const perform = () => {
			const [value, info] = ask(this.context.engine.open(address), address.key!);
			return toSnapshot(value, info);
		};
		lane.send(this, { perform, onReply, onLateReply });
	}

	/** Reads the key past the engine's cache, or whatever `ask` reads. */
	protected read(lane: Lane, onReply: OnReply, ask?: (store: RawStore, key: string) => RawEntry): void {
		const { engine, usage } = this.context;
		this.send(lane, ask ?? ((store, key) => store.GetAsync(key, engine.uncached())), (reply) => {
			if (reply.ok) usage.countRead(lane, reply.value);
			onReply(reply);
		});
	}

	/**
	 * One `UpdateAsync`. `decide` runs once for each read that the engine makes, and `onReply` is given what its last
	 * run gave the engine to write.
	 */
	protected update(
		lane: Lane,
		decide: (current: Snapshot, run: number) => Attempt | undefined,
		onReply: (reply: Reply<Snapshot>, sent: Attempt | undefined) => void,
	): void {
		const { usage, doubts, cache } = this.context;
		// The engine's cache holds only keys that this server has lately read or written, and each of those counts a read.
		const wasTouched = usage.of(lane).reads.total(lane.now()) > 0;
		let isLive = true;
		let runs = 0;
		let last: { readonly base: Snapshot; readonly attempt: Attempt; readonly transfer: Transfer } | undefined;
		let thrown: { readonly value: unknown } | undefined;
		let noteLateReply: OnReply | undefined;

		const run = (value: unknown, info?: DataStoreKeyInfo): void => {
			const read = toSnapshot(value, info);
			usage.countRead(lane, read);
			const mayBeCached = runs === 1 && wasTouched && lane.now() - lane.sentAt <= NO_TRIP_SECONDS;
			const base = mayBeCached ? { ...read, mayBeCached } : read;
			const attempt = decide(base, runs);
			last = attempt && { base, attempt, transfer: usage.of(lane).writes.add(lane.now(), attempt.bytes) };
		};
		const transform = (value: unknown, info?: DataStoreKeyInfo): RawWrite => {
			// The lane has moved on from a call that hung, and a write from it now would land out of order.
			if (!isLive) return $tuple(undefined);
			runs += 1;
			last = undefined;
			const [ok, problem] = pcall(run, value, info);
			if (!ok) thrown = { value: problem };
			const attempt = (last as { attempt: Attempt } | undefined)?.attempt;
			if (attempt === undefined) return $tuple(undefined);
			return $tuple(attempt.value, attempt.userIds, attempt.metadata);
		};

		const receive: OnReply = (reply) => {
			isLive = false;
			cache.delete(lane.id);
			// The engine reports a transform that threw as a cancel, so the error is raised again here.
			if (thrown !== undefined) error(thrown.value, 0);
			if (last !== undefined && !isLanded(reply)) {
				// Should Roblox have counted these bytes all the same, it refuses the next try, which costs little.
				usage.of(lane).writes.takeBack(last.transfer);
				if (!reply.ok && reply.error.throttle === "key") usage.noteCrowded(lane, last.base);
				if (last.base.value === undefined && isOpenEnded(reply)) {
					doubts.watchFirstWrite(lane, last.attempt);
					noteLateReply = doubts.expectStraggler(lane, "firstWrite", reply);
				}
			}
			onReply(reply, last?.attempt);
		};
		this.send(
			lane,
			(store, key) => store.UpdateAsync(key, transform),
			receive,
			(late) => noteLateReply?.(late),
		);
	}
}

export function isLanded(reply: Reply<Snapshot>): reply is { readonly ok: true; readonly value: Snapshot } {
	return reply.ok && reply.value.value !== undefined;
}

/** For a write that is not known to have landed. A success with no value is how the engine reports one that it dropped. */
export function isOpenEnded(reply: Reply<Snapshot>): boolean {
	return reply.ok || reply.error.mayHaveApplied;
}
