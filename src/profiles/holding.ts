import { Latch } from "../engine/latch";
import { fail, isProblem, Problem } from "../engine/problem";
import { Result } from "../shared/result";
import { Call } from "../scheduler/call";
import { Listeners } from "../scheduler/listeners";
import { Tags } from "../validation/tags";
import { StepResult } from "../writes/draft";
import { Entry } from "../writes/entry";
import { awaitStep, Claim, makeLock, submitStep } from "./claim";
import { ProfileRecord } from "../shared/profileFormat";
import { readRecord } from "./record";
import { ReleaseReason } from "./types";

/** What a session puts into the record. */
export interface Contents {
	/** The record to write, from the one that is stored. */
	readonly compose: (stored: ProfileRecord) => ProfileRecord;
	readonly tags?: Tags;
	/** Given each record that was stored while the session is active. */
	readonly onStored?: (record: ProfileRecord) => void;
	readonly checkMail?: () => void;
}

export const DONE: Result<undefined> = table.freeze({ ok: true, value: undefined });

const LOCK_LOST: Problem = {
	kind: "released",
	reason: "another server has taken this profile, so changes since its last save here are not stored.",
};

const STILL_SAVING: Problem = {
	kind: "timeout",
	reason: "the save was not confirmed in time. It goes on for as long as this server holds the profile.",
};

/** A lock that this server has taken: it saves what changes, and in the end releases. */
export class Holding {
	public reason?: ReleaseReason;
	public readonly released: Listeners<[ReleaseReason]>;
	/** Changes are counted, so that each waiter knows which write covers it. */
	private revision = 0;
	private waiters: { readonly answer: Latch<Result<undefined>>; readonly revision: number }[] = [];
	private call?: Call;
	private timer?: thread;
	private nextSaveAt: number;
	/** Whether a write since the last confirmed one may have landed unseen. */
	private unsure = false;
	private refusals = 0;
	private final?: Result<undefined>;

	public constructor(
		private readonly claim: Claim,
		taken: ProfileRecord,
		private readonly contents: Contents,
	) {
		const { hub, session } = claim;
		this.released = hub.scheduler.monitor.createListeners();
		this.nextSaveAt = hub.scheduler.platform.clock() + taken.lock!.interval;
		hub.holders.set(session, {
			isActive: () => this.reason === undefined,
			letGo: (reason) => this.letGo(reason),
			checkMail: () => contents.checkMail?.(),
		});
		hub.listen();
	}

	public markChanged(): void {
		this.revision += 1;
		this.saveLater();
	}

	/** It writes even with nothing changed, because only a write proves that the lock is still ours. */
	public save(timeout: number): Result<undefined> {
		if (this.reason !== undefined) return this.waitFor(math.huge, timeout);
		this.revision += 1;
		return this.waitFor(this.revision, timeout);
	}

	public release(timeout: number): Result<undefined> {
		this.deactivate("released");
		return this.waitFor(math.huge, timeout);
	}

	public letGo(reason: ReleaseReason): void {
		this.deactivate(reason);
		this.saveNow();
	}

	private deactivate(reason: ReleaseReason): void {
		if (this.reason !== undefined) return;
		this.reason = reason;
		this.released.fire(reason);
	}

	private waitFor(revision: number, timeout: number): Result<undefined> {
		if (this.final !== undefined) return this.final;
		const answer = new Latch<Result<undefined>>(this.claim.hub.scheduler.platform.task);
		this.waiters.push({ answer, revision });
		this.saveNow();
		const result = answer.wait(timeout);
		if (result === undefined) this.waiters = this.waiters.filter((waiter) => waiter.answer !== answer);
		return result ?? fail(this.claim.address, STILL_SAVING, "unknown");
	}

	private saveLater(): void {
		if (this.call !== undefined || this.timer !== undefined) return;
		const { task: tasks, clock } = this.claim.hub.scheduler.platform;
		this.timer = tasks.delay(math.max(0, this.nextSaveAt - clock()), () => {
			this.timer = undefined;
			this.write();
		});
	}

	private saveNow(): void {
		const { scheduler } = this.claim.hub;
		if (this.call !== undefined) return scheduler.hurry(this.call, "high");
		if (this.final !== undefined) return;
		if (this.timer !== undefined) scheduler.platform.task.cancel(this.timer);
		this.timer = undefined;
		scheduler.platform.task.spawn(() => this.write());
	}

	private isUrgent(): boolean {
		return this.reason !== undefined || !this.waiters.isEmpty();
	}

	/** The lock is checked inside the write, so no two servers can both write, whatever else goes wrong. */
	private step({ value }: Entry): StepResult | Problem {
		const stored = readRecord(value);
		if (isProblem(stored) || stored.lock?.session !== this.claim.session) return LOCK_LOST;
		if (stored.lock.wanted) this.deactivate("handedOver");
		const record = this.contents.compose(stored);
		const lock = this.reason === undefined ? makeLock(this.claim, record, stored.lock.writes + 1) : undefined;
		return { write: { value: { ...record, lock } }, tags: this.contents.tags };
	}

	private write(): void {
		const { hub, address } = this.claim;
		const startedAt = hub.scheduler.platform.clock();
		// The data is read when the step runs, so a write that had to wait still carries the newest.
		let covered = 0;
		const step = (entry: Entry) => {
			covered = this.revision;
			return this.step(entry);
		};
		this.call = submitStep(this.claim, step, this.isUrgent() ? "high" : "low", true);
		const result = awaitStep<ProfileRecord>(this.call);
		this.call = undefined;

		if (result.ok) {
			const { lock } = result.value;
			if (lock === undefined) return this.finish(DONE);
			this.unsure = false;
			this.refusals = 0;
			this.nextSaveAt = startedAt + lock.interval;
			hub.listen();
			this.answerWaiters(covered, DONE);
			this.contents.onStored?.(result.value);
		} else {
			const { kind, outcome } = result.error;
			this.unsure ||= outcome === "unknown";
			if (kind === "released")
				return this.finish(fail(address, LOCK_LOST, this.unsure ? "unknown" : "notApplied"));
			if (kind !== "unconfirmed") {
				// Roblox calls it final, but the data has nowhere else to go, and another server may be counting.
				const delay = math.min(this.claim.autosaveSeconds, 2 ** this.refusals);
				this.refusals += 1;
				this.nextSaveAt = hub.scheduler.platform.clock() + delay;
				this.saveLater();
				return this.answerWaiters(math.huge, {
					ok: false,
					error: { ...result.error, outcome: "unknown", retryable: false },
				});
			}
		}
		if (this.isUrgent() || this.unsure) this.saveNow();
		else if (this.revision > covered) this.saveLater();
	}

	private finish(result: Result<undefined>): void {
		this.final = result;
		this.claim.hub.holders.delete(this.claim.session);
		this.deactivate("lockLost");
		this.answerWaiters(math.huge, result);
	}

	private answerWaiters(covered: number, result: Result<undefined>): void {
		const due = this.waiters.filter(({ revision }) => revision <= covered);
		this.waiters = this.waiters.filter(({ revision }) => revision > covered);
		for (const { answer } of due) answer.open(result);
	}
}
