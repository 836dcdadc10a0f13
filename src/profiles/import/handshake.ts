import { fail, isProblem, Problem, withOutcome } from "../../engine/problem";
import { RANKS } from "../../scheduler/call";
import { ProfileRecord } from "../../shared/profileFormat";
import { Failure } from "../../shared/result";
import { stepOn, Submission } from "../../stores/submit";
import { Step, write } from "../../writes/step";
import { outOfStep } from "../record/outOfStep";
import { Prepared, Purpose, Sequel } from "../session/purpose";
import { Claim, Claimant, ClaimOutcome } from "./claim";
import { OldKey } from "./oldKey";
import { takeUp } from "./takeUp";

const TAKEN_MEANWHILE = new Problem({
	kind: "locked",
	retryable: true,
	reason: "another server took the profile while this one was waiting for its old key. Try again shortly.",
});

/**
 * What follows the taking of a profile's lock, when its old key is kept in step: claim that key too, and then, only if
 * the profile has to change for it, write the profile again.
 */
export class Handshake implements Sequel {
	/** What the session starts with, once this has succeeded. */
	public outcome?: ClaimOutcome;
	private claim?: Claim;
	private isStopped = false;
	private revising?: Submission<ProfileRecord>;

	public constructor(
		private readonly key: OldKey,
		private readonly purpose: Purpose,
		private claimant: Claimant,
		private readonly onDone: (record: ProfileRecord, failure?: Failure) => void,
	) {}

	public start(): void {
		const claim = new Claim(this.key, this.claimant, (outcome) => {
			this.claim = undefined;
			this.proceed(claim, outcome);
		});
		this.claim = claim;
		claim.poll();
	}

	public stop(): void {
		this.isStopped = true;
		this.claim?.stop();
	}

	public isInDoubt(): boolean {
		return this.revising !== undefined;
	}

	public needsLonger(): boolean {
		return this.claim?.isWaiting() === true && this.key.plan.writer!.asking !== undefined;
	}

	public obstacle(): Failure | undefined {
		return this.claim?.isWaiting() ? fail(this.key.profile, this.key.stillHeld()) : undefined;
	}

	public cause(): string | undefined {
		return (this.claim?.request ?? this.revising)?.cause();
	}

	private proceed(claim: Claim, outcome: ClaimOutcome): void {
		const { key, purpose } = this;
		const giveUp = (failure = fail(key.profile, key.stillHeld())) => {
			const mayHaveLock =
				outcome.is === "failed" ? outcome.failure?.error.outcome === "unknown" : outcome.is === "claimed";
			if (mayHaveLock) claim.unlock();
			this.onDone(this.claimant.record, failure);
		};
		if (outcome.is === "failed") return giveUp(outcome.failure && withOutcome(outcome.failure, "notApplied"));
		if (this.isStopped) return giveUp();
		if (outcome.is === "outranked") {
			// Either a later load has the profile, or the profile's key was put back. Its lock says which.
			const outrank = (record: ProfileRecord) => ({
				record: { ...record, origin: { ...record.origin!, turn: outcome.turn + 1 } },
			});
			return this.revise(outrank, giveUp, () => (this.isStopped ? giveUp() : this.start()));
		}
		const succeed = () => {
			this.outcome = outcome;
			this.onDone(this.claimant.record);
		};
		const { inStep = false, key: name } = this.claimant.record.origin!;
		const isAsItWas = outcome.is === "claimed" ? outcome.newer === "ours" && inStep && name === key.name : !inStep;
		if (isAsItWas && !purpose.isSupport) return succeed();
		const change = (stored: ProfileRecord) => {
			const record = this.follow(stored, outcome);
			return isProblem(record) ? record : purpose.prepare(record, stored.lock!.session)!;
		};
		this.revise(change, giveUp, succeed);
	}

	private follow(stored: ProfileRecord, outcome: ClaimOutcome): ProfileRecord | Problem {
		if (outcome.is !== "claimed") return outcome.is === "apart" ? outOfStep(stored) : stored;
		const { newer, found, marker } = outcome;
		const taken = newer === "theirs" ? takeUp(this.key.plan, stored, found) : stored;
		// A restore is the way to repair old data that cannot be taken up.
		const record = isProblem(taken) && this.purpose.isSupport ? stored : taken;
		if (isProblem(record)) return record;
		// A later write-back has another stamp, and then the marker's digest is the one to go by.
		const stamp = marker.digest === found.digest || newer === "theirs" ? marker.stamp : undefined;
		return {
			...record,
			origin: { key: this.key.name, inStep: true, turn: marker.turn, digest: found.digest, stamp },
		};
	}

	/** It has no deadline, as the session has to start from what the key holds. */
	private revise(
		change: (record: ProfileRecord) => Prepared | Problem,
		onFailed: (failure: Failure) => void,
		onRevised: () => void,
	): void {
		const { runtime, profile } = this.key;
		const step: Step = ({ value }) => {
			const stored = this.purpose.read(value);
			if (isProblem(stored)) return stored;
			const made = stored.lock?.session === this.claimant.record.lock!.session ? change(stored) : TAKEN_MEANWHILE;
			return isProblem(made) ? made : write({ value: made.record });
		};
		this.revising = stepOn(runtime, profile, step);
		this.revising.submit({ rank: RANKS.normal }, (result) => {
			this.revising = undefined;
			if (result.ok) {
				this.claimant = { ...this.claimant, record: result.value };
				onRevised();
			} else if (result.error.kind === "unconfirmed") this.revise(change, onFailed, onRevised);
			else onFailed(this.purpose.isSupport ? result : withOutcome(result, "notApplied"));
		});
	}
}
