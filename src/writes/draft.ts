import { Address } from "../engine/address";
import { fail, isProblem, Problem } from "../engine/problem";
import { KeyInfo, Result } from "../shared/result";
import { Call, isAnswered, Job } from "../scheduler/call";
import { Lane } from "../scheduler/lane";
import { copyValue, meter, VISITS_PER_FRAME } from "../validation/copy";
import { Tags } from "../validation/tags";
import { Captured } from "../validation/values";
import { Entry, Snapshot } from "./entry";
import type { Attempt, Protocol } from "./protocol";

/** What a step made of the entry: something to write, or just something to tell its caller. */
export type StepResult =
	| { readonly write: Captured; readonly tags?: Tags }
	| { readonly write?: undefined; readonly answer: unknown; readonly cancelled?: true };

/** One call's part in a folded write. It may run many times, and never changes the entry that it is given. */
export type Step = (entry: Entry) => StepResult | Problem;

export interface StepJob extends Job {
	readonly step: Step;
	/** Only writes with the same protocol fold together. A read has none, and folds into any write ahead of it. */
	readonly protocol?: Protocol;
	/** The draft that this call is part of. */
	draft?: Draft;
}

/** What a call is told if its draft lands. */
export interface Share {
	readonly address: Address;
	readonly made: StepResult | Problem;
	/** The key's info as this call left it. */
	readonly info?: KeyInfo;
	/** Whether this call, or one ahead of it in the draft, writes. */
	readonly afterWrite: boolean;
}

export interface Member {
	readonly call: Call<StepJob>;
	readonly share: Share;
	readonly writes: boolean;
}

/** What a step costs even when its value is a single number. */
const VISITS_PER_STEP = 30;
/** Bounds a draft's memory, and the time for which another server's write can make it worthless. */
const MAX_FRAMES = 60;

export function stepJobOf(call: Call | undefined): StepJob | undefined {
	return call !== undefined && "step" in call.job ? (call.job as StepJob) : undefined;
}

/** The calls that wait on one key, folded over one version of it. Long folds are done a frame's worth at a time. */
export class Draft {
	public readonly members: Member[] = [];
	public entry: Entry;
	/** The last step's value, if any step writes. */
	public written?: Captured;
	/** Set once the draft has been sent. From then on it never changes. */
	public attempt?: Attempt;
	private readonly calls: Call<StepJob>[];
	private frames = 0;
	/** When the read that gave `base` was sent. */
	public readonly readAt: number;

	public constructor(
		private readonly lane: Lane,
		public readonly protocol: Protocol,
		public readonly base: Snapshot,
	) {
		this.entry = base;
		this.readAt = lane.sentAt;
		this.calls = lane.leading((call) => {
			const job = stepJobOf(call);
			return job !== undefined && (job.protocol ?? protocol) === protocol;
		}) as Call<StepJob>[];
		this.advance();
	}

	public isComplete(): boolean {
		return this.members.size() === this.calls.size() || this.frames >= MAX_FRAMES;
	}

	/** A write that was answered `notApplied` must never be sent, so its deadline voids the draft. */
	public isVoid(): boolean {
		return this.members.some((member) => member.writes && isAnswered(member.call));
	}

	/** Whether calls have come that a new draft would take along. */
	public isOutgrown(): boolean {
		return this.frames === 1 && this.lane.leading(() => true).size() > this.calls.size();
	}

	public advance(): void {
		const stopAt = meter.visited + VISITS_PER_FRAME;
		this.frames += 1;
		while (this.members.size() < this.calls.size() && meter.visited < stopAt) {
			meter.visited += VISITS_PER_STEP;
			this.fold(this.calls[this.members.size()]);
		}
	}

	/** Frees the calls for a new draft. */
	public discard(): void {
		for (const { call } of this.members) call.job.draft = undefined;
	}

	/** Ends the calls that are too near their deadline to last through another fold as long as this one. */
	public shedDoomed(): void {
		if (this.frames === 1) return;
		const now = this.lane.now();
		for (const call of this.calls) {
			if (call.deadline < now + (now - this.readAt)) this.lane.scheduler.expire(call);
		}
	}

	private fold(call: Call<StepJob>): void {
		call.job.draft = this;
		const made = isAnswered(call) ? { answer: undefined } : call.job.step(this.entry);
		const writes = !isProblem(made) && made.write !== undefined;
		if (writes) {
			this.written = made.write;
			const info = this.lane.address.ordered ? undefined : ({ ...this.infoBefore(), ...made.tags } as KeyInfo);
			this.entry = { value: made.write!.value, info };
		}
		const share = {
			address: call.job.address,
			made,
			info: this.entry.info,
			afterWrite: this.written !== undefined,
		};
		this.members.push({ call, share, writes });
	}

	/** A transform that is given a value can count on info, even when the value has yet to reach Roblox. */
	private infoBefore(): KeyInfo {
		if (this.entry.info !== undefined) return this.entry.info;
		const now = this.lane.scheduler.platform.unixTime() * 1000;
		return { version: "", createdTime: now, updatedTime: now, userIds: [], metadata: {} };
	}
}

/** A call's result once its draft has landed, as the version `landed` if that is known. */
export function resultOf({ address, made, info, afterWrite }: Share, landed: KeyInfo | undefined): Result<unknown> {
	if (isProblem(made)) return fail(address, made);
	const final = afterWrite ? landed && info && { ...landed, userIds: info.userIds, metadata: info.metadata } : info;
	if (made.write !== undefined) return { ok: true, value: made.write.value, info: copyValue(final) };
	return { ok: true, value: made.answer, info: copyValue(final), cancelled: made.cancelled };
}
