import { identify } from "../engine/address";
import { CLOSING } from "../engine/errorTable";
import { Latch } from "../engine/latch";
import { fail, isProblem, Problem } from "../engine/problem";
import { Failure, Result } from "../shared/result";
import { Call } from "../scheduler/call";
import { protect } from "../validation/protect";
import { Tags } from "../validation/tags";
import { StepResult } from "../writes/draft";
import { Entry } from "../writes/entry";
import { awaitStep, Claim, makeLock, submitStep } from "./claim";
import { ProfileRecord } from "../shared/profileFormat";
import { Holding } from "./holding";
import { readRecord } from "./record";
import { Watch } from "./watch";

/** What a caller wants done in the write that takes the lock. */
export interface Intent {
	readonly timeout: number;
	readonly cancelIf?: () => boolean;
	/** A reason not to disturb the holder at all. */
	readonly check?: (stored: ProfileRecord) => Problem | undefined;
	/** What to write along with the lock. Nothing means that `getReady` has to run first. */
	readonly prepare?: (
		stored: ProfileRecord,
	) => { readonly record: ProfileRecord; readonly tags?: Tags } | Problem | undefined;
	/** May yield. A `locked` failure is tried again until the deadline. */
	readonly getReady?: (timeout: number) => Failure | undefined;
}

const CANCEL_CHECK_SECONDS = 0.25;
const READY_RETRY_SECONDS = 2;

const CANCELLED: Problem = { kind: "cancelled", reason: "the load was cancelled." };
const HELD_HERE: Problem = {
	kind: "locked",
	reason: "this server already has the profile loaded. Use that profile, or release it first.",
};
const HELD_ELSEWHERE: Problem = {
	kind: "locked",
	retryable: true,
	reason: "another session still holds the profile, and may have changes to save. Try again shortly.",
};
const TIMED_OUT: Problem = { kind: "timeout", retryable: true, reason: "the profile did not load in time. Try again." };

/** The wait for a profile's lock. It outlives its caller if it has to, so that it never leaves a lock behind. */
class Acquisition {
	private readonly watch: Watch;
	private readonly deadline: number;
	private readonly answer: Latch<Result<ProfileRecord>>;
	private call?: Call;
	/** What to tell the caller if the deadline comes now. */
	private obstacle?: Failure;
	private stopped?: Failure;
	/** Whether a write of ours may have taken the lock unseen. */
	private mayHoldLock = false;

	public constructor(
		private readonly claim: Claim,
		private readonly intent: Intent,
	) {
		const { platform } = claim.hub.scheduler;
		this.watch = new Watch(claim.hub);
		this.deadline = platform.clock() + intent.timeout;
		this.answer = new Latch(platform.task);
	}

	public wait(): Result<ProfileRecord> {
		const { scheduler } = this.claim.hub;
		scheduler.platform.task.spawn(() => this.work());
		while (this.answer.value === undefined && !this.shouldStop()) {
			this.answer.wait(math.min(CANCEL_CHECK_SECONDS, this.deadline - scheduler.platform.clock()));
		}
		if (this.answer.value !== undefined) return this.answer.value;
		const { call } = this;
		if (call !== undefined && call.doubt === undefined && !this.mayHoldLock) {
			scheduler.answer(call, { ok: true, value: undefined });
		}
		return this.stopped!;
	}

	private shouldStop(): boolean {
		const { hub, address, caller } = this.claim;
		if (this.stopped !== undefined) return true;
		const [problem, cancelled] = protect("cancelIf callback", this.intent.cancelIf ?? (() => false));
		if (problem !== undefined || cancelled === true || coroutine.status(caller) === "dead") {
			this.stopped = fail(address, problem ?? CANCELLED);
		} else if (hub.scheduler.isClosing()) {
			this.stopped = fail(address, {
				...CLOSING,
				reason: "the server is closing, so it takes no more profiles.",
			});
		} else if (hub.scheduler.platform.clock() >= this.deadline) {
			const cause = this.call?.lane.trouble?.cause;
			this.stopped = (cause === undefined ? this.obstacle : undefined) ?? fail(address, { ...TIMED_OUT, cause });
		}
		return this.stopped !== undefined;
	}

