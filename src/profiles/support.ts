import { Address, identify } from "../engine/address";
import { fail, isProblem, Problem } from "../engine/problem";
import { CallOptions, RANKS } from "../scheduler/call";
import { ENGINE_TIMEOUT_SECONDS } from "../shared/limits";
import { ProfileRecord } from "../shared/profileFormat";
import { eraseRecord, restoreRecord } from "../shared/recordRules";
import { Failure, Result } from "../shared/result";
import { StandardStore } from "../stores/store";
import { readOf, Submission } from "../stores/submit";
import { RemoveCall } from "../writes/removeCall";
import { VIEWER } from "./data/reseal";
import type { Importer } from "./import/importer";
import { sweep } from "./journal/sweep";
import { unlessNewer } from "./loadPurpose";
import { applyEntry } from "./record/applyEntry";
import { entryOf, journalAddress, readJournal } from "./record/readJournal";
import { readRecord, salvageRecord } from "./record/readRecord";
import { Purpose } from "./session/purpose";
import { Session, SessionSettings } from "./session/session";
import { Sessions } from "./session/sessions";
import { DONE, OnResult } from "./session/waiters";
import { waitFor } from "../stores/waitFor";

const NO_SUCH_VERSION = new Problem({
	kind: "notFound",
	reason: "that version holds no data, or is no longer kept. Choose another from listVersions.",
});
const NOT_CLEARED = new Problem({
	kind: "timeout",
	reason: "the profile is erased, but a server's journal or the old key may still hold some of its data. Erase it again.",
});
const TAKEN_AGAIN = new Problem({ kind: "locked", reason: "the erased profile has been loaded again." });

/** Seconds until a deadline. */
type TimeLeft = () => number;

/** Work on a profile that is not play: `view`, `restore` and `erase`. The arguments have been checked. */
export class Support {
	public constructor(
		private readonly store: StandardStore<unknown>,
		private readonly sessions: Sessions,
		private readonly settings: SessionSettings,
		private readonly importer: Importer | undefined,
	) {}

	/** A record with its data as a load would give it. */
	public view(
		address: Address,
		version: string | undefined,
		{ timeout, priority }: CallOptions,
	): Result<ProfileRecord> {
		const timeLeft = this.startClock(timeout);
		let read =
			version === undefined
				? this.readLatest(address, timeLeft, priority)
				: this.readVersion(address, version, timeLeft, priority);
		if (read.ok && version === undefined && this.importer !== undefined)
			read = this.importer.view(address, read, timeLeft);
		if (!read.ok || read.value.data === undefined) return read;
		const record = this.settings.shape.upgrade(read.value, VIEWER);
		return isProblem(record) ? fail(address, record) : { ...read, value: record };
	}

	public restore(address: Address, version: string, timeout: number | undefined): Result<undefined> {
		const timeLeft = this.startClock(timeout);
		// Read first: the write that takes the lock replaces a version from this same hour.
		const earlier = this.view(address, version, { timeout: timeLeft() });
		if (!earlier.ok) return earlier;
		if (earlier.value.data === undefined) return this.report(address, fail(address, NO_SUCH_VERSION));
		const purpose: Purpose = {
			isSupport: true,
			read: (value) => unlessNewer(this.settings.shape, salvageRecord(value)),
			prepare: (current) => ({ record: restoreRecord(current, earlier.value) }),
		};
		return this.withLock(
			address,
			this.importer?.around(address, purpose) ?? purpose,
			timeout === undefined ? undefined : timeLeft(),
			(session, _, onResult) => {
				session.release("released");
				// The write that took the lock has done the work, so only the unlocking is left to wait for.
				session.awaitFinal(timeLeft(), () => onResult(DONE));
			},
		);
	}

	public erase(address: Address, timeout: number | undefined): Result<undefined> {
		const timeLeft = this.startClock(timeout);
		const { importer } = this;
		let turn: number | undefined;
		const purpose: Purpose = {
			isSupport: true,
			read: salvageRecord,
			prepare: (current) => {
				turn = current.origin?.turn;
				return { record: eraseRecord(current), tags: { userIds: [], metadata: {} } };
			},
		};
		return this.withLock(
			address,
			purpose,
			timeout === undefined ? undefined : timeLeft(),
			(session, blank, onResult) => {
				let result: Result<undefined> | undefined;
				// The lock is kept throughout, so that the removal cannot take a new session's saves with it.
				session.leavingSeconds = timeLeft() + 2 * ENGINE_TIMEOUT_SECONDS;
				session.onLeaving = () => {
					const cleared = this.clearJournals(address, blank, timeLeft);
					// With an importer the blank record stays, or an old server that saved once more would undo the erasure.
					result = cleared.ok && importer !== undefined ? importer.erase(session, turn, timeLeft) : cleared;
					if (result.ok && importer === undefined) this.removeKey(session, timeLeft, onResult);
				};
				session.release("released");
				session.awaitFinal(timeLeft() + 0.02, () => onResult(result ?? fail(address, NOT_CLEARED, "unknown")));
			},
		);
	}

