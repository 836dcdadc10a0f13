import { Timer } from "../../engine/threads";
import { RANKS } from "../../scheduler/call";
import { JournalEntry, JournalRecord } from "../../shared/journalFormat";
import { Lock } from "../../shared/profileFormat";
import { Failure, Result } from "../../shared/result";
import { Runtime } from "../../stores/runtime";
import { readOf, stepOn, Submission } from "../../stores/submit";
import { Address, identify } from "../../engine/address";
import { answer, Step, write } from "../../writes/step";
import { SHORTEST_INTERVAL } from "../journal/timing";
import { entryOf, journalAddress, NO_JOURNAL, readJournal } from "../record/readJournal";
import { Signals } from "./signals";
import { secondsUntilSave, takeoverTime } from "./silence";

const TICK_SECONDS = 0.5;
/** Many servers may be reading one journal, whose holder needs its read throughput too. */
const READ_BYTES_PER_SECOND = 10_000;
const LONGEST_READ_GAP_SECONDS = 4;
const QUICK_READS_FOR_SECONDS = 8;
const NUDGE_SECONDS = { unanswered: 1, answered: 3 };
/** By then a nudge has had its chance. */
const ASK_AFTER_SECONDS = 1.5;
const ASK_AGAIN_SECONDS = 10;
const BLIP_SECONDS = 1.5;
const BACKED_UP_SECONDS = 2;

/** A load that waits for one session's lock. */
export interface Waiter {
	readonly session: string;
	/** The lock may now be taken, or else the wait is hopeless. */
	readonly wake: (failure?: Failure) => void;
}

/**
 * This server's view of one holder, shared by all the loads that wait for it. It nudges the holder, reads its journal,
 * asks there if the nudges go unheard, and after a long enough silence seals it.
 */
export class Watch {
	private waiters: readonly { readonly waiter: Waiter; askedAt: number }[] = [];
	private readonly startedAt: number;
	private journal?: JournalRecord;
	private since: number;
	private dueBy = math.huge;
	private askedAt?: number;
	private isWary = false;
	private hasWritten = false;
	private answeredAt = -math.huge;
	private nudgedAt = -math.huge;
	private nextReadAt = 0;
	private roundTrip = 0;
	/** Time added for failures of our own that were too slight to restart the silence. */
	private allowance = 0;
	private request?: Submission<unknown>;
	private timer?: Timer;

	public constructor(
		private readonly runtime: Runtime,
		private readonly signals: Signals,
		public readonly lock: Lock,
		private readonly onIdle: () => void,
	) {
		this.startedAt = this.now();
		this.since = this.startedAt;
		if (lock.journal === undefined) this.sawLife(lock);
		if (signals.isBackedUp(lock.server)) this.allowance = BACKED_UP_SECONDS;
	}

	public add(waiter: Waiter): void {
		this.waiters = [...this.waiters, { waiter, askedAt: -math.huge }];
		this.nudgedAt = -math.huge;
		this.tick();
	}

	public remove(waiter: Waiter): void {
		this.waiters = this.waiters.filter((other) => other.waiter !== waiter);
		if (!this.waiters.isEmpty()) return;
		this.runtime.threads.cancel(this.timer);
		this.request?.withdraw();
		this.onIdle();
	}

	/** Whether the lock may be taken now. If so, `entryFor` has what its holder left. */
	public mayTake(session: string): boolean {
		if (this.lock.journal === undefined) return this.now() >= this.takeAt();
		return this.journal?.sealed === true || this.entryFor(session)?.released === true;
	}

	public entryFor(session: string): JournalEntry | undefined {
		return this.journal && entryOf(this.journal, session);
	}

	/** The holder has answered a nudge. */
	public heard(): void {
		this.answeredAt = this.now();
		this.sawLife(this.lock);
	}

	/** The holder has saved a profile, and left this lock on it. */
	public sawLife(lock: Lock): void {
		this.restart();
		if (lock.journal === undefined)
			this.dueBy = this.since + secondsUntilSave(lock, this.runtime.platform.unixTime());
	}

	/**
	 * Whatever made a request of ours fail may have kept the holder from writing too. One quick failure only extends the
	 * wait: were it to restart it, a steady trickle of errors would keep a dead server's locks alive for ever.
	 */
	public allowFor(failures: number, startedAt: number): void {
		const seconds = this.now() - startedAt;
		if (failures === 1 && seconds < BLIP_SECONDS) this.allowance += BLIP_SECONDS / this.waiters.size();
		else if (failures > 0) this.restart();
	}

	private restart(): void {
		this.since = this.now();
		this.allowance = 0;
		this.isWary = true;
	}

	private takeAt(): number {
		const { since, isWary, dueBy, askedAt, roundTrip } = this;
		const interval = this.journal?.interval ?? 0;
		return takeoverTime({ since, isWary, dueBy, interval, askedAt, roundTrip }) + this.allowance;
	}

	private tick(): void {
		const { threads } = this.runtime;
		const now = this.now();
		this.nudge();
		const takeAt = this.takeAt();
		threads.cancel(this.timer);
		this.timer = threads.delay(takeAt > now ? math.min(TICK_SECONDS, takeAt - now) : TICK_SECONDS, () =>
			this.tick(),
		);
		if (this.lock.journal === undefined) return this.wakeWaiters();
		if (this.request !== undefined || this.journal?.sealed) return;

		const toAsk = this.whoShouldAsk();
		if (now >= takeAt) this.seal();
		else if (!toAsk.isEmpty()) this.ask(toAsk);
		else if (now >= this.nextReadAt && takeAt - now > TICK_SECONDS) this.read();
	}

