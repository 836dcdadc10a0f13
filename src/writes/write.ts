import { KeyInfo } from "../shared/result";
import { Call } from "../scheduler/call";
import { asProblem, Lane, Needs } from "../scheduler/lane";
import { sizeOf } from "../validation/values";
import { Draft, StepJob, stepJobOf } from "./draft";
import { Snapshot } from "./entry";
import { watchFirstWrite } from "./firstWrites";
import { Attempt, infoIfLatest, Protocol, STANDARD } from "./protocol";
import { readNeeds, readTypeOf, sendRead } from "./read";
import { clearDoubt, raiseDoubt, settleFailed, settleLanded, UNCONFIRMED } from "./settle";
import { sendUpdate } from "./update";

/** Past this many conflicts in one call, servers are fighting over the key: waiting folds more and costs nothing. */
const MAX_RUNS = 3;

/** What a look at the key has shown of a draft. Callers are answered after the engine call, never inside it. */
type Finding = { readonly is: "applied"; readonly info?: KeyInfo } | { readonly is: "unknown" };

function isOpen(draft: Draft | undefined): boolean {
	return draft?.attempt !== undefined && draft.attempt.state !== "clear";
}

/** Compares a sent draft with the key. With no finding, the draft is either still good or has been discarded. */
function examine(lane: Lane, draft: Draft, attempt: Attempt, current: Snapshot): Finding | undefined {
	const { protocol, base } = draft;
	const open = attempt.state !== "clear";
	const verdict = protocol.judge?.(attempt.payload, base, current) ?? "dead";
	// With no error behind it, this is a plain conflict, unless the engine has repeated the request by itself.
	if (verdict === "applied" && (protocol === STANDARD || open || !current.mayBeCached)) {
		lane.scheduler.monitor.reconciled(lane.address, true);
		return { is: "applied", info: infoIfLatest(attempt.payload, current) };
	}
	if (open && verdict === "unknown") return { is: "unknown" };
	if (open && verdict === "pending") {
		attempt.state = "pending";
		return undefined;
	}
	if (!open || verdict !== "redo") clearDoubt(draft);
	if (verdict === "pending") return undefined;
	if (open && verdict === "dead") lane.scheduler.monitor.reconciled(lane.address, false);
	attempt.settled = { applied: false };
	draft.discard();
	return undefined;
}

function settle(lane: Lane, draft: Draft, finding: Finding): void {
	if (finding.is === "applied") settleLanded(lane, draft, finding.info);
	else settleFailed(lane, draft, UNCONFIRMED);
}

/** The uncached read that follows an error which left the outcome open. */
function reconcile(lane: Lane, call: Call, draft: Draft): void {
	if (lane.ready(call, readTypeOf(lane), readNeeds(lane)) === undefined) return;
	const reply = sendRead(lane, call);
	if (reply.ok) {
		const finding = examine(lane, draft, draft.attempt!, reply.value);
		if (finding !== undefined) settle(lane, draft, finding);
	} else if (!reply.error.retryable) {
		settleFailed(lane, draft, asProblem(reply.error));
	}
}

export function writeNeeds(lane: Lane, bytes?: number): Needs {
	const history = lane.history();
	const fitsAt = bytes === undefined ? -math.huge : history.writes.fitsAt(lane.now(), bytes);
	return fitsAt > history.writesHeldUntil
		? readNeeds(lane, fitsAt, "the key's write throughput of 4 MB a minute")
		: readNeeds(lane, history.writesHeldUntil, "an unconfirmed removal of the key to settle");
}

/** The draft to send on `current`: the one in front if it still holds, or else a new one. */
function draftFor(lane: Lane, protocol: Protocol, current: Snapshot): Draft | undefined {
	const job = stepJobOf(lane.front());
	const draft = job?.draft;
	if (draft !== undefined) {
		// While a send may still land, only the same bytes may follow it: the transforms might now decide otherwise.
		if (isOpen(draft)) return draft;
		if (!draft.isVoid() && !draft.isOutgrown() && protocol.isSameVersion(draft.base, current)) return draft;
		draft.discard();
	}
	return job?.protocol === protocol ? new Draft(lane, protocol, current) : undefined;
}

/** A draft with nothing to write has no condition to catch a stale value, so it is compared with an uncached read. */
function recheck(lane: Lane, call: Call, protocol: Protocol): void {
	if (lane.ready(call, readTypeOf(lane), readNeeds(lane)) === undefined) return;
	const reply = sendRead(lane, call);
	if (!reply.ok) return lane.refuseIfFinal(call, reply.error);
	stepJobOf(call)!.draft?.discard();
	const draft = draftFor(lane, protocol, reply.value);
	if (draft !== undefined) settleIfIdle(lane, draft);
}

