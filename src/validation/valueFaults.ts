import { MAX_DEPTH } from "../shared/limits";
import { Problem } from "../engine/problem";
import { isWhole } from "./names";
import { show, showPath } from "./show";

/** What is wrong at one place in a value. The walk adds the way there as it unwinds. */
export interface Fault {
	/** Completes a sentence that starts with the path. */
	readonly text: string;
	readonly code: number;
	/** Innermost first, each with the table that it is a key of. */
	readonly keys: defined[];
	readonly tables: object[];
}

const CANNOT_STORE = 104;
const TOO_LARGE = 105;
const SHOWN_LEVELS = 12;

function fault(text: string, code = CANNOT_STORE): Fault {
	return { text, code, keys: [], tables: [] };
}

export function tooLarge(bytes: number, limit: number): Fault {
	const size = `is too large: the JSON reaches ${math.floor(bytes)} bytes there, and the limit is ${limit}.`;
	return fault(`${size} Store less, or split the data over several keys.`, TOO_LARGE);
}

export function tooDeep(): Fault {
	return fault(`is nested more than ${MAX_DEPTH} tables deep. Flatten the data.`);
}

/** For anything that is not a boolean, a buffer, a finite number, valid text or a plain table. */
export function unstorable(value: unknown): Fault {
	if (typeIs(value, "string")) {
		const where = `byte ${utf8.len(value)[1]} of ${value.size()}`;
		return fault(
			`is not valid UTF-8 (${where}), so Roblox would refuse the whole value. Store binary data in a buffer.`,
		);
	}
	if (typeIs(value, "number")) {
		return fault(`is ${value}, which JSON cannot hold and Open Cloud cannot read. Store a finite number.`);
	}
	if (typeOf(value) === "table") {
		return fault("has a metatable, which Roblox would drop. Copy its fields into a plain table.");
	}
	return fault(`is of type ${typeOf(value)}, which Roblox cannot store. Convert it to numbers, strings or tables.`);
}

/** For a key that does not belong in a table whose `#` is `length`. */
export function misplacedKey(key: unknown, length: number): Fault {
	if (typeIs(key, "string")) {
		if (length === 0) return fault(`has the key ${show(key)}, which is not valid UTF-8. Roblox would refuse it.`);
		return fault(
			`mixes array items with the key ${show(key)}, which Roblox would silently drop. Move the array into a field of its own.`,
		);
	}
	if (!typeIs(key, "number")) {
		return fault(`has a key of type ${typeOf(key)}, which Roblox cannot store. Use string keys.`);
	}
	const fate = length === 0 ? "turn into a string" : `silently drop${isWhole(key) ? ", as it is past a gap" : ""}`;
	return fault(
		`has the number key ${key}, which Roblox would ${fate}. Use string keys, such as tostring(key), or an array with no gaps.`,
	);
}

export function gap(): Fault {
	return fault(
		"is an array with a gap, and Roblox may silently drop the items after it. Use string keys, or fill the gap.",
	);
}

/** A cycle shows up as a value that is too deep or too large, with one table twice on the way down. */
function findCycle(tables: readonly object[]): number | undefined {
	const seen = new Set<object>();
	for (const level of $range(0, tables.size() - 1)) {
		const source = tables[tables.size() - 1 - level];
		if (seen.has(source)) return level;
		seen.add(source);
	}
	return undefined;
}

export function explain({ text, code, keys, tables }: Fault): Problem {
	const cycleAt = findCycle(tables);
	const way: defined[] = [];
	for (const level of $range(0, (cycleAt ?? keys.size()) - 1)) way.push(keys[keys.size() - 1 - level]);
	const path = showPath(way);
	const start = way.size() > SHOWN_LEVELS ? `${showPath(way.filter((_, at) => at < SHOWN_LEVELS))}...` : path;
	const place = path === "" ? "the value" : start;
	if (cycleAt === undefined) return new Problem({ kind: "invalidValue", code, path, reason: `${place} ${text}` });
	const reason = `${place} refers to a table that contains it, and Roblox cannot store a cycle. Store an ID instead.`;
	return new Problem({ kind: "invalidValue", code: CANNOT_STORE, path, reason });
}
