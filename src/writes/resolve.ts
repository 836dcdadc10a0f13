import { fail, Problem } from "../engine/problem";
import { Result, StoreError } from "../shared/result";
import { Call, CallOptions, isAnswered, METHODS } from "../scheduler/call";
import { Lane } from "../scheduler/lane";
import { Scheduler } from "../scheduler/scheduler";
import { resultOf } from "./draft";
import { watchFirstWrite } from "./firstWrites";
import { Attempt, infoIfLatest, judgeByTrail, STANDARD } from "./protocol";
import { Doubt, UNCONFIRMED } from "./settle";
import { sendUpdate } from "./update";
import { writeNeeds } from "./write";

const NEVER_LANDED: Problem = {
	kind: "unavailable",
	retryable: true,
	reason: "the write did not land, and now never can. It is safe to make it again.",
};

/** One `UpdateAsync` that looks for the attempt, and puts an end to it if it could still land. Returns whether to go on. */
function fence(lane: Lane, call: Call, attempt: Attempt): boolean {
	let undecidable = false;
	let finishing = false;
	const { reply, wrote } = sendUpdate(lane, call, (current, run) => {
		const found = judgeByTrail(attempt.payload, current);
		// Roblox refused it outright. The rest of its draft has been told so, or has gone out again, so it is not resent.
		const verdict = found !== "applied" && attempt.state === "clear" ? "dead" : found;
		undecidable = verdict === "unknown" || (verdict !== "applied" && attempt.firstWrite?.removed === true);
		if (undecidable) return undefined;
		if (verdict !== "pending") {
			attempt.settled = { applied: verdict === "applied", info: infoIfLatest(attempt.payload, current) };
			return undefined;
		}
		if (isAnswered(call) || !lane.scheduler.dispatcher.mayWrite(STANDARD.requestType, run > 1)) return undefined;
		// Any write is a fence, even of the same value. A missing key has none, so there the attempt itself is sent.
		finishing = current.value === undefined;
		if (finishing) return attempt;
		return { payload: STANDARD.prepare(lane, current, current), bytes: lane.history().valueBytes };
	});
	if (!reply.ok) {
		if (wrote && finishing) watchFirstWrite(lane, attempt);
		lane.refuseIfFinal(call, reply.error);
	} else if (wrote && reply.value.value !== undefined) {
		attempt.settled = { applied: finishing, info: reply.value.info };
	} else if (attempt.settled === undefined) {
		lane.backOff();
	}
	return !undecidable;
}

/** Gives the result that a write would have had, had its reply not been lost. */
export function resolve<T>(scheduler: Scheduler, failure: StoreError, options?: CallOptions): Result<T> {
	const doubt = scheduler.doubts.get(failure) as Partial<Doubt> | undefined;
	if (failure.outcome !== "unknown" || doubt?.attempt?.payload.mark === undefined)
		return { ok: false, error: failure };
	const { attempt, share } = doubt as Doubt;
	const { address } = share;

	const serve = (lane: Lane, call: Call): void => {
		if (attempt.settled === undefined) {
			if (lane.ready(call, STANDARD.requestType, writeNeeds(lane, lane.history().valueBytes)) === undefined)
				return;
			if (!fence(lane, call, attempt)) scheduler.refuse(call, UNCONFIRMED);
			return;
		}
		const { applied, info } = attempt.settled;
		scheduler.answer(call, applied ? resultOf(share, info) : fail(address, NEVER_LANDED));
	};
	return scheduler.run({ address, method: METHODS.update, serve, doubt }, options);
}
