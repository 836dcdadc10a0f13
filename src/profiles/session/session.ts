import { Address } from "../../engine/address";
import { fail, Problem } from "../../engine/problem";
import { Timer } from "../../engine/threads";
import { RANKS } from "../../scheduler/call";
import { Once } from "../../scheduler/listeners";
import { CLOSED } from "../../scheduler/scheduler";
import { ProfileRecord } from "../../shared/profileFormat";
import { Result } from "../../shared/result";
import { Runtime } from "../../stores/runtime";
import { Observers } from "../data/observers";
import { Shape } from "../data/shape";
import { WorkingCopy } from "../data/workingCopy";
import { Journal } from "../journal/journal";
import { Member } from "../journal/member";
import { SHORTEST_INTERVAL } from "../journal/timing";
import { Account, Ledger, Mirror } from "../ledgers/ledger";
import { Host } from "./host";
import { Leaving } from "./leaving";
import { MailCheck } from "./mailCheck";
import { Taken } from "./purpose";
import { Save, Saver } from "./saver";
import { DONE, OnResult, Waiters } from "./waiters";

/** Why a profile stopped being active. What became of its changes is known only later: see `onEnded`. */
export type ReleaseReason = "released" | "handedOver" | "shutdown" | "lockLost";

export interface SessionSettings {
	readonly shape: Shape;
	readonly autosaveSeconds?: number;
}

/** Between writes of a profile's own key, while it changes. */
const SAVE_SECONDS = 300;
/** From a change to such a write, so that it takes along the changes that follow. */
const SETTLE_SECONDS = 45;
const SAVE_GAPS = { soon: 15, urgent: SHORTEST_INTERVAL };
/** A final save that has not landed by then is covered by the journal. */
const PROMPT_SECONDS = 1;
/** How long a final save lets the journal go first. */
const GIVE_WAY_SECONDS = 3;
export const LEAVING_SECONDS = 10;

const LOCK_LOST = new Problem({
	kind: "released",
	reason: "another server has taken this profile, so the changes that were not yet stored are lost.",
});
const STILL_SAVING = new Problem({
	kind: "timeout",
	reason: "the change was not confirmed in time. Saving goes on for as long as this server holds the profile.",
});

/** What a caller waits for: a revision to be stored, and for `save`, a write of the key that was begun after it asked. */
interface Awaited {
	readonly revision: number;
	readonly asked?: number;
	/** Whether the revision was still to be stored when the wait began. */
	readonly isNew: boolean;
}

/**
 * A profile from the moment that its lock is taken. It goes through these phases in order, and may skip any:
 *
 * - `held`: changes are accepted. They go to the journal, and now and then to the profile's own key.
 * - `leaving`: the same, while `onLeaving` runs.
 * - `releasing`: no more changes. The final save goes out, or the journal marks the session as released.
 * - `ended`: the lock is gone, or the server is. Only `end` gets here, and it reports any loss.
 */
export class Session implements Member, Account {
	public phase: "held" | "leaving" | "releasing" | "ended" = "held";
	public reason?: ReleaseReason;
	/** What became of the final save. It is known as soon as the journal has marked the session as released. */
	public final?: Result<undefined>;
	/** The last moment for a change. It may yield for `leavingSeconds`. */
	public onLeaving?: (reason: ReleaseReason) => void;
	public leavingSeconds = LEAVING_SECONDS;
	public readonly runtime: Runtime;
	public readonly interval?: number;
	public readonly copy: WorkingCopy;
	public readonly ledgers: Ledger[] = [];
	public mirror?: Mirror;
	public readonly released: Once<ReleaseReason>;
	public readonly ended: Once<Result<undefined>>;
	/** The journal that its lock is known to name. */
	private journal: Journal;
	private readonly saver: Saver;
	private readonly mailCheck: MailCheck;
	private readonly waiters: Waiters<Awaited>;
	private takenRecord?: ProfileRecord;
	private provenAt: number;
	private stoppedAt = math.huge;
	private leaving?: Leaving;
	private timer?: Timer;
	private isGivingWay = false;
	private isReleasedInJournal = false;
	/** Set when changes are lost whatever is saved: a trade that was not committed, or play that an old server replaces. */
	private isForfeit = false;
	/** Set once the key has shown another lock, with whether a write of ours may have landed before that. */
	private lockGone?: { readonly isUnsure: boolean };

	public constructor(
		private readonly host: Host,
		public readonly address: Address,
		public readonly id: string,
		taken: Taken,
		{ shape, autosaveSeconds }: SessionSettings,
	) {
		const { runtime } = host;
		this.runtime = runtime;
		this.interval = autosaveSeconds;
		this.journal = taken.journal;
		this.provenAt = taken.at;
		this.takenRecord = taken.record;
		this.copy = new WorkingCopy(id, taken.record, shape, new Observers(runtime.threads, runtime.monitor), () =>
			this.planWrites(),
		);
		this.released = new Once((callback) => runtime.monitor.runListener(callback));
		this.ended = new Once((callback) => runtime.monitor.runListener(callback));
		this.waiters = new Waiters(runtime.threads);
		this.mailCheck = new MailCheck(runtime, address, this.copy, (record) => {
			if (record.lock?.session === id) this.readLedgers(record);
		});
		this.saver = new Saver(host, address, id, this.copy, this.ledgers, {
			onSaved: (save, record) => this.onSaved(save, record),
			onLockGone: (isUnsure) => this.onLockGone(isUnsure),
		});
	}

