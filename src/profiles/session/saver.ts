import { Address } from "../../engine/address";
import { isProblem } from "../../engine/problem";
import { Timer } from "../../engine/threads";
import { RANKS } from "../../scheduler/call";
import { KEY_THROUGHPUT } from "../../shared/limits";
import { ProfileRecord } from "../../shared/profileFormat";
import { Result } from "../../shared/result";
import { stepOn, Submission } from "../../stores/submit";
import { sealedBytes } from "../../validation/walk";
import { Entry } from "../../writes/entry";
import { answer, StepResult, write } from "../../writes/step";
import { chargedBytes } from "../../writes/traffic";
import { State, WorkingCopy } from "../data/workingCopy";
import { Journal } from "../journal/journal";
import { Ledger } from "../ledgers/ledger";
import { relock } from "../record/locking";
import { readRecord } from "../record/readRecord";
import { Host } from "./host";

/** Kept free in every minute: the final save, and the write with which the next server takes the key. */
const RESERVED_WRITES = 2;
const MAX_RETRY_SECONDS = 15;

/** A write of the profile's own key. */
export interface Save {
	readonly state: State;
	/** The journal that its lock names. The final save has no lock. */
	readonly journal?: Journal;
	/** When it was composed, and how many saves had been asked for by then. */
	readonly at: number;
	readonly asked: number;
}

export interface SaveHandlers {
	readonly onSaved: (save: Save, record: ProfileRecord) => void;
	/** `isUnsure`: a write since the last confirmed one may have landed unseen. */
	readonly onLockGone: (isUnsure: boolean) => void;
}

/** Writes one session's state to the profile's own key, one write at a time, and goes on until that is done. */
export class Saver {
	public asked = 0;
	/** When the urgent write that is under way began. */
	public urgentSince?: number;
	/** What Roblox last said of a write that has yet to be made good. */
	private refusal?: { readonly cause?: string; readonly count: number };
	private isUnsure = false;
	private request?: Submission<ProfileRecord | undefined>;
	private timer?: Timer;
	private readonly loadedAt: number;
	private savedAt = -math.huge;
	private rank = RANKS.low;

	public constructor(
		private readonly host: Host,
		private readonly address: Address,
		private readonly session: string,
		private readonly copy: WorkingCopy,
		private readonly ledgers: readonly Ledger[],
		private readonly handlers: SaveHandlers,
	) {
		this.loadedAt = host.runtime.platform.clock();
	}

	public saveNow(rank: number): void {
		this.rank = rank;
		if (this.request === undefined) {
			if (this.refusal === undefined) this.write();
			return;
		}
		this.request.setRank(rank);
		if (rank !== RANKS.low) this.urgentSince ??= this.host.runtime.platform.clock();
	}

	/** Saves in the background: `gap` seconds after the last save, at least `delay` from now, and as its size allows. */
	public saveAfter(gap: number, delay = 0): void {
		const now = this.host.runtime.platform.clock();
		const plannedAt = this.timer?.dueAt ?? math.huge;
		const earliest = math.max(this.savedAt + gap, now + delay);
		if (this.request !== undefined || earliest >= plannedAt) return;
		const dueAt = math.max(earliest, math.max(this.savedAt, this.loadedAt) + this.gapForSize());
		if (dueAt < plannedAt) this.writeIn(dueAt - now);
	}

	public cause(): string | undefined {
		return this.request?.cause() ?? this.refusal?.cause;
	}

	public stop(): void {
		this.host.runtime.threads.cancel(this.timer);
		this.request?.withdraw();
	}

	private gapForSize(): number {
		const writes = KEY_THROUGHPUT.writeBytes.idiv(chargedBytes(sealedBytes(this.copy.state.data)));
		return (KEY_THROUGHPUT.seconds + 1) / math.max(1, writes - RESERVED_WRITES);
	}

	private writeIn(seconds: number): void {
		const { threads } = this.host.runtime;
		threads.cancel(this.timer);
		this.timer = threads.delay(seconds, () => this.write());
	}

	private write(): void {
		const { runtime } = this.host;
		runtime.threads.cancel(this.timer);
		this.timer = undefined;
		if (this.rank !== RANKS.low) this.urgentSince ??= runtime.platform.clock();
		let save: Save | undefined;
		// The state is read when the step runs, so a write that had to wait still carries the newest.
		const step = (entry: Entry) => {
			const isFinal = !this.copy.isOpen && this.copy.beforeTrades.isEmpty();
			const journal = isFinal ? undefined : this.host.journal();
			save = { state: this.copy.savable(), journal, at: runtime.platform.clock(), asked: this.asked };
			return this.compose(entry, save);
		};
		this.request = stepOn(runtime, this.address, step);
		this.request.submit({ rank: this.rank }, (result) => {
			this.request = undefined;
			this.receive(result, save!);
		});
	}

	/** The lock is checked inside the write, so no two servers can both write, whatever else goes wrong. */
	private compose({ value }: Entry, { state, journal }: Save): StepResult {
		const { session } = this;
		const stored = readRecord(value);
		if (isProblem(stored) || stored.lock?.session !== session) return answer(undefined);
		// A session that only gives its lock back may not know what the write that took it left there.
		let record: ProfileRecord = state.revision === 0 ? stored : { ...stored, data: state.data };
		for (const ledger of this.ledgers) record = ledger.write(record, state);
		const lock = journal && { server: this.host.id, session, journal: journal.id, revision: state.revision };
		return write({ value: relock(record, lock, this.copy.state.revision > 0) });
	}

	private receive(result: Result<ProfileRecord | undefined>, save: Save): void {
		const { runtime } = this.host;
		if (result.ok) {
			if (result.value === undefined) return this.handlers.onLockGone(this.isUnsure);
			this.isUnsure = false;
			this.refusal = undefined;
			this.urgentSince = undefined;
			this.rank = RANKS.low;
			this.savedAt = save.at;
			return this.handlers.onSaved(save, result.value);
		}
		const { kind, outcome, cause } = result.error;
		this.isUnsure ||= outcome === "unknown";
		if (kind === "unconfirmed") return this.write();
		// Roblox calls it final, but the data has nowhere else to go.
		const count = this.refusal?.count ?? 0;
		this.refusal = { cause, count: count + 1 };
		this.writeIn(math.min(runtime.isClosing() ? 1 : MAX_RETRY_SECONDS, 2 ** count / 2));
		if (kind !== "shutdown") runtime.monitor.failed(this.address, result.error, "a save of");
	}
}