	private work(): void {
		const { hub, session } = this.claim;
		hub.holders.set(session, { isActive: () => false, letGo: () => {}, checkMail: () => {} });
		let result: Result<ProfileRecord> | undefined;
		for (let polls = 0; result === undefined; polls++) {
			result = !this.mayHoldLock && this.shouldStop() ? this.stopped : this.poll(polls === 0);
		}
		this.watch.close();
		if (!result.ok) {
			hub.holders.delete(session);
		} else if (this.shouldStop()) {
			new Holding(this.claim, result.value, { compose: (stored) => stored }).letGo("released");
			result = this.stopped!;
		}
		this.answer.open(result);
	}

	/** Answers the record as it leaves it, so the lock in the answer says whether it was taken. */
	private step({ value }: Entry, troubled: boolean): StepResult | Problem {
		const stored = readRecord(value);
		if (isProblem(stored)) return stored;
		const { lock } = stored;
		if (lock?.session === this.claim.session || this.stopped !== undefined) return { answer: stored };
		const objection = this.intent.check?.(stored);
		if (objection !== undefined) return objection;
		if (lock !== undefined && (troubled || !this.watch.mayTake(lock))) {
			if (!this.watch.shouldAsk(lock)) return { answer: stored };
			return { write: { value: { ...stored, lock: { ...lock, wanted: true } } } };
		}
		const prepared = this.intent.prepare === undefined ? { record: stored } : this.intent.prepare(stored);
		if (prepared === undefined) return { answer: { ...stored, lock: undefined } };
		if (isProblem(prepared)) return prepared;
		const { record, tags } = prepared as { record: ProfileRecord; tags?: Tags };
		return { write: { value: { ...record, lock: makeLock(this.claim, record, 0) } }, tags };
	}

	/** One look at the key, and the wait after it. It gives a result when there is no more to do. */
	private poll(isFirst: boolean): Result<ProfileRecord> | undefined {
		const { hub, address, session } = this.claim;
		const { lanes, platform } = hub.scheduler;
		const startedAt = platform.clock();
		const failures = () => lanes.get(identify(address))?.failures ?? 0;
		const failuresBefore = failures();
		const step = (entry: Entry) => this.step(entry, failures() > failuresBefore);
		const call = submitStep(this.claim, step, isFirst ? "normal" : "low", this.mayHoldLock);
		this.call = call;
		const result = awaitStep<ProfileRecord | undefined>(call);
		this.call = undefined;
		this.watch.allowFor(call.lane.failures - failuresBefore, platform.clock() - startedAt);

		this.mayHoldLock = !result.ok && result.error.kind === "unconfirmed";
		if (this.mayHoldLock) return undefined;
		// Whatever became of the lock, the data is as it was.
		if (!result.ok) return { ok: false, error: { ...result.error, outcome: "notApplied" } };
		const lock = result.value?.lock;
		if (lock?.session === session) return result as Result<ProfileRecord>;
		if (this.shouldStop()) return this.stopped;

		if (lock === undefined) {
			this.obstacle = this.intent.getReady!(this.deadline - platform.clock());
			if (this.obstacle === undefined) return undefined;
			if (this.obstacle.error.kind !== "locked") return this.obstacle;
			platform.task.wait(READY_RETRY_SECONDS);
		} else if (hub.holders.get(lock.session)?.isActive()) {
			return fail(address, HELD_HERE);
		} else {
			this.obstacle = fail(address, HELD_ELSEWHERE);
			this.watch.see(lock);
			platform.task.wait(math.max(0, this.watch.nextPollAt(startedAt, call.lane.history()) - platform.clock()));
		}
		return undefined;
	}
}

/** Yields until the claim has the lock, and answers the record as it then is. The caller must make a `Holding` of it. */
export function acquire(claim: Claim, intent: Intent): Result<ProfileRecord> {
	return new Acquisition(claim, intent).wait();
}
