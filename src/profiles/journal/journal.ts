import { Address } from "../../engine/address";
import { Timer } from "../../engine/threads";
import { RANKS } from "../../scheduler/call";
import { JournalRecord } from "../../shared/journalFormat";
import { Result } from "../../shared/result";
import { Runtime } from "../../stores/runtime";
import { readOf, stepOn, Submission } from "../../stores/submit";
import { Entry } from "../../writes/entry";
import { RemoveCall } from "../../writes/removeCall";
import { answer, StepResult, write } from "../../writes/step";
import { newId } from "../../writes/trail";
import { journalAddress, NO_JOURNAL, readJournal } from "../record/readJournal";
import { compose, Contents } from "./compose";
import { Member, Slot, Trade } from "./member";
import { Pace } from "./pace";

/** Shorter than the silence that a waiting server takes for a crash, so that the holder is back first after an outage. */
const TERMS = { rank: RANKS.first, maxBackoff: 1.5 };
/** How long the journal answers for a lock that names it, but that no session of this server has. */
const STRAY_SECONDS = 30;

/** A write that has been composed, and may have landed. */
interface Offer extends Contents {
	readonly beat: number;
	readonly at: number;
	readonly interval: number;
	readonly slots: readonly Slot[];
	/** Released slots whose entries other servers have used and removed. */
	readonly taken: readonly Slot[];
}

/** One key with the recent changes of all this server's profiles. Once it is sealed, the server starts another. */
export class Journal {
	public readonly id: string;
	public isSealed = false;
	/** Waiting to be committed, oldest first. */
	public readonly trades: Trade[] = [];
	/** By session. With objects for keys, the order of work would depend on their addresses, and a seed would not repeat. */
	public readonly slots = new Map<string, Slot>();
	private readonly address: Address;
	private readonly pace: Pace;
	private readonly strays = new Map<string, number>();
	private offers: Offer[] = [];
	private beats = 0;
	private isRetired = false;
	private request?: Submission<unknown>;
	private timer?: Timer;

	/** `onWanted` is told of each session that another server asks for. */
	public constructor(
		private readonly runtime: Runtime,
		private readonly onWanted: (session: string) => void,
	) {
		this.id = newId(runtime.platform.random);
		this.address = journalAddress(this.id);
		this.pace = new Pace(runtime);
	}

	public join(member: Member): void {
		this.slots.set(member.id, { member });
		this.pace.countPlayers(this.slots);
		this.noteChange(member);
	}

	/** For a member whose lock no longer names this journal. */
	public leave(member: Member): void {
		const slot = this.slots.get(member.id);
		this.slots.delete(member.id);
		if (this.isSealed && this.slots.isEmpty()) this.retire();
		else if (slot?.offered?.lines.isEmpty() === false) this.planBy(this.pace.tidyUpAt());
	}

	public noteChange(member: Member): void {
		const slot = this.slots.get(member.id);
		if (slot !== undefined && member.copy.state.revision > member.copy.storedRevision)
			this.planBy(this.pace.changeDueAt(slot));
	}

	/** Writes as soon as it can, changes or not. */
	public writeNow(): void {
		this.pace.isUrgent = true;
		this.planBy(-math.huge);
	}

	/** Lets whoever waits for a lock take it, as this server has no such session. */
	public disown(session: string): void {
		this.strays.set(session, this.runtime.platform.clock() + STRAY_SECONDS);
		this.writeNow();
	}

	/** Whether a write that may yet land would store more of the member's than is known to be stored. */
	public isInDoubtAbout(member: Member): boolean {
		const { beforeTrades, storedRevision } = member.copy;
		const slot = this.slots.get(member.id)!;
		return (
			!beforeTrades.isEmpty() || this.offers.some(({ revisions }) => (revisions.get(slot) ?? 0) > storedRevision)
		);
	}

	/** Removes the key. No lock may need an entry of it, and it is never written again. */
	public retire(): void {
		if (this.isRetired) return;
		this.isRetired = true;
		this.runtime.threads.cancel(this.timer);
		this.request?.withdraw();
		const removal = new Submission(this.runtime, new RemoveCall(this.runtime, this.address, () => undefined));
		removal.submit({ rank: RANKS.normal }, () => {});
	}

	private planBy(dueAt: number): void {
		const { threads, platform } = this.runtime;
		if (this.isSealed || this.isRetired || this.request !== undefined) return;
		const now = platform.clock();
		const wakeAt = math.max(now, this.pace.wakeAt(dueAt));
		if (wakeAt >= (this.timer?.dueAt ?? math.huge)) return threads.ensurePatrol();
		threads.cancel(this.timer);
		const seconds = wakeAt - now;
		// Even a write that is due waits for the end of the frame, to take along all that happens in it.
		this.timer = seconds > 0 ? threads.delay(seconds, () => this.wake()) : threads.defer(() => this.wake());
	}

