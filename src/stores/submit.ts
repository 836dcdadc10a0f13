import { Address } from "../engine/address";
import { asProblem } from "../engine/parseError";
import { Timer } from "../engine/threads";
import { isAnswered, METHODS, RANKS } from "../scheduler/call";
import { Lane, LaneCall } from "../scheduler/lane";
import { Result } from "../shared/result";
import { GetCall } from "../writes/getCall";
import { STANDARD } from "../writes/protocol";
import { answer, Step } from "../writes/step";
import { WriteCall } from "../writes/writeCall";
import { Runtime } from "./runtime";

/** A low call gives way for this long only: a game that always has other calls waiting would never save its players. */
const LOW_RANK_SECONDS = 5;

export interface Terms {
	readonly rank: number;
	/** Default none, so that a write is never left in doubt. */
	readonly timeout?: number;
	readonly maxBackoff?: number;
}

/** One of the module's own calls. It does not yield, and its answer may come before `submit` returns. */
export class Submission<T> {
	private lane?: Lane;
	private failuresBefore = 0;
	private promotion?: Timer;

	public constructor(
		private readonly runtime: Runtime,
		private readonly call: LaneCall,
	) {}

	public submit({ rank, timeout = math.huge, maxBackoff }: Terms, onAnswer: (result: Result<T>) => void): void {
		const { call } = this;
		const { scheduler, threads } = this.runtime;
		call.isInternal = true;
		call.rank = rank;
		call.maxBackoff = maxBackoff;
		call.onAnswer = (result) => {
			threads.cancel(this.promotion);
			onAnswer(result as Result<T>);
		};
		this.lane = scheduler.submit(call, { timeout });
		this.failuresBefore = this.lane.failures;
		this.setRank(rank);
	}

	public setRank(rank: number): void {
		const { runtime, call } = this;
		if (rank !== RANKS.low) runtime.threads.cancel(this.promotion);
		this.lane?.rerank(call, rank);
		if (rank !== RANKS.low || isAnswered(call)) return;
		this.promotion ??= runtime.threads.delay(LOW_RANK_SECONDS, () => {
			if (!runtime.isClosing()) this.lane!.rerank(call, RANKS.normal);
		});
	}

	/** How many requests on its key have failed since it was submitted, and the latest error. */
	public failures(): number {
		return (this.lane?.failures ?? 0) - this.failuresBefore;
	}

	public cause(): string | undefined {
		return this.lane?.trouble?.cause;
	}

	public isInDoubt(): boolean {
		return this.call.isInDoubt();
	}

	public isInFlight(): boolean {
		return this.lane?.isWaitingForReply() === true;
	}

	/** Ends the call with no answer. A write that is in doubt may still land. */
	public withdraw(): void {
		this.call.onAnswer = undefined;
		this.runtime.threads.cancel(this.promotion);
		this.lane?.answer(this.call, { ok: true, value: undefined });
	}
}

/** A write that steps aside, where an ordinary one would try again, once Roblox says that its key is overloaded. */
class PoliteCall extends WriteCall {
	public serve(lane: Lane): void {
		if (lane.trouble?.throttle === "key") lane.refuse(this, asProblem(lane.trouble));
		else super.serve(lane);
	}
}

/** The result's value is what the step wrote or answered, with no copy made. */
export function stepOn<T>(runtime: Runtime, address: Address, step: Step, isPolite = false): Submission<T> {
	return new Submission(
		runtime,
		new (isPolite ? PoliteCall : WriteCall)(runtime, address, METHODS.update, step, STANDARD),
	);
}

const READ: Step = ({ value }) => answer(value);

/** The result's value is the stored one, with no copy made. */
export function readOf(runtime: Runtime, address: Address): Submission<unknown> {
	return new Submission(runtime, new GetCall(runtime, address, READ));
}
