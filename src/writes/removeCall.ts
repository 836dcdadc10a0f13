import { Address } from "../engine/address";
import { Reply } from "../engine/engine";
import { Problem } from "../engine/problem";
import { METHODS } from "../scheduler/call";
import { Lane } from "../scheduler/lane";
import { UNCONFIRMED } from "./doubts";
import { Entry, Snapshot } from "./entry";
import { Context, KeyCall } from "./keyCall";

function isUnchanged(before: Snapshot, now: Snapshot): boolean {
	return before.info === undefined ? before.value === now.value : before.info.version === now.info?.version;
}

/**
 * `RemoveAsync` has no condition, so two of them can remove two different values. A second is therefore sent only
 * once the first can no longer land, and only if the key has not changed since before the first.
 */
export class RemoveCall extends KeyCall {
	/** `readAtOnce` follows an error. It finds most removals done, with no need to wait for them to be impossible. */
	private due: "read" | "remove" | "readAtOnce" = "read";
	private before?: Snapshot;
	private mayHaveRemoved = false;

	/** `present` gives what the caller may see of the removed value. `objectTo` can call the removal off. */
	public constructor(
		context: Context,
		address: Address,
		private readonly present: (removed: unknown) => unknown,
		private readonly objectTo?: (current: unknown) => Problem | undefined,
	) {
		super(context, address, METHODS.remove);
	}

	public isInDoubt(): boolean {
		return this.mayHaveRemoved;
	}

	public serve(lane: Lane): void {
		const { doubts } = this.context;
		if (this.due === "remove") {
			if (lane.ready(this, this.address.ordered ? "OrderedRemove" : "StandardRemove") !== undefined)
				this.remove(lane);
			return;
		}
		const heldUntil = math.max(doubts.mayLandUntil(lane, "removal"), doubts.mayLandUntil(lane, "firstWrite"));
		const notBefore = this.due === "read" ? heldUntil : undefined;
		if (!this.readyToRead(lane, notBefore, "an unconfirmed write or removal of the key to settle")) return;
		this.read(lane, (reply) => (reply.ok ? this.learn(lane, reply.value) : lane.refuseIfFinal(this, reply.error)));
	}

	private learn(lane: Lane, current: Snapshot): void {
		const { doubts, monitor } = this.context;
		if (!this.mayHaveRemoved) {
			// An ordered store may answer from its cache whatever we ask, so its "missing" is not relied on.
			if (current.value === undefined && !this.address.ordered) {
				// `resolve` must not bring back a first write that was made before this call.
				doubts.noteRemoval(lane);
				return this.finish(lane, current);
			}
		} else if (current.value === undefined) {
			monitor.reconciled(this.address, true);
			return this.finish(lane, this.before!);
		} else if (!isUnchanged(this.before!, current)) {
			return lane.refuse(this, UNCONFIRMED);
		} else if (this.due === "readAtOnce") {
			this.due = "read";
			return;
		}
		this.mayHaveRemoved = false;
		const objection = this.objectTo?.(current.value);
		if (objection !== undefined) return lane.refuse(this, objection);
		this.before = current;
		this.due = "remove";
	}

	private remove(lane: Lane): void {
		const { doubts, cache } = this.context;
		let noteLateReply: ((late: Reply<unknown>) => void) | undefined;
		const receive = (reply: Reply<Snapshot>) => {
			if (reply.ok) return this.finish(lane, reply.value);
			if (reply.error.mayHaveApplied) {
				noteLateReply = doubts.expectStraggler(lane, "removal", reply);
				this.due = "readAtOnce";
			} else {
				this.mayHaveRemoved = false;
				lane.refuseIfFinal(this, reply.error);
			}
		};
		this.mayHaveRemoved = true;
		doubts.noteRemoval(lane);
		cache.delete(lane.id);
		this.send(
			lane,
			(store, key) => store.RemoveAsync(key),
			receive,
			(late) => noteLateReply?.(late),
		);
	}

	private finish(lane: Lane, { value, info }: Entry): void {
		this.context.cache.delete(lane.id);
		lane.answer(this, { ok: true, value: this.present(value), info });
	}
}
