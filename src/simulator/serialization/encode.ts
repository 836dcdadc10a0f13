//!optimize 2
import { toBase64 } from "./base64";

// Luau has it, but @rbxts/types does not declare it.
declare function rawlen(value: object): number;

/** What the encoder throws for text that is not UTF-8, and for excessive depth. */
export const NOT_JSON = "Can't convert to JSON";

/** Roblox's encoder is known to fail at 600 levels, but not where it begins to. */
const MAX_LEVELS = 512;

const ESCAPES = new Map<string, string>();
for (const code of $range(0, 31)) ESCAPES.set(string.char(code), string.format("\\u%04X", code));
for (const [raw, letter] of pairs({ '"': '"', "\\": "\\", "\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t" })) {
	ESCAPES.set(raw, `\\${letter}`);
}

interface Encoding {
	readonly parts: string[];
	readonly open: Set<object>;
	/** Records repeat their field names, so each is quoted once. */
	readonly labels: Map<unknown, string>;
}

function quote(text: string): string {
	const [length] = utf8.len(text);
	if (!typeIs(length, "number")) error(NOT_JSON, 0);
	const [, plainBytes] = string.find(text, '^[^%c"\\]*');
	if (plainBytes === text.size()) return '"' + text + '"';
	const [escaped] = string.gsub(text, '[%c"\\]', ESCAPES);
	return '"' + escaped + '"';
}

/** The string that a table key becomes. */
export function fieldName(key: unknown): string {
	if (typeIs(key, "string")) return key;
	if (typeIs(key, "number")) return string.format("%.0f", math.modf(key)[0]);
	error("Invalid table key type used", 0);
}

function encodeNumber(value: number): string {
	if (value - value !== 0) return `{"m":null,"t":"numeric","v":"${value}"}`;
	const text = tostring(value);
	if (string.find(text, "e", 1, true)[0] === undefined) return text;
	// Luau writes 1e+300 and 1e-07, where Roblox writes 1e300 and 1e-7.
	const [short] = string.gsub(text, "e%+?(%-?)0*", "e%1");
	return short;
}

function encodeScalar(value: unknown): string {
	if (typeIs(value, "number")) return encodeNumber(value);
	if (typeIs(value, "string")) return quote(value);
	if (typeIs(value, "boolean")) return value ? "true" : "false";
	if (typeIs(value, "buffer")) return `{"m":null,"t":"buffer","base64":"${toBase64(value)}"}`;
	return "null";
}

/** The length of a table that Roblox takes for an array, dropping whatever else it holds. Nil for a dictionary. */
export function arrayLength(value: object): number | undefined {
	return rawget(value, 1) !== undefined || next(value)[0] === undefined ? rawlen(value) : undefined;
}

function encodeTable(encoding: Encoding, value: object, level: number): void {
	const { parts, open, labels } = encoding;
	if (open.has(value)) error("tables cannot be cyclic", 0);
	if (level > MAX_LEVELS) error(NOT_JSON, 0);
	open.add(value);
	const length = arrayLength(value);
	if (length !== undefined) {
		parts.push("[");
		for (const index of $range(1, length)) {
			if (index > 1) parts.push(",");
			const item = rawget(value, index);
			if (typeIs(item, "table")) encodeTable(encoding, item, level + 1);
			else parts.push(encodeScalar(item));
		}
		parts.push("]");
	} else {
		let separator = "{";
		for (const [key, item] of pairs(value as Map<unknown, unknown>)) {
			let label = labels.get(key);
			if (label === undefined) {
				label = quote(fieldName(key)) + ":";
				labels.set(key, label);
			}
			parts.push(separator, label);
			separator = ",";
			if (typeIs(item, "table")) encodeTable(encoding, item, level + 1);
			else parts.push(encodeScalar(item));
		}
		parts.push("}");
	}
	open.delete(value);
}

/** `HttpService:JSONEncode`, with its losses. Buffers are never compressed, so their size is an upper bound. */
export function encodeJson(value: unknown): string {
	if (!typeIs(value, "table")) return encodeScalar(value);
	const encoding: Encoding = { parts: [], open: new Set(), labels: new Map() };
	encodeTable(encoding, value, 1);
	return encoding.parts.join("");
}
