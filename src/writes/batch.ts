import { Address } from "../engine/address";
import { fail, isProblem, Problem } from "../engine/problem";
import { Call, isAnswered, Method } from "../scheduler/call";
import { Lane } from "../scheduler/lane";
import { KeyInfo, Result, StoreError } from "../shared/result";
import { meter, VISITS_PER_FRAME } from "../validation/copy";
import { Captured } from "../validation/values";
import { Attempt } from "./attempt";
import { Doubt } from "./doubts";
import { Entry, Snapshot } from "./entry";
import { Context, KeyCall } from "./keyCall";
import { makeAttempt, Protocol } from "./protocol";
import { answer, Step, toResult } from "./step";

/** What a step costs even when its value is a single number. */
const VISITS_PER_STEP = 30;
/** Bounds a batch's memory, and the time for which another server's write can make it worthless. */
const MAX_FRAMES = 60;

const SAW_FAILED_WRITE = new Problem({
	kind: "unavailable",
	retryable: true,
	reason: "this call changed nothing, and what it saw depended on a write that could not be confirmed. Try again.",
});

/** A call that can be part of a batch. Only its batch sets `batch` and `doubt`. */
export abstract class StepCall extends KeyCall {
	public batch?: Batch;
	public doubt?: Doubt;

	/** Only writes with the same `protocol` fold together. A read has none, and folds into a write ahead of it. */
	public constructor(
		context: Context,
		address: Address,
		method: Method,
		public readonly step: Step,
		public readonly protocol?: Protocol,
	) {
		super(context, address, method);
	}

	public isInDoubt(): boolean {
		return this.doubt !== undefined;
	}

	public onFailure(failure: StoreError): void {
		this.context.doubts.keep(failure, this.doubt);
	}
}

export function asStepCall(call: Call | undefined): StepCall | undefined {
	return call instanceof StepCall ? call : undefined;
}

/** A step that throws fails its own call, and not the calls that were folded with it. */
function runStep(step: Step, entry: Entry): ReturnType<Step> {
	const [ran, made] = pcall(step, entry);
	return ran ? made : new Problem({ kind: "transformFailed", retryable: false, reason: tostring(made) });
}

interface Member {
	readonly call: StepCall;
	readonly writes: boolean;
	/** Whether this call, or one ahead of it, writes. */
	readonly afterWrite: boolean;
	readonly resultIfLanded: (landed?: KeyInfo) => Result<unknown>;
}

/** The calls that wait on one key, folded over one version of it. Long folds are done a frame's worth at a time. */
export class Batch {
	/** The last step's value, if any step writes. */
	public written?: Captured;
	/** Set once the batch is ready to send. From then on the batch never changes. */
	public attempt?: Attempt;
	private entry: Entry;
	private readonly calls: StepCall[];
	private readonly members: Member[] = [];
	private frames = 0;
	/** When the read that gave `base` was sent. */
	private readonly readAt: number;

	public constructor(
		private readonly context: Context,
		private readonly lane: Lane,
		public readonly protocol: Protocol,
		public readonly base: Snapshot,
	) {
		this.entry = base;
		this.readAt = lane.sentAt;
		// A read stays out of a batch that may be redone, where it could see the writes that were behind it.
		const readsJoin = protocol.mayRedo ? undefined : protocol;
		const belongs = (call: Call) => call instanceof StepCall && (call.protocol ?? readsJoin) === protocol;
		this.calls = lane.leading(belongs) as StepCall[];
		this.advance();
	}

	public isComplete(): boolean {
		return this.members.size() === this.calls.size() || this.frames >= MAX_FRAMES;
	}

	/** Whether it is complete, and has nothing to write. */
	public isIdle(): boolean {
		return this.written === undefined && this.isComplete();
	}

	/** Whether a send may have landed, or still may. */
	public isInDoubt(): boolean {
		return this.attempt !== undefined && this.attempt.state !== "clear";
	}

	/** A write that was answered `notApplied` must never be sent, so its deadline voids the batch. */
	public isVoid(): boolean {
		return this.members.some((member) => member.writes && isAnswered(member.call));
	}

	/** Whether calls have come that a new batch would take along. */
	public isOutgrown(): boolean {
		return this.frames === 1 && this.lane.leading(() => true).size() > this.calls.size();
	}

	public hasWriteBehind(call: StepCall): boolean {
		const place = this.members.findIndex((member) => member.call === call);
		return this.members.some((member, index) => member.writes && index > place);
	}

