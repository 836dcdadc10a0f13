import { Address } from "../engine/address";
import { Reply } from "../engine/engine";
import { isAnswered, METHODS } from "../scheduler/call";
import { Lane } from "../scheduler/lane";
import { CACHE_SECONDS } from "../shared/limits";
import { meter, VISITS_PER_FRAME } from "../validation/copy";
import { Snapshot } from "./entry";
import { Context } from "./keyCall";
import { Step, toResult } from "./step";
import { WriteCall } from "./writeCall";

/** A read of the key. It is served as a write is while it is part of a batch that is in doubt. */
export class GetCall extends WriteCall {
	public constructor(
		context: Context,
		address: Address,
		step: Step,
		private readonly acceptsCached = false,
	) {
		super(context, address, METHODS.get, step);
	}

	public serve(lane: Lane): void {
		const { cache } = this.context;
		// A read of its own could show a later write of the batch, even once the writes in front have timed out.
		if (this.batch?.isInDoubt() && this.batch.hasWriteBehind(this)) return super.serve(lane);

		const cached = this.acceptsCached ? cache.get(lane.id) : undefined;
		if (cached !== undefined && lane.now() - cached.readAt <= CACHE_SECONDS) {
			const calls = lane.leading((call) => call instanceof GetCall && call.acceptsCached) as GetCall[];
			// It takes a frame, so that a loop of cached reads lets the clock move.
			lane.nextFrame(this, () => this.answerAll(lane, calls, { ok: true, value: cached.snapshot }));
		} else if (this.readyToRead(lane)) {
			// A get that comes later might predate this read, so it waits for one of its own.
			const calls = lane.leading((call) => call instanceof GetCall) as GetCall[];
			this.read(lane, (reply) => {
				if (reply.ok) cache.set(lane.id, { snapshot: reply.value, readAt: lane.sentAt });
				this.answerAll(lane, calls, reply);
			});
		}
	}

	private answerAll(lane: Lane, calls: readonly GetCall[], reply: Reply<Snapshot>, from = 0): void {
		const stopAt = meter.visited + VISITS_PER_FRAME;
		for (const index of $range(from, calls.size() - 1)) {
			if (meter.visited > stopAt) return lane.nextFrame(this, () => this.answerAll(lane, calls, reply, index));
			const call = calls[index];
			if (isAnswered(call)) continue;
			if (reply.ok) lane.answer(call, toResult(call.address, call.step(reply.value), reply.value.info));
			else lane.refuseIfFinal(call, reply.error);
		}
	}
}
