import { Messaging } from "../../engine/messaging";
import { fail, isProblem, Problem } from "../../engine/problem";
import { Timer } from "../../engine/threads";
import { RANKS } from "../../scheduler/call";
import { ProfileRecord, Uncopied } from "../../shared/profileFormat";
import { Failure, Result } from "../../shared/result";
import { stepOn, Submission } from "../../stores/submit";
import { sealedBytes } from "../../validation/walk";
import { Entry } from "../../writes/entry";
import { answer, StepResult } from "../../writes/step";
import { Lists, State } from "../data/workingCopy";
import { openMessage } from "../ledgers/inbox";
import { Mirror } from "../ledgers/ledger";
import { Session } from "../session/session";
import { DONE, OnResult, Waiters } from "../session/waiters";
import { Claimed } from "./claim";
import { holderName, openedAfter, readMarker, stampOf, uncopiedAfter } from "./marker";
import { OldMessage, OldProfile } from "./oldFormat";
import { OldKey } from "./oldKey";
import { toOld } from "./toOld";

/** What the record has to spare, beside a full inbox and the other lists. */
const UNCOPIED_BYTES = 50_000;
/** Old servers wait for the lock meanwhile, so the last write-back unlocks the key after this many, data or not. */
const MAX_FAILED_CONVERSIONS = 4;
const MAX_RETRY_SECONDS = 30;

const STOLEN = new Problem({
	kind: "released",
	reason: "an old server has taken this key, and plays on without the changes that had not been written back.",
});

export interface MirrorSettings {
	/** The parts of the profile's record that a session never changes. */
	readonly versions: Pick<ProfileRecord, "dataVersion" | "compatible">;
	readonly userIds: readonly number[];
	readonly onMessage?: Callback;
	readonly onOver: () => void;
}

/**
 * Writes a session's data back to its old key, as often as the old library saved, and holds that key's lock. The
 * session never waits for it. The old key's mail stays there until a write-back has its effect.
 */
export class OldKeyMirror implements Mirror {
	private readonly holder: string;
	private readonly turn: number;
	private readonly messaging?: Messaging;
	/** The stamp of the latest change that the old key is known to have. */
	private copied: number;
	private messages: readonly OldMessage[];
	private readonly waiters: Waiters<{ readonly stamp: number }>;
	private isDue = false;
	private isOver = false;
	private failures = 0;
	private request?: Submission<unknown>;
	private timer?: Timer;

	public constructor(
		public readonly key: OldKey,
		public readonly session: Session,
		{ marker, messages }: Claimed,
		private readonly settings: MirrorSettings,
	) {
		const { platform, threads } = key.runtime;
		const { signals } = key.plan.writer!;
		this.holder = holderName(session.id);
		this.turn = marker.turn;
		this.copied = marker.stamp;
		this.messages = messages;
		this.waiters = new Waiters(threads);
		this.messaging =
			signals &&
			new Messaging(platform, threads, signals.topicOf(this.holder), (message) =>
				signals.asksForRelease(message) ? session.release("handedOver") : this.writeNow(),
			);
		session.released.add(() => {
			// An old server may be waiting, or this one closing, so the last write-back does not sit out a backoff.
			this.failures = 0;
			this.writeNow();
		});
		session.ended.add(() => this.writeIfDue());
		this.rest();
	}

	public note(item: Uncopied): Pick<Lists, "uncopied"> {
		const { state } = this.session.copy;
		return { uncopied: { ...this.pending(state), [tostring(this.stampOf(state) + 1)]: item } };
	}

	public lacksGift(id: string): boolean {
		return this.uncopied().some(({ item }) => item.gift === id);
	}

	public hasRoom(): boolean {
		return sealedBytes(this.session.copy.state.uncopied) < UNCOPIED_BYTES || this.uncopied().isEmpty();
	}

	public lacksChanges(): boolean {
		return this.copied < this.stampOf(this.session.copy.savable());
	}

	public writeNow(): void {
		this.isDue = true;
		if (!this.isOver && this.isAheadOfProfile()) this.session.storeNow();
		this.writeIfDue();
	}

	public awaitPurchases(onResult: OnResult): void {
		// The changes after the last purchase may be a whole interval from their write-back.
		const purchases = this.uncopied().filter(({ item }) => item.purchase !== undefined);
		const stamp = purchases.pop()?.stamp ?? 0;
		const verdict = this.verdictOn(stamp);
		if (verdict !== undefined) return onResult(verdict);
		this.waiters.add({ stamp }, math.huge, () => fail(this.key.address, STOLEN), onResult);
		this.onStored();
	}

	public write(record: ProfileRecord, state: State): ProfileRecord {
		const uncopied = this.pending(state);
		const origin = state.revision > 0 ? { ...record.origin!, saved: this.stampOf(state) } : record.origin;
		return { ...record, origin, uncopied: next(uncopied)[0] === undefined ? undefined : uncopied };
	}

	public read(): void {
		const { session } = this;
		const { onMessage } = this.settings;
		if (onMessage === undefined || this.messages.isEmpty()) return;
		const isOpened = openedAfter(session.copy.state.uncopied, this.copied);
		for (const { number, body } of this.messages)
			if (session.copy.isOpen && !isOpened(number))
				openMessage(session, onMessage, body, this.note({ oldMessage: number }));
	}

	public onStored(): void {
		const isHoldingUp =
			this.waiters.some(() => true) ||
			!this.hasRoom() ||
			this.uncopied().some(({ item }) => item.gift !== undefined);
		if (isHoldingUp && this.request === undefined && this.lacksChanges()) this.isDue = true;
		this.writeIfDue();
	}

