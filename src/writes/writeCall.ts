import { Reply } from "../engine/engine";
import { asProblem } from "../engine/parseError";
import { Problem } from "../engine/problem";
import { Lane } from "../scheduler/lane";
import { Attempt, mayStillLand } from "./attempt";
import { asStepCall, Batch, StepCall } from "./batch";
import { UNCONFIRMED } from "./doubts";
import { Snapshot } from "./entry";
import { isLanded, isOpenEnded } from "./keyCall";
import { infoIfLatest, judgeLook, Protocol } from "./protocol";
import { Turns } from "./turns";

/** Past this many conflicts in one call, servers are fighting over the key: waiting folds more and costs nothing. */
const MAX_RUNS = 3;
/** Longer than the backoff after a throttle, so the next try will look at the key in time. */
const NEXT_TRY_SECONDS = 10;

/** What is left to do once the engine call has returned. Callers are never answered from inside a transform. */
type Sequel = () => void;

/** Takes the writes at the front of a lane to their answers: fold, send, and reconcile if the reply is lost. */
export class WriteCall extends StepCall {
	public serve(lane: Lane): void {
		const { batch } = this;
		const protocol = this.protocol ?? batch!.protocol;
		// One that was sent is kept until the next look at the key, in case the engine repeated the request.
		if (batch !== undefined && batch.attempt === undefined && batch.isVoid()) {
			batch.discard();
			batch.expireHopelessCalls();
		} else if (batch !== undefined && !batch.isComplete()) {
			lane.nextFrame(this, () => {
				batch.advance();
				settleIfIdle(batch);
			});
		} else if (batch?.isIdle()) {
			if (this.readyToRead(lane)) this.recheck(lane, protocol);
		} else if (batch !== undefined && needsLook(lane, batch)) {
			// The backoff is for the key's writes. A deadline during it would make a write `unknown` that one read clears.
			if (this.readyToRead(lane, undefined, undefined, batch.attempt!.wasJustThrottled))
				this.reconcile(lane, batch);
		} else if (this.readyToUpdate(lane, protocol.requestType, batch?.attempt?.bytes, this.restsUntil(lane))) {
			if (!this.expireLateCalls(lane)) this.sendBatch(lane, protocol);
		}
	}

	/** The module's own writes take no turns: players' progress waits on them. */
	private turns(lane: Lane): Turns | undefined {
		return this.isInternal ? undefined : this.context.usage.of(lane).turns;
	}

	private noteLoss(lane: Lane, to: "rival" | "throttle"): void {
		if (!this.isInternal) (this.context.usage.of(lane).turns ??= new Turns()).lost(to, lane.sentAt, lane.now());
	}

	private restsUntil(lane: Lane): number | undefined {
		const isHurried = lane.isPressed || this.context.scheduler.dispatcher.isClosing();
		return isHurried ? undefined : this.turns(lane)?.restsUntil(this);
	}

	/** In a race, times out the calls that another try would outlast, while they are still `notApplied`. */
	private expireLateCalls(lane: Lane): boolean {
		const turns = this.turns(lane);
		const now = lane.now();
		if (!turns?.isRacing(now)) return false;
		const late = lane
			.leading(() => true)
			.filter((call) => call.method.writes && !call.isInDoubt() && turns.isTooLate(call, now));
		for (const call of late) lane.expire(call);
		return !late.isEmpty();
	}

	/** A batch with nothing to write has no condition to catch a stale value, so it is folded again on an uncached read. */
	private recheck(lane: Lane, protocol: Protocol): void {
		this.read(lane, (reply) => {
			if (!reply.ok) return lane.refuseIfFinal(this, reply.error);
			this.batch?.discard();
			settleIfIdle(this.batchFor(lane, protocol, reply.value));
		});
	}

	/** The uncached read that follows an error which left the outcome open. */
	private reconcile(lane: Lane, batch: Batch): void {
		batch.attempt!.wasJustThrottled = false;
		this.read(lane, (reply) => {
			if (reply.ok) this.learn(lane, batch, reply.value)?.();
			else if (!reply.error.retryable) batch.fail(asProblem(reply.error));
		});
	}

	/** Acts on what the key says of a batch that was sent. With no sequel, the batch is still good or is discarded. */
	private learn(lane: Lane, batch: Batch, current: Snapshot): Sequel | undefined {
		const { monitor, usage } = this.context;
		const attempt = batch.attempt!;
		const wasOpen = mayStillLand(attempt);
		const verdict = judgeLook(batch.protocol, attempt, batch.base, current);
		if (verdict === "applied") {
			monitor.reconciled(lane.address, true);
			if (attempt.state !== "clear") usage.of(lane).writes.add(lane.now(), attempt.bytes);
			return () => batch.succeed(infoIfLatest(attempt, current));
		}
		if (verdict === "pending") {
			if (wasOpen) attempt.state = "pending";
			return undefined;
		}
		if (verdict === "unknown" && !batch.protocol.mayRedo) return () => batch.fail(UNCONFIRMED);
		if (verdict !== "unknown") batch.clearDoubt();
		if (verdict === "dead" && wasOpen) monitor.reconciled(lane.address, false);
		if (verdict !== "unsent") {
			attempt.settled = { applied: false };
			batch.discard();
		}
		const { finalRefusal } = attempt;
		return finalRefusal && (() => batch.fail(finalRefusal));
	}

