//!native
//!optimize 2

// What Roblox's JSON takes at most, worked out without making it.

/** A sign, 17 digits, a point and an exponent. */
const LONGEST_NUMBER = 24;
/** Below this a whole number is written digit by digit. */
const PLAIN_INTEGERS = 1e15;
const SPACE = 32;
const QUOTE = 34;
const BACKSLASH = 92;
const DELETE = 127;

/** The size of a value's JSON lies between `most - slack` and `most`. */
export interface Counted {
	readonly most: number;
	readonly slack: number;
}

// One count's state. A count neither yields nor runs the game's code, so two never overlap.
let slack = 0;

/** The most that escapes add to a text. */
export function escapeBytes(text: string): number {
	// In machine code this loop is several times as fast as a pattern.
	let bytes = 0;
	for (const index of $range(1, text.size())) {
		const [byte] = text.byte(index);
		if (byte < SPACE || byte === DELETE) bytes += 5;
		else if (byte === QUOTE || byte === BACKSLASH) bytes += 1;
	}
	return bytes;
}

/** Most numbers in a game's data are whole, and formatting one costs more than the rest of its visit. */
function integerBytes(value: number): number | undefined {
	const size = math.abs(value);
	if (size >= PLAIN_INTEGERS || math.floor(size) !== size) return undefined;
	// Dividing finds the sign of -0 too.
	let bytes = 1 / value < 0 ? 2 : 1;
	for (let power = 10; power <= size; power *= 10) bytes += 1;
	return bytes;
}

export function numberBytes(value: number): number {
	return integerBytes(value) ?? "%.17g".format(value).size();
}

export function bufferBytes(size: number): number {
	return math.ceil(size * 1.35) + 63;
}

function uncertain(bytes: number): number {
	slack += bytes;
	return bytes;
}

function countText(text: string): number {
	return text.size() + 2 + uncertain(escapeBytes(text));
}

function countValue(value: unknown, names: Map<string, number>): number {
	if (typeIs(value, "number")) return integerBytes(value) ?? uncertain(LONGEST_NUMBER);
	if (typeIs(value, "string")) return countText(value);
	if (typeIs(value, "buffer")) return uncertain(bufferBytes(buffer.len(value)));
	if (!typeIs(value, "table")) return value === false ? 5 : 4;
	let bytes = 1;
	for (const [key, item] of value as Map<unknown, unknown>) {
		// Each count includes the comma or bracket that follows the item.
		bytes += countValue(item, names) + 1;
		if (typeIs(key, "string")) bytes += (names.get(key) ?? countName(key, names)) + 1;
	}
	return math.max(2, bytes);
}

/** Records repeat their field names, so a plain one is read once. */
function countName(name: string, names: Map<string, number>): number {
	const bytes = countText(name);
	if (bytes === name.size() + 2) names.set(name, bytes);
	return bytes;
}

/**
 * For a value that came from Roblox or has been checked. Only `JSONEncode` knows the digits of a fraction, the length
 * of an escape and how well a buffer compresses, so those are the slack.
 */
export function countBytes(value: unknown): Counted {
	slack = 0;
	const most = value === undefined ? 0 : countValue(value, new Map());
	return { most, slack };
}