	/** The stored record with its journal entry applied. */
	private readLatest(address: Address, timeLeft: TimeLeft, priority: CallOptions["priority"]): Result<ProfileRecord> {
		const { runtime } = this.sessions;
		while (true) {
			const read = toRecord(address, this.store.get(address.key!, { timeout: timeLeft(), priority }));
			const lock = read.ok ? read.value.lock : undefined;
			if (!read.ok || lock?.journal === undefined) return read;
			const terms = { rank: RANKS[priority ?? "normal"], timeout: timeLeft() };
			const journal = waitFor(runtime, (done) =>
				readOf(runtime, journalAddress(lock.journal!)).submit(terms, done),
			);
			if (!journal.ok) return this.report(address, journal);
			const entry = entryOf(readJournal(journal.value), lock.session);
			// Otherwise the holder has saved between the two reads.
			if ((entry?.base ?? 0) <= (lock.revision ?? 0)) return { ...read, value: applyEntry(read.value, entry) };
		}
	}

	private readVersion(
		address: Address,
		version: string,
		timeLeft: TimeLeft,
		priority: CallOptions["priority"],
	): Result<ProfileRecord> {
		return toRecord(address, this.store.getVersion(address.key!, version, { timeout: timeLeft(), priority }));
	}

	private clearJournals(address: Address, { leftovers = [] }: ProfileRecord, timeLeft: TimeLeft): Result<undefined> {
		const { runtime } = this.sessions;
		for (const leftover of leftovers) {
			const terms = { rank: RANKS.normal, timeout: timeLeft(), fences: true };
			const swept = waitFor<undefined>(runtime, (done) =>
				sweep(runtime, leftover, terms, (isGone) =>
					done(isGone ? DONE : fail(address, NOT_CLEARED, "unknown")),
				),
			);
			if (!swept.ok) return swept;
		}
		return DONE;
	}

	/** If this fails, what stays is a marker with none of the player's data. */
	private removeKey({ address, id }: Session, timeLeft: TimeLeft, onResult: OnResult): void {
		const { runtime } = this.sessions;
		const objectTo = (value: unknown) => {
			const record = readRecord(value);
			return !isProblem(record) && record.lock?.session === id ? undefined : TAKEN_AGAIN;
		};
		const removal = new Submission(runtime, new RemoveCall(runtime, address, () => undefined, objectTo));
		const removed = waitFor(runtime, (done) => removal.submit({ rank: RANKS.normal, timeout: timeLeft() }, done));
		if (removed.ok) return onResult(DONE);
		const mayLand = () =>
			runtime.doubts.mayLandUntil({ id: identify(address) }, "removal") > runtime.platform.clock();
		// A removal that is still inside the engine is noted only once its reply has come, or has been given up on.
		while (mayLand() || removal.isInFlight()) runtime.platform.task.wait(1);
	}

	private withLock(
		address: Address,
		purpose: Purpose,
		timeout: number | undefined,
		work: (session: Session, record: ProfileRecord, onResult: OnResult) => void,
	): Result<undefined> {
		const result = waitFor<undefined>(this.sessions.runtime, (onResult) => {
			this.sessions.open(address, this.settings, purpose, timeout, (opened) => {
				if (!opened.ok) return onResult(opened);
				work(opened.value, opened.value.begin(), onResult);
			});
		});
		return result.ok ? result : this.report(address, result);
	}

	private report(address: Address, failure: Failure): Failure {
		this.sessions.runtime.monitor.failed(address, failure.error, "support work on");
		return failure;
	}

	private startClock(timeout: number | undefined): TimeLeft {
		const { platform, scheduler } = this.sessions.runtime;
		const deadline = platform.clock() + (timeout ?? scheduler.timeout);
		return () => math.max(0.001, deadline - platform.clock());
	}
}

function toRecord(address: Address, read: Result<unknown>): Result<ProfileRecord> {
	if (!read.ok) return read;
	const record = readRecord(read.value);
	return isProblem(record) ? fail(address, record) : { ...read, value: record };
}
