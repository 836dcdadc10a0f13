import { Address } from "../../engine/address";
import { Problem } from "../../engine/problem";
import { Call, METHODS } from "../../scheduler/call";
import { checkThread, CLOSED } from "../../scheduler/scheduler";
import { Failure, Result } from "../../shared/result";
import { Runtime } from "../../stores/runtime";
import { checkOptions, Rules, SECONDS } from "../../validation/options";
import type { WaitOptions } from "../../profiles/types";

export const WAIT_RULES: Rules<WaitOptions> = { timeout: SECONDS };

/** The failure of a change that is refused, for `problem` or because the server has closed. */
export function refuseChange(
	{ scheduler }: Runtime,
	address: Address,
	problem: Problem | undefined,
): Failure | undefined {
	const refusal = problem ?? (scheduler.dispatcher.phase === "closed" ? CLOSED : undefined);
	return refusal && scheduler.turnAway(new Call(address, METHODS.update), refusal);
}

/** Runs a method that may yield, with its timeout, unless its thread, its options or `problem` rule that out. */
export function runChecked<T, O extends WaitOptions>(
	{ scheduler }: Runtime,
	address: Address,
	[options, rules]: readonly [O | undefined, Rules<O>],
	problem: Problem | undefined,
	run: (timeout: number) => Result<T>,
): Result<T> {
	const refusal = checkThread() ?? problem ?? checkOptions(options, rules);
	if (refusal !== undefined) return scheduler.turnAway(new Call(address, METHODS.get), refusal);
	return run(options?.timeout ?? scheduler.timeout);
}