function isIdle(draft: Draft | undefined): boolean {
	return draft !== undefined && draft.isComplete() && draft.written === undefined;
}

function settleIfIdle(lane: Lane, draft: Draft): void {
	if (isIdle(draft) && !draft.base.mayBeCached) settleLanded(lane, draft);
}

function prepare(lane: Lane, draft: Draft): Attempt {
	const { value, bytes } = draft.written!;
	const payload = draft.protocol.prepare(lane, draft.base, draft.entry);
	return { payload, bytes: bytes ?? sizeOf(lane.scheduler.platform, value), state: "clear" };
}

function send(lane: Lane, call: Call, protocol: Protocol): void {
	let draft = stepJobOf(call)!.draft;
	let finding: Finding | undefined;
	let contended = false;
	let decided = false;

	const { reply, wrote } = sendUpdate(lane, call, (current, run) => {
		decided = false;
		if (draft?.attempt !== undefined && draft.attempt.settled === undefined) {
			finding = examine(lane, draft, draft.attempt, current);
			if (finding !== undefined) return undefined;
		}
		contended = run > MAX_RUNS;
		if (contended) return undefined;
		draft = draftFor(lane, protocol, current);
		if (draft === undefined || !draft.isComplete()) return undefined;
		decided = true;
		if (draft.written === undefined) return undefined;

		const attempt = (draft.attempt ??= prepare(lane, draft));
		if (lane.history().writes.fitsAt(lane.now(), attempt.bytes) > lane.now()) return undefined;
		if (!lane.scheduler.dispatcher.mayWrite(protocol.requestType, run > 1)) return undefined;
		raiseDoubt(draft);
		return attempt;
	});

	if (finding !== undefined) return settle(lane, draft!, finding);
	if (decided && draft!.written === undefined) return settleIfIdle(lane, draft!);
	if (!wrote) {
		if (!reply.ok) lane.refuseIfFinal(call, reply.error);
		// An engine that answers without running the transform must not be asked again at once.
		else if (contended || draft === undefined) lane.backOff();
		return;
	}

	const sent = draft!;
	const attempt = sent.attempt!;
	if (reply.ok && reply.value.value !== undefined) {
		const history = lane.history();
		history.valueBytes = attempt.bytes;
		history.measuredVersion = reply.value.info?.version;
		return settleLanded(lane, sent, reply.value.info);
	}
	// A success that returns nothing is how the engine reports a write that it dropped, so it proves nothing.
	if (reply.ok || reply.error.mayHaveApplied) {
		attempt.state = "unchecked";
		if (sent.base.value === undefined) watchFirstWrite(lane, attempt);
		if (reply.ok) lane.backOff();
		if (protocol.judge === undefined) settleFailed(lane, sent, { ...UNCONFIRMED, cause: lane.trouble?.cause });
		return;
	}
	if (attempt.state === "clear") clearDoubt(sent);
	if (!reply.error.retryable) settleFailed(lane, sent, asProblem(reply.error));
}

/**
 * Whether a read went out in a draft that is still in doubt, ahead of one of its writes. A read of its own could show
 * that later write, so the draft has to answer it, even once the writes in front have timed out.
 */
export function isTiedToDraft(call: Call): boolean {
	const draft = stepJobOf(call)?.draft;
	if (!isOpen(draft)) return false;
	const place = draft!.members.findIndex((member) => member.call === call);
	return draft!.members.some((member, index) => member.writes && index > place);
}

/** Takes the writes at the front of a lane one step towards their answers. */
export function serveWrites(lane: Lane, call: Call): void {
	const { draft, protocol = draft!.protocol } = call.job as StepJob;
	// One that was sent is kept until the next look at the key, in case it was the engine's own repeat that was refused.
	if (draft !== undefined && draft.attempt === undefined && draft.isVoid()) {
		draft.discard();
		draft.shedDoomed();
	} else if (draft !== undefined && !draft.isComplete()) {
		lane.breathe();
		draft.advance();
		settleIfIdle(lane, draft);
	} else if (isIdle(draft)) {
		recheck(lane, call, protocol);
	} else if (draft?.attempt?.state === "unchecked") {
		reconcile(lane, call, draft);
	} else if (lane.ready(call, protocol.requestType, writeNeeds(lane, draft?.attempt?.bytes)) !== undefined) {
		send(lane, call, protocol);
	}
}
