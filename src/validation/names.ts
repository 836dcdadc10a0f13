import { MAX_INTEGER, MAX_NAME_BYTES } from "../shared/limits";
import { Problem } from "../engine/problem";
import { show } from "./show";

/** A string of 1 to 50 bytes, or a whole number such as a UserId. `7` and `"7"` are the same key. */
export type Key = string | number;

export function isWhole(value: unknown): value is number {
	return typeIs(value, "number") && value % 1 === 0 && math.abs(value) <= MAX_INTEGER;
}

export function isText(value: unknown): value is string {
	return typeIs(value, "string") && typeIs(utf8.len(value)[0], "number");
}

/** Checks a key, a store name or a scope, and gives it as Roblox will see it. */
export function checkName(role: string, name: unknown): string | Problem {
	// Adding 0 turns -0 into 0, and the format keeps large numbers out of exponent notation.
	if (isWhole(name)) return "%.0f".format(name + 0);
	if (!typeIs(name, "string")) {
		return new Problem({
			kind: "invalidKey",
			reason: `the ${role} must be a string or a whole number, not ${show(name)}.`,
		});
	}
	const bytes = name.size();
	if (bytes === 0)
		return new Problem({ kind: "invalidKey", code: 101, reason: `the ${role} is empty. Give it a name.` });
	if (bytes > MAX_NAME_BYTES) {
		const reason = `the ${role} ${show(name)} is ${bytes} bytes long, and Roblox allows ${MAX_NAME_BYTES}. Shorten it.`;
		return new Problem({ kind: "invalidKey", code: 102, reason });
	}
	return isText(name)
		? name
		: new Problem({ kind: "invalidKey", reason: `the ${role} ${show(name)} is not valid UTF-8.` });
}
