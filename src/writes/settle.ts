import { fail, Problem } from "../engine/problem";
import { KeyInfo } from "../shared/result";
import { isAnswered } from "../scheduler/call";
import { Lane } from "../scheduler/lane";
import { Draft, resultOf, Share } from "./draft";
import { Attempt } from "./protocol";

/** What `resolve` needs. It must not lead back to the call: the call's error is the weak key that it is kept under. */
export interface Doubt {
	readonly attempt: Attempt;
	readonly share: Share;
}

export const UNCONFIRMED: Problem = {
	kind: "unconfirmed",
	reason: "the reply to a write was lost, and nothing on the key shows whether it landed.",
};

const SAW_FAILED_WRITE: Problem = {
	kind: "unavailable",
	retryable: true,
	reason: "this call changed nothing, and what it saw depended on a write that could not be confirmed. Try again.",
};

/** From here until proof comes, the writes of the draft answer `unknown` rather than `notApplied`. */
export function raiseDoubt(draft: Draft): void {
	for (const member of draft.members) {
		if (member.writes) member.call.doubt ??= identity<Doubt>({ attempt: draft.attempt!, share: member.share });
	}
}

/** A doubt left by an earlier draft, which was redone without proof, is not this draft's to clear. */
export function clearDoubt(draft: Draft): void {
	for (const { call } of draft.members) {
		if ((call.doubt as Doubt | undefined)?.attempt === draft.attempt) call.doubt = undefined;
	}
}

/** Answers every call of a draft that has landed, or that had nothing to write. */
export function settleLanded(lane: Lane, draft: Draft, landed?: KeyInfo): void {
	if (draft.attempt !== undefined) draft.attempt.settled = { applied: true, info: landed };
	draft.discard();
	for (const member of draft.members) {
		// With no write to prove the read current, a call made after it was sent needs a read of its own.
		if (draft.written === undefined && member.call.madeAt > draft.readAt) return;
		if (!isAnswered(member.call)) lane.scheduler.answer(member.call, resultOf(member.share, landed));
	}
}

/** Fails the draft's writes. Calls behind the last of them are free to run again; those between cannot, in order. */
export function settleFailed(lane: Lane, draft: Draft, problem: Problem): void {
	draft.discard();
	let writesLeft = draft.members.filter((member) => member.writes).size();
	for (const member of draft.members) {
		if (writesLeft === 0) return;
		const { call } = member;
		if (member.writes) {
			writesLeft -= 1;
			lane.scheduler.refuse(call, problem);
		} else {
			const result = resultOf(member.share, undefined);
			// Only a write that lands would have proved the read current.
			const mayBeStale = draft.base.mayBeCached || call.madeAt > draft.readAt;
			const isUnproven = member.share.afterWrite ? result.ok || draft.base.mayBeCached : mayBeStale;
			lane.scheduler.answer(call, isUnproven ? fail(call.job.address, SAW_FAILED_WRITE) : result);
		}
	}
}