	/** The batch to send on `current`: the one in front if it still holds, or else a new one. */
	private batchFor(lane: Lane, protocol: Protocol, current: Snapshot): Batch | undefined {
		const front = asStepCall(lane.front());
		const batch = front?.batch;
		if (batch !== undefined) {
			// While a send may still land, only the same bytes may follow it: the transforms might now decide otherwise.
			if (batch.isInDoubt()) return batch;
			if (!batch.isVoid() && !batch.isOutgrown() && protocol.isSameVersion(batch.base, current)) return batch;
			batch.discard();
		}
		return front?.protocol === protocol ? new Batch(this.context, lane, protocol, current) : undefined;
	}

	private sendBatch(lane: Lane, protocol: Protocol): void {
		const { usage, scheduler } = this.context;
		let { batch } = this;
		let sequel: Sequel | undefined;

		const decide = (current: Snapshot, run: number): Attempt | undefined => {
			const isUnsettled = batch?.attempt !== undefined && batch.attempt.settled === undefined;
			sequel = isUnsettled ? this.learn(lane, batch!, current) : undefined;
			if (sequel !== undefined) return undefined;
			if (run > 1) this.noteLoss(lane, "rival");
			if (run > MAX_RUNS) {
				sequel = () => lane.backOff(1, lane.now(), this.turns(lane)?.longestPause(lane.now()));
				return undefined;
			}
			batch = this.batchFor(lane, protocol, current);
			if (batch?.isIdle()) sequel = () => settleIfIdle(batch);
			if (batch === undefined || !batch.isComplete() || batch.isIdle()) return undefined;

			const attempt = batch.prepare();
			if (usage.of(lane).writes.fitsAt(lane.now(), attempt.bytes) > lane.now()) return undefined;
			if (!scheduler.dispatcher.mayWrite(protocol.requestType, run > 1)) return undefined;
			batch.raiseDoubt();
			return attempt;
		};

		this.update(lane, decide, (reply, sent) => {
			if (!reply.ok && reply.error.throttle === "key") this.noteLoss(lane, "throttle");
			if (sequel !== undefined) sequel();
			else if (sent !== undefined) this.afterSend(lane, batch!, sent, reply);
			else if (!reply.ok) lane.refuseIfFinal(this, reply.error);
			// An engine that answers without running the transform must not be asked again at once.
			else if (batch === undefined) lane.backOff();
		});
	}

	private afterSend(lane: Lane, batch: Batch, attempt: Attempt, reply: Reply<Snapshot>): void {
		const { protocol } = batch;
		const failure = reply.ok ? undefined : reply.error;
		if (isOpenEnded(reply)) {
			if (isLanded(reply)) {
				const { usage } = this.context;
				usage.noteSize(lane, attempt, reply.value.info?.version);
				usage.of(lane).turns?.won(batch.base, reply.value, lane.now());
				return batch.succeed(reply.value.info);
			}
			attempt.state = "unchecked";
			if (failure === undefined) lane.backOff();
			if (protocol.judge === undefined) batch.fail(new Problem({ ...UNCONFIRMED, cause: failure?.cause }));
			return;
		}

		const finalRefusal = failure!.retryable ? undefined : asProblem(failure!);
		if (!mayStillLand(attempt)) {
			// The server's own queue turns a request away before its first try, so that refusal never meets a repeat.
			if (protocol.hasTrail && (failure!.throttle !== "server" || attempt.state === "refused")) {
				attempt.state = "refused";
				attempt.wasJustThrottled = failure!.throttle === "key";
				attempt.finalRefusal = finalRefusal;
				return;
			}
			batch.clearDoubt();
		}
		if (finalRefusal !== undefined) batch.fail(finalRefusal);
	}
}

/** Whether to read the key before anything else. The next try also looks at it, which is enough if that comes in time. */
function needsLook(lane: Lane, batch: Batch): boolean {
	const { attempt } = batch;
	if (attempt?.state !== "refused") return attempt?.state === "unchecked";
	if (attempt.finalRefusal !== undefined) return true;
	const timeLeft = batch.firstDeadline() - lane.now();
	return timeLeft < math.huge && (lane.trouble?.throttle !== "key" || timeLeft < NEXT_TRY_SECONDS);
}

function settleIfIdle(batch: Batch | undefined): void {
	if (batch?.isIdle() && !batch.base.mayBeCached) batch.succeed();
}
