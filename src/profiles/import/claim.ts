import { publish } from "../../engine/messaging";
import { fail, isProblem } from "../../engine/problem";
import { Timer } from "../../engine/threads";
import { RANKS } from "../../scheduler/call";
import { ProfileRecord } from "../../shared/profileFormat";
import { Failure, Result } from "../../shared/result";
import { stepOn, Submission } from "../../stores/submit";
import { Entry } from "../../writes/entry";
import { answer, StepResult, write } from "../../writes/step";
import { lastImportedMessage, Newer } from "./compare";
import { holderName, Marker, openedAfter, readMarker, stampOf } from "./marker";
import { OldMessage } from "./oldFormat";
import { Found, OldKey } from "./oldKey";
import { toOld } from "./toOld";

/** A holder that hears of us has let go by then. */
const FIRST_POLL_SECONDS = 3;
/** After these the lock is left as a crash would leave it. */
const MAX_FAILED_UNLOCKS = 6;

/** An old key whose lock a session has taken. */
export interface Claimed {
	readonly is: "claimed";
	readonly newer: "ours" | "theirs";
	/** The key before that write, and its marker and mail after it. */
	readonly found: Found;
	readonly marker: Marker;
	readonly messages: readonly OldMessage[];
}

export type ClaimOutcome =
	| Claimed
	/** The key is not to be kept in step, and is as it was. */
	| { readonly is: "apart" | "empty" }
	/** A load with this turn or a later one has been here. */
	| { readonly is: "outranked"; readonly turn: number }
	| { readonly is: "failed"; readonly failure?: Failure };

/** The profile whose lock the session already has. */
export interface Claimant {
	readonly record: ProfileRecord;
	readonly userIds: readonly number[];
	/** Whether to write the record's data back, if it is the newer, in the write that takes the lock. */
	readonly copies: boolean;
	readonly judge: (old: Found) => Newer;
}

/** The wait for an old key's lock, by the old library's own rules. Once stopped, it goes on only while it is in doubt. */
export class Claim {
	public request?: Submission<unknown>;
	private readonly holder: string;
	private outcome?: ClaimOutcome;
	private isStopped = false;
	private isUnsure = false;
	private polls = 0;
	/** The seconds for which the holder has left our request unanswered, while our own requests got through. */
	private ignoredFor = 0;
	private timer?: Timer;

	public constructor(
		private readonly key: OldKey,
		private readonly claimant: Claimant,
		private readonly onDone: (outcome: ClaimOutcome) => void,
	) {
		this.holder = holderName(claimant.record.lock!.session);
	}

	/** Whether it has found an old server holding the lock. */
	public isWaiting(): boolean {
		return this.polls > 0;
	}

	public poll(): void {
		const request = stepOn(this.key.runtime, this.key.address, (entry) => this.step(entry));
		this.request = request;
		request.submit({ rank: RANKS.normal }, (result) => {
			this.request = undefined;
			this.receive(result, request.failures());
		});
	}

	public stop(): void {
		this.isStopped = true;
		if (this.isUnsure || this.request?.isInDoubt()) return;
		this.request?.withdraw();
		this.key.runtime.threads.cancel(this.timer);
		this.onDone({ is: "failed" });
	}

	/** Gives the lock back, and leaves the data as it is. */
	public unlock(failures = 0): void {
		const { key } = this;
		const step = (entry: Entry) => {
			const old = key.parse(entry);
			if (old?.lock?.holder !== this.holder) return answer(undefined);
			return key.rewrite(entry, { marker: readMarker(old.marker)!, userIds: [] });
		};
		stepOn(key.runtime, key.address, step).submit({ rank: RANKS.normal }, (result) => {
			if (result.ok || result.error.kind === "shutdown" || failures >= MAX_FAILED_UNLOCKS) return;
			key.runtime.threads.delay(2 ** failures, () => this.unlock(failures + 1));
		});
	}

	private step(entry: Entry): StepResult {
		const { key, holder, claimant } = this;
		const leave = (outcome?: ClaimOutcome) => {
			this.outcome = outcome;
			return answer(entry.value);
		};
		const old = key.inspect(entry);
		const newer = isProblem(old) ? "apart" : claimant.judge(old);
		if (isProblem(old) || newer === "apart") return leave({ is: "apart" });
		if (old.lock?.holder === holder) return this.take(entry, old, newer);
		if (this.isStopped) return leave({ is: "failed" });
		if (old.marker !== undefined && old.marker.turn >= claimant.record.origin!.turn!)
			return leave({ is: "outranked", turn: old.marker.turn });

		const { asking } = key.plan.writer!;
		const isWanted = old.wantedBy === holder;
		if (!key.isHeldByOldServer(old) || (isWanted && this.ignoredFor >= asking!.stealSeconds))
			return this.take(entry, old, newer);
		if (!isWanted) this.ignoredFor = 0;
		// A server that asked after us has the player now.
		if (asking === undefined || isWanted || (this.isWaiting() && old.wantedBy !== undefined)) return leave();
		this.outcome = undefined;
		return write({ value: asking.ask(entry.value, holder) });
	}

	private take(entry: Entry, found: Found, newer: Claimed["newer"]): StepResult {
		const { key, holder } = this;
		const { record, userIds, copies } = this.claimant;
		const turn = record.origin!.turn!;
		const start = stampOf(turn, 0);
		const made = copies && newer === "ours" ? toOld(key.plan, record, found) : undefined;
		const copy = isProblem(made) ? undefined : made;
		if (found.data === undefined && copy === undefined) {
			this.outcome = isProblem(made) ? { is: "failed", failure: fail(key.profile, made) } : { is: "empty" };
			return answer(undefined);
		}
		// Without a marker there is no telling what the old data lacks, and after a clean release it lacks nothing.
		const { stamp = start - 1, digest } = found.marker ?? {};
		const kept = { ...found.marker, of: key.owner, turn, stamp, digest: newer === "ours" ? found.digest : digest };
		const marker = copy === undefined ? kept : { ...copy.marker, of: key.owner, turn, stamp: start };
		const [imported, isCopied] = [lastImportedMessage(record, found), openedAfter(record.uncopied, stamp)];
		const isOpened = (number: number) =>
			(newer === "ours" && number <= imported) || (copy !== undefined && isCopied(number));
		const messages = found.messages!.filter(({ number }) => !isOpened(number));
		this.outcome = { is: "claimed", newer, found, marker, messages };
		return key.rewrite(entry, { holder, isClaim: true, marker, content: copy?.content, isOpened, userIds });
	}

	private receive(result: Result<unknown>, failures: number): void {
		const { platform, threads } = this.key.runtime;
		this.isUnsure = !result.ok && result.error.kind === "unconfirmed";
		if (this.isUnsure) return this.poll();
		if (!result.ok) return this.onDone({ is: "failed", failure: result });
		if (this.outcome !== undefined || this.isStopped) return this.onDone(this.outcome ?? { is: "failed" });

		const { pollSeconds, signals } = this.key.plan.writer!;
		const nudge = this.key.parse(result)!.wantedBy === this.holder ? signals?.nudgeFor(result.value) : undefined;
		if (nudge !== undefined) publish(platform, threads, nudge.topic, nudge.message);
		const seconds = math.min(pollSeconds, FIRST_POLL_SECONDS * 2 ** this.polls);
		this.polls += 1;
		// What made our request fail may have kept the holder from saving, so that round counts for nothing.
		if (failures === 0) this.ignoredFor += seconds;
		this.timer = threads.delay(seconds, () => this.poll());
	}
}