	public firstDeadline(): number {
		return this.calls.reduce((first, call) => math.min(first, call.deadline), math.huge);
	}

	public advance(): void {
		const stopAt = meter.visited + VISITS_PER_FRAME;
		this.frames += 1;
		while (this.members.size() < this.calls.size() && meter.visited < stopAt) {
			meter.visited += VISITS_PER_STEP;
			this.fold(this.calls[this.members.size()]);
		}
	}

	public prepare(): Attempt {
		const { context, lane } = this;
		if (this.attempt !== undefined) return this.attempt;
		const { value, bytes } = this.written!;
		const weight = bytes === undefined ? context.usage.weigh(lane, "writes", value) : { bytes };
		return (this.attempt = makeAttempt(context, lane.address, this.base, this.entry, weight));
	}

	/** From here until proof comes, the batch's writes answer `unknown` rather than `notApplied`. */
	public raiseDoubt(): void {
		for (const { call, writes, resultIfLanded } of this.members) {
			if (writes) call.doubt ??= { address: call.address, attempt: this.attempt!, resultIfLanded };
		}
	}

	/** A doubt left by an earlier batch, which was redone without proof, is not this one's to clear. */
	public clearDoubt(): void {
		this.attempt!.state = "clear";
		for (const { call } of this.members) if (call.doubt?.attempt === this.attempt) call.doubt = undefined;
	}

	/** Frees the calls for a new batch. */
	public discard(): void {
		for (const { call } of this.members) call.batch = undefined;
	}

	/** Times out the calls whose deadlines would come during another fold as long as this one, and void that too. */
	public expireHopelessCalls(): void {
		if (this.frames === 1) return;
		const now = this.lane.now();
		for (const call of this.calls) if (call.deadline < now + (now - this.readAt)) this.lane.expire(call);
	}

	/** Answers every call of a batch that has landed, or that had nothing to write. */
	public succeed(landed?: KeyInfo): void {
		if (this.attempt !== undefined) this.attempt.settled = { applied: true, info: landed };
		this.discard();
		for (const { call, resultIfLanded } of this.members) {
			// With no write to prove the read current, a call made after it was sent needs a read of its own.
			if (this.written === undefined && call.madeAt > this.readAt) return;
			if (!isAnswered(call)) this.lane.answer(call, resultIfLanded(landed));
		}
	}

	/** Fails the writes. Calls behind the last of them are free to run again; those between cannot, in order. */
	public fail(problem: Problem): void {
		const { lane, base } = this;
		this.discard();
		let writesLeft = this.members.filter((member) => member.writes).size();
		for (const { call, writes, afterWrite, resultIfLanded } of this.members) {
			if (writesLeft === 0) return;
			if (writes) {
				writesLeft -= 1;
				lane.refuse(call, problem);
				continue;
			}
			const result = resultIfLanded();
			// Only a write that lands would have proved the read current.
			const isUnproven = base.mayBeCached || (afterWrite ? result.ok : call.madeAt > this.readAt);
			lane.answer(call, isUnproven ? fail(call.address, SAW_FAILED_WRITE) : result);
		}
	}

	private fold(call: StepCall): void {
		const { address } = call;
		call.batch = this;
		const made = isAnswered(call) ? answer(undefined) : runStep(call.step, this.entry);
		const writes = !isProblem(made) && made.is === "write";
		if (writes) {
			this.written = made.content;
			const info = address.ordered ? undefined : ({ ...this.infoBefore(), ...made.tags } as KeyInfo);
			this.entry = { value: made.content.value, info };
		}
		const { info } = this.entry;
		const afterWrite = this.written !== undefined;
		const resultIfLanded = (landed?: KeyInfo) => {
			if (!afterWrite) return toResult(address, made, info);
			return toResult(
				address,
				made,
				landed && info && { ...landed, userIds: info.userIds, metadata: info.metadata },
			);
		};
		this.members.push({ call, writes, afterWrite, resultIfLanded });
	}

	/** A transform that is given a value can count on info, even when the value has yet to reach Roblox. */
	private infoBefore(): KeyInfo {
		if (this.entry.info !== undefined) return this.entry.info;
		const now = this.context.platform.unixTime() * 1000;
		return { version: "", createdTime: now, updatedTime: now, userIds: [], metadata: {} };
	}
}
