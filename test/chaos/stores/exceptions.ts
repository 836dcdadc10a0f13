import { endOf, lastWord } from "../calls";
import { Exception } from "../findings";
import { Committed } from "../log";
import { KeyCall } from "./keys";
import { Landings } from "./landings";

// The checker keeps its own copies of the module's figures, so that a change to those cannot move the goalposts.
export const TRAIL_KEY = "_sd";
const TOKEN_LENGTH = 6;
const LATE_SECONDS = 20;

export function trailOf({ commit }: Committed): string {
	return (commit.metadata?.[TRAIL_KEY] as string | undefined) ?? "";
}

function isFirstWrite({ value, before }: Committed): boolean {
	return value !== undefined && before.value === undefined;
}

function isVeryLate({ commit }: Committed): boolean {
	return commit.time - commit.sentAt > LATE_SECONDS;
}

function isRemovalByOther({ value, commit }: Committed, call: KeyCall): boolean {
	return value === undefined && commit.server !== call.host.server.id;
}

/** Why `state` could land after a later call of the same server had taken effect at `overtakenAt`. */
export function excuseDisorder(
	{ log }: Landings,
	call: KeyCall,
	state: Committed,
	overtakenAt: number,
): Exception | undefined {
	if (state.value === undefined) return isVeryLate(state) ? "lateRemoval" : undefined;
	if (!isFirstWrite(state)) return undefined;
	if (isVeryLate(state)) return "lateFirstWrite";
	const raced = log.committedBetween(overtakenAt, state.from).some((other) => isRemovalByOther(other, call));
	return raced ? "firstWriteRace" : undefined;
}

/** Why a call could land twice, or land and be called `notApplied`. */
export function excuseMiscount(landings: Landings, call: KeyCall, landed = landings.of(call)): Exception | undefined {
	const { log, key } = landings;
	const states = landed.map(({ state }) => state);
	const [first] = states;
	if (first.value === undefined) {
		return first.commit.repeated ? "engineRepeat" : states.some(isVeryLate) ? "lateRemoval" : undefined;
	}

	const lastAt = states.size() > 1 ? states[states.size() - 1].from : math.max(first.from, endOf(lastWord(call)));
	const token = trailOf(first).sub(-TOKEN_LENGTH);
	const erasers = log
		.committedBetween(first.from, lastAt)
		.filter((state) => token === "" || trailOf(state).find(token, 1, true)[0] === undefined);
	if (first.commit.repeated && (key.ordered || !erasers.isEmpty())) return "engineRepeat";
	for (const state of states.filter(isFirstWrite)) {
		if (isVeryLate(state)) return "lateFirstWrite";
		const since = log.committedBetween(state.commit.sentAt, lastAt);
		if (since.some((other) => isRemovalByOther(other, call))) return "firstWriteRace";
		if (since.some((other) => other.value === undefined && isVeryLate(other))) return "lateRemoval";
	}
	const isBack =
		states.size() === 2 && first.before.value !== undefined && states[1].before.value === first.before.value;
	if (key.ordered && call.effect === "replace" && isBack) return "valueRestored";
	const wroteBack = erasers.some((state) => state.commit.method === "SetAsync" && trailOf(state) !== "");
	return wroteBack ? "staleMetadata" : undefined;
}

/** A repeated commit with no token was made again on top of itself, and a `set` in it hid that from the log. */
export function excuseHiddenRepeat({ all }: Landings, call: KeyCall): Exception | undefined {
	const own = all
		.map(({ state }) => state)
		.filter(
			({ commit, from }) => commit.server === call.host.server.id && from >= call.madeAt && from <= endOf(call),
		);
	const isRedone = (state: Committed) =>
		own.some((again) => again.before === state && again.commit.json === state.commit.json);
	return own.some((state) => state.commit.repeated && trailOf(state) === "" && isRedone(state))
		? "engineRepeat"
		: undefined;
}