	private nudge(): void {
		const gap =
			NUDGE_SECONDS[this.now() - this.answeredAt < 2 * NUDGE_SECONDS.answered ? "answered" : "unanswered"];
		if (this.now() - this.nudgedAt < gap - TICK_SECONDS / 2) return;
		this.nudgedAt = this.now();
		this.signals.listen();
		for (const { waiter } of this.waiters) this.signals.send("nudge", waiter.session, this.lock.server);
	}

	/** Each request is a write of the journal, so it is made only to a holder that is alive or that sits on its changes. */
	private whoShouldAsk(): string[] {
		const { journal } = this;
		const now = this.now();
		if (journal === undefined || journal === NO_JOURNAL || now - this.startedAt < ASK_AFTER_SECONDS) return [];
		const isDeaf = this.hasWritten && now - this.answeredAt > ASK_AGAIN_SECONDS;
		const isSitting = journal.interval > SHORTEST_INTERVAL + 1 && this.askedAt === undefined;
		if (!isDeaf && !isSitting) return [];
		const sessions: string[] = [];
		for (const waiting of this.waiters) {
			if (now - waiting.askedAt < ASK_AGAIN_SECONDS && !isSitting) continue;
			waiting.askedAt = now;
			sessions.push(waiting.waiter.session);
		}
		return sessions;
	}

	private read(): void {
		const startedAt = this.now();
		this.send(readOf(this.runtime, this.address()), (failures) => {
			const { valueBytes } = this.runtime.usage.of({ id: identify(this.address()), address: this.address() });
			const least = this.now() - this.startedAt < QUICK_READS_FOR_SECONDS ? 0 : SHORTEST_INTERVAL;
			this.nextReadAt =
				startedAt + math.clamp(valueBytes / READ_BYTES_PER_SECOND, least, LONGEST_READ_GAP_SECONDS);
			this.nextReadAt = math.max(this.nextReadAt, startedAt + TICK_SECONDS * 0.9);
			const quickest = this.roundTrip > 0 ? this.roundTrip : math.huge;
			if (failures === 0) this.roundTrip = math.min(this.now() - startedAt, quickest);
		});
	}

	private ask(sessions: readonly string[]): void {
		let writtenAt: number | undefined;
		const step: Step = ({ value, info }) => {
			const journal = readJournal(value);
			const missing = sessions.filter((session) => !journal.wanted?.includes(session));
			if (journal === NO_JOURNAL || journal.sealed || missing.isEmpty()) return answer(value);
			writtenAt = info!.updatedTime;
			return write({ value: { ...journal, wanted: [...(journal.wanted ?? []), ...missing] } });
		};
		this.send(stepOn(this.runtime, this.address(), step), (_, { info }) => {
			this.askedAt ??= this.now();
			if (writtenAt === undefined || info === undefined) return;
			// Both times are Roblox's own, so no server's clock comes into how much of the interval is over.
			const age = (info.updatedTime - writtenAt) / 1000;
			this.dueBy = math.min(this.dueBy, this.now() + this.journal!.interval - age);
		});
	}

	private seal(): void {
		const step: Step = ({ value }) => {
			const journal = readJournal(value);
			const isSilent = journal.beat === this.journal!.beat && this.now() >= this.takeAt();
			if (journal.sealed || !isSilent || this.request?.failures() !== 0) return answer(value);
			return write({ value: { ...journal, wanted: undefined, sealed: true } });
		};
		this.send(stepOn(this.runtime, this.address(), step), () => {});
	}

	private send(
		request: Submission<unknown>,
		after: (failures: number, result: Result<unknown> & { ok: true }) => void,
	): void {
		const startedAt = this.now();
		this.request = request;
		request.submit({ rank: RANKS.normal }, (result) => {
			this.request = undefined;
			this.allowFor(request.failures(), startedAt);
			if (result.ok) {
				this.see(readJournal(result.value));
				after(request.failures(), result);
				this.wakeWaiters();
			} else if (result.error.kind !== "unconfirmed") {
				for (const { waiter } of this.waiters) waiter.wake(result);
			}
		});
	}

	private see(journal: JournalRecord): void {
		const before = this.journal;
		// Its holder has removed it, and never writes it again. A seal would only leave a key behind.
		const isRetired = journal === NO_JOURNAL && before !== undefined && before !== NO_JOURNAL;
		this.journal = isRetired ? { ...journal, sealed: true } : journal;
		if (journal.beat !== before?.beat) {
			this.hasWritten = before !== undefined;
			if (this.hasWritten) this.restart();
			this.since = this.now();
			this.dueBy = this.since + journal.interval;
			this.askedAt = undefined;
		}
		if (journal.wanted !== undefined) this.askedAt ??= this.now();
	}

	private wakeWaiters(): void {
		for (const { waiter } of this.waiters) if (this.mayTake(waiter.session)) waiter.wake();
	}

	private address(): Address {
		return journalAddress(this.lock.journal!);
	}

	private now(): number {
		return this.runtime.platform.clock();
	}
}
