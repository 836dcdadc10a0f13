import { Platform } from "../engine/platform";
import { isProblem, Problem } from "../engine/problem";
import { KeyInfo } from "../shared/result";
import { copyValue } from "../validation/copy";
import { isWhole } from "../validation/names";
import { protect } from "../validation/protect";
import { checkStored, checkWritten, Schema } from "../validation/schema";
import { captureTags, Tags } from "../validation/tags";
import { capture, Captured, checkInteger } from "../validation/values";
import { answer, Step, write } from "../writes/step";
import { TRAIL_KEY } from "../shared/trailRules";

/** What a store lets in, and what it lets out. */
export interface Gate {
	readonly admit: (value: unknown) => Captured | Problem;
	/** Absent on ordered stores, which have no tags. */
	readonly admitTags?: (tags: Tags) => Tags | Problem;
	readonly inspect: (stored: unknown) => Problem | undefined;
}

export function standardGate(platform: Platform, schema: Schema<unknown> | undefined): Gate {
	return {
		admit: (value) => {
			// The capture comes first, so that the schema never meets a cycle.
			const captured = capture(platform, value);
			return isProblem(captured) ? captured : (checkWritten(schema, value) ?? captured);
		},
		admitTags: (tags) => captureTags(platform, tags, TRAIL_KEY),
		inspect: (stored) => checkStored(schema, stored),
	};
}

export const ORDERED_GATE: Gate = {
	admit: (value) => checkInteger("an ordered store's value", value) ?? { value },
	inspect: () => undefined,
};

export function readStep(gate: Gate): Step {
	return (entry) => {
		const value = copyValue(entry.value);
		return gate.inspect(value) ?? answer(value);
	};
}

export function setStep(gate: Gate, value: unknown, tags?: Tags): Step | Problem {
	const content = gate.admit(value);
	return isProblem(content) ? content : () => write(content, tags);
}

function ifTable<T>(value: unknown): T | undefined {
	return typeIs(value, "table") ? (value as T) : undefined;
}

export function updateStep(gate: Gate, transform: (value: never, info?: KeyInfo) => unknown, tags?: Tags): Step {
	return (entry) => {
		const given = copyValue(entry.value);
		const unfit = gate.inspect(given);
		if (unfit !== undefined) return unfit;
		const [problem, returned, userIds, metadata] = protect(
			"transform",
			transform,
			given as never,
			copyValue(entry.info),
		);
		if (problem !== undefined) return problem;
		// A fresh copy, as the transform may have changed the first before it cancelled.
		if (returned === undefined) return { is: "answer", value: copyValue(entry.value), cancelled: true };
		const content = gate.admit(returned);
		if (isProblem(content)) return content;
		// A transform written for `UpdateAsync` returns its tags too, and dropping them would be a silent loss.
		if (!typeIs(userIds, "table") && !typeIs(metadata, "table")) return write(content, tags);
		const own = gate.admitTags?.({ userIds: ifTable(userIds), metadata: ifTable(metadata) });
		return isProblem(own) ? own : write(content, { ...tags, ...own });
	};
}

export function incrementStep(gate: Gate, delta: unknown, tags?: Tags): Step | Problem {
	const problem = checkInteger("the delta", delta);
	if (problem !== undefined) return problem;
	return ({ value }) => {
		const stored = value ?? 0;
		if (!isWhole(stored)) {
			const found = typeIs(stored, "number") ? "not a whole number" : `a ${typeOf(stored)}`;
			return new Problem({
				kind: "invalidStoredData",
				reason: `the stored value is ${found}, so it cannot be incremented. Use update.`,
			});
		}
		const total = stored + (delta as number);
		const content = gate.inspect(value) ?? checkInteger("the new total", total) ?? gate.admit(total);
		return isProblem(content) ? content : write(content, tags);
	};
}

/** Writes `value` only if `better` prefers it to what is stored. */
export function keepStep(gate: Gate, value: number, better: (a: number, b: number) => number): Step | Problem {
	const content = gate.admit(value);
	if (isProblem(content)) return content;
	return ({ value: stored }) =>
		typeIs(stored, "number") && better(stored, value) === stored ? answer(stored) : write(content);
}