	/** Call it once, when the ledgers are in place. It gives the record as it was taken. */
	public begin(): ProfileRecord {
		const record = this.takenRecord!;
		this.takenRecord = undefined;
		this.journal.join(this);
		this.host.signals.listen();
		for (const ledger of this.ledgers) ledger.read?.(record);
		for (const ledger of this.ledgers) ledger.onStored?.();
		if (this.journal.isSealed) this.saveAsNeeded();
		return record;
	}

	/** Answers once every change so far is on the profile's key. Even with none it writes, to prove that the lock is ours. */
	public save(timeout: number, onResult: OnResult): void {
		this.saver.asked += 1;
		this.wait(this.copy.isOpen ? this.copy.state.revision : math.huge, this.saver.asked, timeout, onResult);
		if (this.copy.isOpen) this.saveAsNeeded();
		this.mirror?.writeNow();
	}

	/** Answers once every change so far is stored, on the key or in the journal. */
	public store(timeout: number, onResult: OnResult): void {
		this.wait(this.copy.state.revision, undefined, timeout, onResult);
		this.storeNow();
	}

	public awaitFinal(timeout: number, onResult: OnResult): void {
		this.wait(math.huge, undefined, timeout, onResult);
	}

	/** The one way to give a profile up. With `afterThisFrame`, other handlers of the same event can still change it. */
	public release(reason: ReleaseReason, afterThisFrame = false): void {
		const { threads } = this.runtime;
		// It would wait for itself.
		if (this.phase === "leaving" && this.leaving?.isRunningThis()) return this.stopChanges(this.reason!);
		if (this.phase !== "held") return;
		this.phase = "leaving";
		this.reason = reason;
		const stop = () => {
			if (afterThisFrame) threads.defer(() => this.stopChanges(reason));
			else this.stopChanges(reason);
		};
		const { onLeaving } = this;
		if (onLeaving === undefined) return stop();
		this.leaving = new Leaving(this.runtime, this.leavingSeconds, () => this.journal.writeNow());
		this.leaving.run(() => onLeaving(reason), stop);
	}

	public checkMail(): void {
		this.mailCheck.start();
	}

	/** For when a server of another library has taken the player. What it does next replaces what this session saves. */
	public forfeit(): void {
		if (!this.copy.isOpen) return;
		this.isForfeit = true;
		this.stopChanges("lockLost");
	}

	/** For a server that is out of time. */
	public giveUp(): void {
		const isStored = this.copy.storedRevision >= this.copy.state.revision && !this.isForfeit;
		this.end(isStored ? DONE : fail(this.address, CLOSED, "unknown"), "shutdown");
	}

	public heldAt(): number {
		return math.min(this.provenAt, this.stoppedAt);
	}

	public storeNow(): void {
		this.journal.writeNow();
	}

	public saveSoon(): void {
		this.requestSave("soon");
	}

	public savingSince(): number | undefined {
		return this.saver.urgentSince;
	}

	public requestSave(urgency: "soon" | "urgent" | "now"): void {
		if (this.phase === "ended" || this.lockGone !== undefined) return;
		if (urgency !== "now") this.saver.saveAfter(SAVE_GAPS[urgency]);
		else if (this.copy.savable().revision > this.copy.savedRevision) this.saver.saveNow(RANKS.high);
	}

	public onJournalled(at: number, released: boolean): void {
		const wasGivingWay = this.isGivingWay;
		this.provenAt = math.max(this.provenAt, at);
		this.isGivingWay &&= !released;
		const isNews = released && !this.isReleasedInJournal;
		this.isReleasedInJournal ||= released;
		if (isNews || wasGivingWay || this.lockGone !== undefined || this.waiters.some(isSave) || !this.copy.isOpen) {
			this.saveAsNeeded();
		}
		this.afterStore();
		if (isNews) this.settle(this.afterRelease());
	}

	public onTaken(): void {
		this.end(this.afterRelease(), "handedOver");
	}

	public onSealed(lostTrade: boolean): void {
		this.isForfeit ||= lostTrade;
		this.isGivingWay = false;
		if (lostTrade) this.stopChanges("lockLost");
		this.saveAsNeeded();
	}

	private wait(revision: number, asked: number | undefined, timeout: number, onResult: OnResult): void {
		if (this.final !== undefined) return onResult(this.final);
		const onTimeout = () =>
			fail(this.address, new Problem({ ...STILL_SAVING, cause: this.saver.cause() }), "unknown");
		this.waiters.add({ revision, asked, isNew: revision > this.copy.storedRevision }, timeout, onTimeout, onResult);
	}

