import { fail, Problem } from "../engine/problem";
import { isAnswered, METHODS } from "../scheduler/call";
import { Lane } from "../scheduler/lane";
import { StoreError } from "../shared/result";
import { Attempt, mayStillLand } from "./attempt";
import { Doubt, UNCONFIRMED } from "./doubts";
import { Snapshot } from "./entry";
import { Context, isLanded, KeyCall } from "./keyCall";
import { infoIfLatest, judgeByTrail, makeAttempt, STANDARD } from "./protocol";

const NEVER_LANDED = new Problem({
	kind: "unavailable",
	retryable: true,
	reason: "the write did not land, and now never can. It is safe to make it again.",
});

/** `lookAgain` is for a value that may be from the engine's cache. */
function judge(attempt: Attempt, current: Snapshot): "applied" | "dead" | "pending" | "unknown" | "lookAgain" {
	const verdict = judgeByTrail(attempt, current);
	if (verdict === "applied") return verdict;
	if (attempt.firstWrite?.removed) return "unknown";
	if (mayStillLand(attempt)) return verdict;
	// Roblox refused it. The rest of its batch has been told so, or has gone out again, so it is not resent.
	return attempt.state === "refused" && current.mayBeCached ? "lookAgain" : "dead";
}

/** Gives the result that a write would have had, had its reply not been lost. */
export class ResolveCall extends KeyCall {
	public constructor(
		context: Context,
		private readonly doubt: Doubt,
	) {
		super(context, doubt.address, METHODS.update);
	}

	/** The write in question is as unknown as it was, so no failure of this call may say `notApplied`. */
	public isInDoubt(): boolean {
		return true;
	}

	public onFailure(failure: StoreError): void {
		this.context.doubts.keep(failure, this.doubt);
	}

	public serve(lane: Lane): void {
		const { attempt, resultIfLanded } = this.doubt;
		const { settled } = attempt;
		if (settled !== undefined) {
			lane.answer(this, settled.applied ? resultIfLanded(settled.info) : fail(this.address, NEVER_LANDED));
		} else if (this.readyToUpdate(lane, STANDARD.requestType, this.context.usage.of(lane).valueBytes)) {
			this.fence(lane, attempt);
		}
	}

	/** One `UpdateAsync` that looks for the attempt, and puts an end to it if it could still land. */
	private fence(lane: Lane, attempt: Attempt): void {
		const { context } = this;
		let verdict: ReturnType<typeof judge> | undefined;
		const decide = (current: Snapshot, run: number): Attempt | undefined => {
			verdict = judge(attempt, current);
			if (verdict === "applied" || verdict === "dead") {
				attempt.settled = { applied: verdict === "applied", info: infoIfLatest(attempt, current) };
			}
			if (verdict !== "pending" || isAnswered(this)) return undefined;
			if (!context.scheduler.dispatcher.mayWrite(STANDARD.requestType, run > 1)) return undefined;
			// Any write is a fence, even of the same value. A missing key has none, so there the attempt itself is sent.
			if (current.value === undefined) return attempt;
			const weight = context.usage.weigh(lane, "writes", current.value);
			return makeAttempt(context, this.address, current, current, weight);
		};
		this.update(lane, decide, (reply, sent) => {
			if (verdict === "unknown") lane.refuse(this, UNCONFIRMED);
			else if (!reply.ok) lane.refuseIfFinal(this, reply.error);
			else if (sent !== undefined && isLanded(reply))
				attempt.settled = { applied: sent === attempt, info: reply.value.info };
			else if (attempt.settled === undefined) lane.backOff();
		});
	}
}