	/** Nothing while the old key may yet get the change with this stamp. */
	private verdictOn(stamp: number): Result<undefined> | undefined {
		if (stamp <= this.copied) return DONE;
		return this.isOver ? fail(this.key.address, STOLEN) : undefined;
	}

	private stampOf({ revision }: State): number {
		return stampOf(this.turn, revision);
	}

	private uncopied(state = this.session.copy.state) {
		return uncopiedAfter(state.uncopied, this.copied);
	}

	private pending(state: State): Lists["uncopied"] {
		const items: Record<string, Uncopied> = {};
		for (const { stamp, item } of this.uncopied(state)) items[tostring(stamp)] = item;
		return items;
	}

	/** A message or a gift is in two places, so the old key must not get its effect before the profile has stored it. */
	private isAheadOfProfile(): boolean {
		const { copy } = this.session;
		const unstored = uncopiedAfter(copy.savable().uncopied, stampOf(this.turn, copy.storedRevision));
		return unstored.some(({ item }) => item.purchase === undefined);
	}

	/** Whether the session has no more to write than what it can write now. */
	private isFinished(): boolean {
		const { copy, phase } = this.session;
		return phase === "ended" || (!copy.isOpen && copy.beforeTrades.isEmpty() && !this.isAheadOfProfile());
	}

	private writeIfDue(): void {
		const isReady = this.session.copy.isOpen ? !this.isAheadOfProfile() : this.isFinished();
		if (this.isDue && isReady && this.failures === 0) this.send();
	}

	private send(): void {
		const { runtime, address } = this.key;
		if (this.isOver || this.request !== undefined) return;
		runtime.threads.cancel(this.timer);
		let problem: Problem | undefined;
		this.request = stepOn(runtime, address, (entry) => this.step(entry, (found) => (problem = found)));
		this.request.submit({ rank: RANKS.normal }, (result) => {
			this.request = undefined;
			this.receive(result, problem);
		});
	}

	/** The state is read when the step runs, so a write that had to wait still carries the newest. */
	private step(entry: Entry, tell: (problem: Problem | undefined) => void): StepResult {
		const { key, session, settings } = this;
		const old = key.parse(entry);
		if (old?.lock?.holder !== this.holder) return answer(entry.value);
		const state = session.copy.savable();
		const [marker, stamp] = [readMarker(old.marker)!, this.stampOf(state)];
		// What the profile has lost must not live on in the old key.
		const mayCopy = !this.isAheadOfProfile() && session.final?.ok !== false;
		const made =
			mayCopy && stamp > marker.stamp ? toOld(key.plan, { ...settings.versions, ...state }, old) : undefined;
		const [copy, problem] = isProblem(made) ? [undefined, made] : [made, undefined];
		tell(problem);
		const isLast = this.isFinished() && (problem === undefined || this.failures >= MAX_FAILED_CONVERSIONS);
		this.isDue = !mayCopy || !session.copy.isOpen;
		return key.rewrite(entry, {
			holder: isLast ? undefined : this.holder,
			marker: copy === undefined ? marker : { ...copy.marker, of: marker.of, turn: this.turn, stamp },
			content: copy?.content,
			isOpened: copy && openedAfter(state.uncopied, marker.stamp),
			userIds: settings.userIds,
		});
	}

	private receive(result: Result<unknown>, problem: Problem | undefined): void {
		const { key, session } = this;
		if (!result.ok) return result.error.kind === "unconfirmed" ? this.send() : this.tryAgain(result);
		const old: OldProfile = key.parse(result) ?? {};
		const marker = readMarker(old.marker);
		const wasFull = !this.hasRoom();
		if (marker?.turn === this.turn) this.copied = marker.stamp;
		if (old.lock?.holder !== this.holder) {
			// A later load of ours has the profile too, and with it every change.
			const isPassedOn = (marker?.turn ?? 0) > this.turn;
			const isLost = !isPassedOn && (session.copy.isOpen || this.lacksChanges());
			if (isLost) this.report(fail(key.address, problem ?? STOLEN));
			return this.end();
		}
		if (problem !== undefined) this.tryAgain(fail(key.address, problem));
		else this.rest();
		this.messages = key.messagesOf(old);
		this.read();
		if (old.wantedBy !== undefined) session.release("handedOver");
		if (wasFull) session.checkMail();
		this.announce();
	}

	/** Even with nothing to write back, the lock has to be renewed, and the key looked at for mail and requests. */
	private rest(): void {
		const { runtime, plan } = this.key;
		this.failures = 0;
		if (!runtime.engine.isInMemory() && this.session.copy.isOpen) this.messaging?.listen();
		this.timer = runtime.threads.delay(plan.writer!.saveSeconds, () => this.writeNow());
	}

	private tryAgain(failure: Failure): void {
		const { runtime } = this.key;
		if (failure.error.kind === "shutdown") return;
		this.report(failure);
		const seconds = math.min(runtime.isClosing() ? 1 : MAX_RETRY_SECONDS, 2 ** this.failures);
		this.failures += 1;
		this.timer = runtime.threads.delay(seconds, () => this.send());
	}

	private report({ error: failure }: Failure): void {
		this.key.runtime.monitor.failed(this.key.address, failure, "a write-back to");
	}

	/** Lets go whatever was waiting for the old key: receipts, gifts, and our own next write. */
	private announce(): void {
		this.waiters.answer(({ stamp }) => this.verdictOn(stamp));
		for (const ledger of this.session.ledgers) ledger.onStored?.();
	}

	private end(): void {
		this.isOver = true;
		this.messaging?.close();
		this.session.forfeit();
		this.settings.onOver();
		this.announce();
	}
}