	private stopChanges(reason: ReleaseReason): void {
		if (this.phase === "releasing" || this.phase === "ended") return;
		const { threads, platform } = this.runtime;
		this.leaving?.stopWaiting();
		this.phase = "releasing";
		this.reason = reason;
		this.stoppedAt = platform.clock();
		this.copy.close();
		this.released.fire(reason);
		// By the end of the frame it is known how many are leaving together.
		this.isGivingWay = true;
		this.timer = threads.defer(() => this.beginFinalSave());
	}

	private beginFinalSave(): void {
		const { threads } = this.runtime;
		const isJournalFirst = !this.copy.beforeTrades.isEmpty() || this.host.isCrowded();
		this.isGivingWay &&= isJournalFirst && !this.journal.isSealed;
		if (this.isGivingWay) this.journal.writeNow();
		this.timer = threads.delay(this.isGivingWay ? GIVE_WAY_SECONDS : PROMPT_SECONDS, () => {
			this.isGivingWay = false;
			if (!this.isReleasedInJournal) this.journal.writeNow();
			this.saveAsNeeded();
		});
		this.saveAsNeeded();
	}

	private planWrites(): void {
		this.journal.noteChange(this);
		const { interval = 0 } = this;
		this.saver.saveAfter(math.max(SAVE_SECONDS, interval), math.max(SETTLE_SECONDS, interval));
	}

	/** Starts the write of the profile's own key that its state calls for, if any. */
	private saveAsNeeded(): void {
		const { copy, saver } = this;
		if (this.phase === "ended") return;
		if (this.lockGone !== undefined) return this.endWithoutLock(this.lockGone.isUnsure);
		if (this.phase === "releasing") {
			if (this.isGivingWay || !copy.beforeTrades.isEmpty()) return;
			const isAtRisk = copy.storedRevision < copy.state.revision;
			return saver.saveNow(this.isReleasedInJournal ? RANKS.low : isAtRisk ? RANKS.high : RANKS.normal);
		}
		const { revision } = copy.savable();
		if (this.journal.isSealed || this.waiters.some((awaited) => isSave(awaited) && awaited.revision <= revision)) {
			saver.saveNow(RANKS.high);
		} else if (copy.state.revision > copy.savedRevision) {
			this.planWrites();
		}
	}

	private onSaved({ state, journal, at, asked }: Save, record: ProfileRecord): void {
		this.copy.noteSaved(state.revision);
		this.provenAt = math.max(this.provenAt, at);
		if (journal === undefined) {
			this.afterStore();
			return this.end(this.afterRelease(), "released");
		}
		if (journal !== this.journal) {
			this.journal.leave(this);
			this.journal = journal;
			journal.join(this);
		}
		if (!this.copy.beforeTrades.isEmpty()) journal.writeNow();
		this.host.signals.listen();
		this.readLedgers(record);
		this.afterStore();
		this.waiters.answer((it) =>
			isSave(it) && it.revision <= state.revision && it.asked! <= asked ? DONE : undefined,
		);
		this.saveAsNeeded();
	}

	private afterRelease(): Result<undefined> {
		return this.isForfeit ? fail(this.address, LOCK_LOST) : DONE;
	}

	private readLedgers(record: ProfileRecord): void {
		for (const ledger of this.ledgers) if (this.copy.isOpen) ledger.read?.(record);
	}

	private afterStore(): void {
		for (const ledger of this.ledgers) ledger.onStored?.();
		this.waiters.answer((it) => (!isSave(it) && it.revision <= this.copy.storedRevision ? DONE : undefined));
	}

	private onLockGone(isUnsure: boolean): void {
		this.lockGone = { isUnsure };
		this.stopChanges("lockLost");
		this.endWithoutLock(isUnsure);
	}

	/** The next server got whatever the journal had, so a write of it that is still in doubt decides what was lost. */
	private endWithoutLock(isUnsure: boolean): void {
		const { storedRevision, state } = this.copy;
		if (this.journal.isInDoubtAbout(this)) return;
		const isWhole = storedRevision >= state.revision && !this.isForfeit && this.reason !== "lockLost";
		this.end(isWhole ? DONE : fail(this.address, LOCK_LOST, isUnsure ? "unknown" : "notApplied"), "lockLost");
	}

	private end(result: Result<undefined>, reason: ReleaseReason): void {
		if (this.phase === "ended") return;
		const { monitor, threads } = this.runtime;
		this.stopChanges(this.reason ?? reason);
		this.phase = "ended";
		threads.cancel(this.timer);
		this.saver.stop();
		this.journal.leave(this);
		this.host.forget(this.id);
		if (!result.ok && (this.copy.storedRevision < this.copy.state.revision || this.isForfeit)) {
			monitor.failed(this.address, result.error, "the final save of");
			monitor.noteUnsaved(this.address);
		}
		this.settle(result);
	}

	private settle(result: Result<undefined>): void {
		if (this.final !== undefined) return;
		this.final = result;
		this.ended.fire(result);
		this.waiters.answer(({ revision, isNew }) => (isNew && revision <= this.copy.storedRevision ? DONE : result));
	}
}

function isSave({ asked }: Awaited): boolean {
	return asked !== undefined;
}
