import { makeAddress } from "../engine/address";
import { fail, Problem } from "../engine/problem";
import { checkThread, CLOSED } from "../scheduler/scheduler";
import { Result } from "../shared/result";
import { CALLBACK, checkArgument, checkOptions, Rule } from "../validation/options";
import { t } from "@rbxts/t";
import { beginTrade } from "./journal/trade";
import { LoadedProfile, WAIT_RULES } from "./profile";
import { Sessions } from "./session/sessions";
import { DONE } from "./session/waiters";
import { WaitOptions } from "./types";
import { waitFor } from "../stores/waitFor";

const MAX_SIDES = 200;
const isList = t.array(t.table);

const NAMED_TWICE = new Problem({
	kind: "invalidArgument",
	reason: "the profile is in the trade twice, so nothing changed. Name each one once.",
});
const NOT_COMMITTED = new Problem({
	kind: "released",
	reason: "another server took this one for dead before the trade was stored, so no side has it.",
});
const STILL_COMMITTING = new Problem({
	kind: "timeout",
	reason: "the trade was not confirmed in time. It goes on, and every side gets it or none does.",
});

function sidesRule(sessions: Sessions): Rule {
	const isOurs = (side: unknown) => side instanceof LoadedProfile && side.session.runtime === sessions.runtime;
	return {
		check: (sides) => isList(sides) && sides.size() >= 2 && sides.size() <= MAX_SIDES && sides.every(isOurs),
		accepts: `an array of 2 to ${MAX_SIDES} profiles that this server has loaded`,
	};
}

export function trade(
	sessions: Sessions,
	profiles: unknown,
	exchange: Callback,
	options?: WaitOptions,
): Result<undefined> {
	const { runtime } = sessions;
	const { monitor, threads, scheduler } = runtime;
	const misuse = checkArgument("the sides of a trade", profiles, sidesRule(sessions));
	const sides = misuse === undefined ? (profiles as LoadedProfile<unknown>[]).map(({ session }) => session) : [];
	const refuse = (problem: Problem, address = sides[0]?.address ?? makeAddress("", "", false), isUnknown = false) => {
		const failure = fail(address, problem, isUnknown ? "unknown" : "notApplied");
		monitor.failed(address, failure.error, "a trade with");
		return failure;
	};
	const problem =
		misuse ?? checkArgument("the trade", exchange, CALLBACK) ?? checkOptions(options, WAIT_RULES) ?? checkThread();
	if (problem !== undefined) return refuse(problem);
	const repeated = sides.find((side, index) => sides.indexOf(side) !== index);
	if (repeated !== undefined) return refuse(NAMED_TWICE, repeated.address);

	return waitFor(runtime, (onResult) => {
		const timer = threads.delay(options?.timeout ?? scheduler.timeout, () =>
			onResult(refuse(STILL_COMMITTING, undefined, true)),
		);
		const refusal = beginTrade(sessions.journal(), sides, exchange, (committed) => {
			threads.cancel(timer);
			if (committed) for (const { mirror } of sides) mirror?.writeNow();
			onResult(
				committed
					? DONE
					: refuse(committed === false ? NOT_COMMITTED : CLOSED, undefined, committed === undefined),
			);
		});
		if (refusal === undefined) return;
		threads.cancel(timer);
		onResult(refuse(refusal.problem, refusal.side.address));
	});
}