	private wake(): void {
		this.timer = undefined;
		const dueAt = this.pace.dueAt(this.slots);
		const due = this.pace.whatIsDue(dueAt);
		if (due === "write") this.write();
		else if (due === "look") this.look();
		else this.planBy(dueAt);
	}

	private look(): void {
		this.pace.noteLook();
		this.request = readOf(this.runtime, this.address);
		this.request.submit(TERMS, (result) => {
			const { sealed, wanted } = readJournal(result.ok ? result.value : undefined);
			if (sealed || wanted !== undefined) this.pace.isUrgent = true;
			this.finishRequest();
		});
	}

	private write(): void {
		this.pace.countPlayers(this.slots);
		this.pace.noteWrite();
		this.request = stepOn(this.runtime, this.address, (entry) => this.step(entry));
		this.request.submit(TERMS, (result) => {
			this.receive(result as Result<JournalRecord>);
			this.finishRequest();
		});
	}

	private finishRequest(): void {
		this.request = undefined;
		this.planBy(this.pace.dueAt(this.slots));
	}

	/** The changes are gathered when the step runs, so a write that had to wait still carries the newest. */
	private step({ value }: Entry): StepResult {
		const { threads, platform } = this.runtime;
		const stored = readJournal(value);
		if (stored.sealed) return answer(stored);

		const [slots, taken]: [Slot[], Slot[]] = [[], []];
		for (const [id, slot] of this.slots) {
			const isTaken = slot.isReleased === true && stored !== NO_JOURNAL && stored.entries[id] === undefined;
			(isTaken ? taken : slots).push(slot);
		}
		const contents = compose(slots, this.trades);
		for (const [session, endsAt] of this.strays) {
			if (endsAt < platform.clock()) this.strays.delete(session);
			else contents.entries[session] ??= { base: 0, revision: 0, differences: [], released: true };
		}
		// The game's callbacks must not run inside a transform.
		if (stored.wanted !== undefined || !contents.saves.isEmpty()) {
			threads.defer(() => {
				for (const session of stored.wanted ?? []) this.onWanted(session);
				for (const slot of slots) {
					const urgency = contents.saves.get(slot);
					if (urgency !== undefined) slot.member.requestSave(urgency);
				}
			});
		}

		this.beats += 1;
		const [beat, interval] = [this.beats, this.pace.announce(slots, contents.bytes)];
		this.offers.push({ ...contents, beat, interval, slots, taken, at: platform.clock() });
		return write({ value: { ...NO_JOURNAL, beat, interval, entries: contents.entries }, bytes: contents.bytes });
	}

	private receive(result: Result<JournalRecord>): void {
		if (!result.ok) {
			const isFinal = result.error.kind !== "unconfirmed";
			this.pace.noteFailure(isFinal);
			if (!isFinal || result.error.kind === "shutdown") return;
			this.runtime.monitor.failed(this.address, result.error, "a write to");
			for (const [, { member }] of this.slots) member.requestSave("urgent");
			return;
		}
		// The beat says which offer landed, also when its reply was lost and a seal has followed it.
		const { beat, sealed } = result.value;
		const landed = this.offers.find((offer) => offer.beat === beat);
		this.offers = [];
		this.isSealed = sealed === true;
		const committed = landed === undefined ? [] : this.confirm(landed);
		const lost = this.isSealed ? this.abandon() : [];
		for (const trade of committed) trade.onSettled(true);
		for (const trade of lost) trade.onSettled(false);
	}

	private confirm({ slots, revisions, released, trades, taken, at, interval, bytes }: Offer): readonly Trade[] {
		this.pace.noteLanded(interval, bytes);
		for (const trade of trades) {
			this.trades.shift();
			for (const { slot } of trade.sides) slot.member.copy.beforeTrades.shift();
		}
		for (const [{ member }, revision] of revisions)
			member.copy.storedRevision = math.max(member.copy.storedRevision, revision);
		for (const slot of released) slot.isReleased = true;
		// All is noted first, because what a member does next can run the game's code.
		for (const slot of slots) {
			if (this.slots.has(slot.member.id)) slot.member.onJournalled(at, released.has(slot));
			else if (slot.offered?.lines.isEmpty() === false) this.pace.tidyUpAt();
		}
		for (const { member } of taken) member.onTaken();
		return trades;
	}

	/** Another server has taken this one for dead, so what the journal does not hold by now, it never will. */
	private abandon(): readonly Trade[] {
		const lost = [...this.trades];
		this.trades.clear();
		const members = [...this.slots].map(([, { member }]) => ({
			member,
			lostTrade: !member.copy.beforeTrades.isEmpty(),
		}));
		for (const { member, lostTrade } of members) if (lostTrade) member.copy.undoTrades();
		for (const { member, lostTrade } of members) member.onSealed(lostTrade);
		if (this.slots.isEmpty()) this.retire();
		return lost;
	}
}
