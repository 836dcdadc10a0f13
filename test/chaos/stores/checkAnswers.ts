import { endOf, lastWord, nameOf } from "../calls";
import { Findings } from "../findings";
import { State } from "../log";
import { CACHE_SECONDS } from "./checkWrites";
import { excuseHiddenRepeat, excuseMiscount, TRAIL_KEY } from "./exceptions";
import { KeyCall } from "./keys";
import { Landing, Landings } from "./landings";

/** Whether the calls that a commit folded, as far as `call`, would have made `value`. */
function isStepOf(landings: Landings, { state, certain, possible }: Landing, call: KeyCall, value: unknown): boolean {
	if (value === undefined || state.commit.server !== call.host.server.id) return false;
	const reading = landings.read(state.commit.server, state.before.value, value);
	if (reading === undefined) return false;
	const { calls, replaces } = reading;
	const since = replaces ? calls[0].id : 0;
	return (
		calls.every((step) => step.id <= call.id && (certain.includes(step) || possible.includes(step))) &&
		certain.every((step) => step.id < since || step.id > call.id || calls.includes(step))
	);
}

/** The first and last states that a call may see: after its server's earlier writes, and before its later ones. */
function boundsOf(landings: Landings, call: KeyCall): [number, number] {
	let [first, last] = [0, math.huge];
	for (const other of landings.key.calls) {
		const landed = landings.of(other);
		if (other.host !== call.host || landed.isEmpty()) continue;
		const { state } = landed[0];
		// A `keep` that is made again answers the value that is kept then, which a later one in its batch may have set.
		if (other.id > call.id && !(other.effect === "keep" && call.effect === "keep"))
			last = math.min(last, state.index - 1);
		if (other.id < call.id && other.result?.ok && state.from <= endOf(other)) first = math.max(first, state.index);
	}
	return [first, last];
}

function holds({ key }: Landings, value: unknown): (state: State) => boolean {
	const fingerprint = key.codec.fingerprint(value);
	return (state) => key.codec.fingerprint(state.value) === fingerprint;
}

function couldSee(landings: Landings, call: KeyCall, value: unknown, first: number, last: number): boolean {
	const current = landings.log.during(call.madeAt - (call.mayBeCached ? CACHE_SECONDS + 2 : 0), endOf(call));
	if (current.filter(({ index }) => index >= first && index <= last).some(holds(landings, value))) return true;
	const isInReach = ({ state }: Landing) =>
		state.index >= first && state.index <= last + 1 && state.from >= call.madeAt && state.from <= endOf(call);
	return landings.all.some((landing) => isInReach(landing) && isStepOf(landings, landing, call, value));
}

function checkRead(landings: Landings, findings: Findings, call: KeyCall, value: unknown): void {
	const [first, last] = boundsOf(landings, call);
	if (couldSee(landings, call, value, first, last)) return;
	if (!couldSee(landings, call, value, first, math.huge)) {
		return findings.report(
			"inOrder",
			`${nameOf(call)} answered a value that the key did not hold at its turn`,
			excuseHiddenRepeat(landings, call),
		);
	}
	// When a commit is made over again, the reads folded into it come after the writes that they were ahead of.
	const overtaking = landings.all.find(({ state }) => state.index === last + 1)!;
	findings.report("inOrder", `${nameOf(call)} saw a later write`, excuseMiscount(landings, call, [overtaking]));
}

function checkRemoved(landings: Landings, findings: Findings, call: KeyCall, value: unknown): void {
	const current = landings.log.during(call.madeAt, endOf(call));
	if (!current.some((state) => state.value === undefined)) {
		return findings.report("atMostOnce", `${nameOf(call)} answered ok, and the key was never gone`);
	}
	const state = landings.of(call)[0]?.state;
	if (!current.some(holds(landings, value))) {
		findings.report("sameValue", `${nameOf(call)} answered a value that the key did not hold`);
	} else if (value === undefined && state !== undefined && current[0].value !== undefined && !state.commit.late) {
		if (current.some(({ index, value: held }) => held === undefined && index < state.index)) return;
		const exception = state.commit.repeated ? "engineRepeat" : undefined;
		findings.report("sameValue", `${nameOf(call)} removed a value, and answered none`, exception);
	}
}

function checkWritten(landings: Landings, findings: Findings, call: KeyCall, value: unknown): void {
	const landed = landings.of(call);
	const explains = (landing: Landing) => isStepOf(landings, landing, call, value);
	if (landed.isEmpty() || landed.some(explains)) return;
	// Only the answer gives away a second landing that a later call of the same commit wrote over.
	if (landings.all.some((landing) => landing.possible.includes(call) && explains(landing))) {
		return findings.report("atMostOnce", `${nameOf(call)} was applied again`, excuseMiscount(landings, call));
	}
	findings.report(
		"sameValue",
		`${nameOf(call)} answered another value than the one that it stored`,
		excuseHiddenRepeat(landings, call),
	);
}

/** Promises 2 and 3: the value in an `ok` answer is the one that the log shows at that call's turn. */
export function checkAnswer(landings: Landings, findings: Findings, call: KeyCall): void {
	const { result } = lastWord(call);
	if (!result?.ok || call.effect === "spoil") return;
	const { value, info } = result;
	const { codec } = landings.key;
	if (info?.metadata[TRAIL_KEY] !== undefined) findings.report("yourData", `${nameOf(call)} showed the trail`);
	if (codec.fingerprint(value) === undefined) {
		findings.report("sameValue", `${nameOf(call)} answered what no caller gave`);
	} else if (call.effect === "remove") {
		checkRemoved(landings, findings, call, value);
	} else if (call.effect === "read" || call.effect === "keep") {
		checkRead(landings, findings, call, value);
		if (call.better === undefined || call.better(value as number, codec.fresh(call.id) as number) === value) return;
		findings.report("sameValue", `${nameOf(call)} kept a worse value than its own`);
	} else {
		checkWritten(landings, findings, call, value);
	}
}
