import { Address, identify } from "../../engine/address";
import { fail, isProblem, Problem, withOutcome } from "../../engine/problem";
import { Timer } from "../../engine/threads";
import { RANKS } from "../../scheduler/call";
import { KEY_THROUGHPUT } from "../../shared/limits";
import { Lock, ProfileRecord } from "../../shared/profileFormat";
import { Failure, Result } from "../../shared/result";
import { stepOn, Submission } from "../../stores/submit";
import { Entry } from "../../writes/entry";
import { Usage } from "../../writes/keyUsage";
import { answer, StepResult, write } from "../../writes/step";
import { recover, withLock } from "../record/locking";
import { Host } from "./host";
import { Purpose, Sequel, Taken } from "./purpose";
import { Waiter, Watch } from "./watch";

/** An ordinary hand-over is over within a few quick polls. After that the wait is likely to be long. */
const QUICK_POLL_SECONDS = 0.4;
const QUICK_POLLS_FOR_SECONDS = 4;
const SLOW_POLL_SECONDS = 2;
/** Polls may read this much at once and this much a minute after that. The holder needs to read the key to save it. */
const POLL_BYTES = KEY_THROUGHPUT.readBytes / 4;
/** A key this large takes only a few writes a minute, and both its old holder and this server need one. */
const LARGE_BYTES = KEY_THROUGHPUT.writeBytes / 8;

const HELD_HERE = new Problem({
	kind: "locked",
	reason: "this server already has the profile loaded. Use that profile, or release it first.",
});
const HELD_ELSEWHERE = new Problem({
	kind: "locked",
	retryable: true,
	reason: "another session still holds the profile, and may have changes to save. Try again shortly.",
});
const TIMED_OUT = new Problem({
	kind: "timeout",
	retryable: true,
	reason: "the profile did not load in time. Try again.",
});

/** The wait for a profile's lock. Once stopped, it goes on only until it knows whether it has the lock. */
export class Takeover {
	private isStopped = false;
	private isGettingReady = false;
	private isEarly = false;
	private request?: Submission<ProfileRecord>;
	private timer?: Timer;
	private waiting?: { lock: Lock; readonly since: number; readonly watch: Watch; readonly waiter: Waiter };
	/** What to tell the caller if the deadline comes now. */
	private obstacle?: Failure;
	/** Whether a write of ours may have taken the lock unseen. */
	private isUnsure = false;
	private sequel?: Sequel;
	private offered?: Pick<Taken, "journal" | "at">;

	/** `onDone` runs once. It gets nothing if this was stopped without the lock. */
	public constructor(
		private readonly host: Host,
		private readonly address: Address,
		private readonly session: string,
		private readonly purpose: Purpose,
		private readonly onDone: (outcome?: Result<Taken>) => void,
	) {}

	public start(): void {
		this.poll(RANKS.normal);
	}

	public stop(): void {
		this.isStopped = true;
		if (this.sequel !== undefined) return this.sequel.stop();
		if (this.mayHaveLock()) return;
		this.request?.withdraw();
		this.finish();
	}

	/** Whether the write that does what the lock is wanted for may have landed. */
	public isInDoubt(): boolean {
		return this.sequel?.isInDoubt() ?? this.mayHaveLock();
	}

	/** Whether the default deadline is too short for what it is waiting for. */
	public needsLonger(): boolean {
		return this.usage().valueBytes >= LARGE_BYTES || this.sequel?.needsLonger() === true;
	}

	private mayHaveLock(): boolean {
		return this.isUnsure || this.request?.isInDoubt() === true;
	}

	public explainTimeout(): Failure {
		const cause = (this.sequel ?? this.request)?.cause();
		return (
			(cause === undefined ? (this.sequel?.obstacle() ?? this.obstacle) : undefined) ??
			fail(this.address, new Problem({ ...TIMED_OUT, cause }))
		);
	}

	private usage(): Usage {
		return this.host.runtime.usage.of({ id: identify(this.address), address: this.address });
	}

	private poll(rank: number): void {
		const { runtime } = this.host;
		const startedAt = runtime.platform.clock();
		runtime.threads.cancel(this.timer);
		const request = stepOn<ProfileRecord>(runtime, this.address, (entry) => this.step(entry));
		this.request = request;
		request.submit({ rank }, (result) => {
			this.request = undefined;
			this.waiting?.watch.allowFor(request.failures(), startedAt);
			this.receive(result, startedAt, request.failures());
		});
	}

	/** Answers the record as it leaves it, so the lock in the answer says whether it was taken. */
	private step({ value }: Entry): StepResult | Problem {
		const { host, session, purpose } = this;
		const stored = purpose.read(value);
		if (isProblem(stored)) return stored;
		const { lock } = stored;
		// Folded into one write with it, support work would replace a final save that the key had never held.
		this.isEarly = purpose.isSupport === true && host.isReleasing(this.address);
		if (lock?.session === session || this.isStopped || this.isEarly || (lock !== undefined && !this.mayTake(lock)))
			return answer(stored);

		const free = lock === undefined ? stored : recover(stored, this.waiting!.watch.entryFor(lock.session));
		const prepared = purpose.prepare(free, session);
		if (prepared === undefined) return answer(free);
		if (isProblem(prepared)) return prepared;
		const journal = host.journal();
		this.offered = { journal, at: host.runtime.platform.clock() };
		const own = { server: host.id, session, journal: journal.id, revision: 0 };
		return write({ value: withLock(prepared.record, own) }, prepared.tags);
	}

