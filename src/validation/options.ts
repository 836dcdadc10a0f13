import { t } from "@rbxts/t";
import { isProblem, Problem } from "../engine/problem";
import { checkName, isWhole } from "./names";
import { show } from "./show";

export interface Rule {
	readonly check: (value: unknown) => boolean;
	/** Completes "must be ...". */
	readonly accepts: string;
	readonly required?: boolean;
	readonly code?: number;
}

/** A rule for each option, so that the compiler notices an option without one. */
export type Rules<T> = { readonly [K in keyof T]-?: Rule };

export const BOOLEAN: Rule = { check: t.boolean, accepts: "true or false" };
export const CALLBACK: Rule = { check: t.callback, accepts: "a function" };
export const TABLE: Rule = { check: t.table, accepts: "a table" };
export const NAME: Rule = {
	check: (value) => !isProblem(checkName("name", value)),
	accepts: "a string of 1 to 50 bytes of UTF-8",
};
export const SECONDS: Rule = {
	check: t.numberConstrainedExclusive(0, math.huge),
	accepts: "a finite number of seconds above 0",
};

export function wholeNumber(least: number, most?: number): Rule {
	return {
		check: (value) => isWhole(value) && value >= least && value <= (most ?? math.huge),
		accepts: most === undefined ? `a whole number, ${least} or more` : `a whole number from ${least} to ${most}`,
	};
}

export function oneOf(...choices: string[]): Rule {
	return { check: t.literal(...choices), accepts: `one of ${choices.map(show).join(", ")}` };
}

export function required(rule: Rule): Rule {
	return { ...rule, required: true };
}

export function checkArgument(name: string, value: unknown, rule: Rule): Problem | undefined {
	if (rule.check(value)) return undefined;
	return new Problem({
		kind: "invalidArgument",
		code: rule.code,
		reason: `${name} must be ${rule.accepts}, not ${show(value)}.`,
	});
}

export function checkOptions<T>(options: unknown, rules: Rules<T>, prefix = "option "): Problem | undefined {
	if (options !== undefined && !t.table(options)) return checkArgument("the options", options, TABLE);
	const given = (options ?? {}) as Map<unknown, unknown>;
	const known = rules as unknown as Map<unknown, Rule>;
	for (const [name] of given) {
		if (known.has(name)) continue;
		const names = [...known].map(([option]) => tostring(option));
		names.sort();
		return new Problem({
			kind: "invalidArgument",
			reason: `there is no ${prefix}${show(name)}. Use ${names.join(", ")}.`,
		});
	}
	for (const [name, rule] of known) {
		const value = given.get(name);
		if (value === undefined && !rule.required) continue;
		const problem = checkArgument(`${prefix}${name}`, value, rule);
		if (problem !== undefined) return problem;
	}
	return undefined;
}

/** A mistake in set-up is the one thing that throws. */
export function demand(caller: string, problem: Problem | undefined): void {
	if (problem !== undefined) error(`SafeDataStore.${caller}: ${problem.reason}`, 0);
}

export function demandName(caller: string, role: string, name: unknown): string {
	const checked = checkName(role, name);
	if (isProblem(checked)) demand(caller, checked);
	return checked as string;
}