	private mayTake(lock: Lock): boolean {
		const { waiting } = this;
		if (waiting?.lock.session !== lock.session || waiting.lock.journal !== lock.journal) return false;
		// With no journal to seal, this very request is the last look at whether the holder is silent.
		const isDisturbed = lock.writes !== waiting.lock.writes || (this.request?.failures() ?? 0) > 0;
		return waiting.watch.mayTake(lock.session) && !(lock.journal === undefined && isDisturbed);
	}

	private receive(result: Result<ProfileRecord>, startedAt: number, failures: number): void {
		const { host, address, purpose } = this;
		this.isUnsure = !result.ok && result.error.kind === "unconfirmed";
		if (this.isUnsure) return this.poll(RANKS.normal);
		// Whatever became of the lock, a load leaves the data as it was.
		if (!result.ok) return this.finish(purpose.isSupport ? result : withOutcome(result, "notApplied"));
		const { value: record, info } = result;
		const { lock } = record;
		if (lock?.session === this.session) return this.complete({ ...this.offered!, record, info });
		if (this.isStopped) return this.finish();
		if (this.isEarly) return this.pollAt(startedAt + QUICK_POLL_SECONDS);
		this.isGettingReady = lock === undefined;
		if (lock === undefined) return this.getReady();

		const state = host.stateOf(lock.session);
		if (state === "inPlay" && !purpose.isSupport) return this.finish(fail(address, HELD_HERE));
		this.obstacle = fail(address, HELD_ELSEWHERE);
		if (state === undefined) this.watch(lock, failures, startedAt);
		this.pollAt(
			this.waiting !== undefined && state === undefined && this.mayTake(lock) ? 0 : this.nextPollAt(startedAt),
		);
		if (state === "inPlay") host.handOver(lock.session);
	}

	private complete(taken: Taken): void {
		const { sequel } = this.purpose;
		if (sequel === undefined || this.isStopped) return this.finish({ ok: true, value: taken });
		this.stopWaiting();
		this.sequel = sequel(taken, (record, failure) =>
			this.finish({ ok: true, value: { ...taken, record, failure } }),
		);
	}

	private getReady(): void {
		this.purpose.getReady!((failure) => {
			if (this.isStopped) return;
			this.obstacle = failure;
			if (failure === undefined) this.poll(RANKS.normal);
			else if (failure.error.kind !== "locked") this.finish(failure);
			else this.pollAt(this.host.runtime.platform.clock() + SLOW_POLL_SECONDS);
		});
	}

	private watch(lock: Lock, failures: number, startedAt: number): void {
		const { waiting } = this;
		if (waiting?.lock.session === lock.session && waiting.lock.journal === lock.journal) {
			if (lock.revision !== waiting.lock.revision || lock.writes !== waiting.lock.writes)
				waiting.watch.sawLife(lock);
			waiting.lock = lock;
			return;
		}
		waiting?.watch.remove(waiting.waiter);
		const wake = (failure?: Failure) => {
			if (this.request !== undefined) return;
			if (failure !== undefined) this.finish(withOutcome(failure, "notApplied"));
			else if (!this.isGettingReady) this.pollAt(0);
		};
		const watch = this.host.watch(lock);
		this.waiting = {
			lock,
			watch,
			waiter: { session: lock.session, wake },
			since: this.host.runtime.platform.clock(),
		};
		watch.add(this.waiting.waiter);
		watch.allowFor(failures, startedAt);
	}

	private nextPollAt(lastPollAt: number): number {
		const now = this.host.runtime.platform.clock();
		const { reads, valueBytes } = this.usage();
		const usual =
			now - (this.waiting?.since ?? now) < QUICK_POLLS_FOR_SECONDS ? QUICK_POLL_SECONDS : SLOW_POLL_SECONDS;
		const isGreedy = reads.total(now) + valueBytes > POLL_BYTES;
		return lastPollAt + math.max(usual, isGreedy ? (KEY_THROUGHPUT.seconds * valueBytes) / POLL_BYTES : 0);
	}

	/** A time of 0 is for a lock that can be taken. */
	private pollAt(time: number): void {
		const { threads, platform } = this.host.runtime;
		threads.cancel(this.timer);
		const poll = () => this.poll(time === 0 ? RANKS.normal : RANKS.low);
		this.timer = time > platform.clock() ? threads.delay(time - platform.clock(), poll) : threads.defer(poll);
	}

	private finish(outcome?: Result<Taken>): void {
		this.isStopped = true;
		this.request = undefined;
		this.stopWaiting();
		this.onDone(outcome);
	}

	private stopWaiting(): void {
		this.host.runtime.threads.cancel(this.timer);
		this.waiting?.watch.remove(this.waiting.waiter);
		this.waiting = undefined;
	}
}
