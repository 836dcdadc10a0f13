//!optimize 2
import { fromBase64 } from "./base64";

const [QUOTE, COMMA, COLON, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = string.byte(
	'",:\\[]{}',
	1,
	8,
);
const [SPACE, TAB, NEWLINE, RETURN, ZERO, NINE, MINUS] = string.byte(" \t\n\r09-", 1, 7);

const UNESCAPES: Record<string, string | undefined> = {
	'"': '"',
	"\\": "\\",
	"/": "/",
	b: "\b",
	f: "\f",
	n: "\n",
	r: "\r",
	t: "\t",
};
const NON_FINITE: Record<string, number | undefined> = { inf: math.huge, "-inf": -math.huge, nan: 0 / 0 };

// Decoding never yields or re-enters, so one cursor serves every call.
let text = "";
let at = 1;

function fail(): never {
	text = "";
	error("Can't parse JSON", 0);
}

/** Moves past white space, and gives the byte there. */
function peek(): number | undefined {
	let [byte] = string.byte(text, at);
	while (byte === SPACE || byte === NEWLINE || byte === TAB || byte === RETURN) {
		at += 1;
		[byte] = string.byte(text, at);
	}
	return byte;
}

function readCodeUnit(): number {
	const [digits] = string.match(text, "^\\u(%x%x%x%x)", at);
	if (digits === undefined) fail();
	at += 6;
	return tonumber(digits, 16)!;
}

function readEscape(): string {
	const simple = UNESCAPES[string.sub(text, at + 1, at + 1)];
	if (simple !== undefined) {
		at += 2;
		return simple;
	}
	const unit = readCodeUnit();
	if (unit < 0xd800 || unit > 0xdbff) return utf8.char(unit);
	const low = readCodeUnit();
	if (low < 0xdc00 || low > 0xdfff) fail();
	return utf8.char(0x10000 + (unit - 0xd800) * 0x400 + (low - 0xdc00));
}

function readString(): string {
	at += 1;
	const [close] = string.find(text, '"', at, true);
	if (close === undefined) fail();
	const plain = string.sub(text, at, close - 1);
	if (string.find(plain, "\\", 1, true)[0] === undefined) {
		at = close + 1;
		return plain;
	}
	const parts: string[] = [];
	while (true) {
		const [stop] = string.find(text, '["\\]', at);
		if (stop === undefined) fail();
		parts.push(string.sub(text, at, stop - 1));
		at = stop;
		if (string.byte(text, at)[0] !== BACKSLASH) break;
		parts.push(readEscape());
	}
	at += 1;
	return parts.join("");
}

/** Consumes what follows an item, and tells whether another comes. */
function hasMore(closer: number): boolean {
	const byte = peek();
	if (byte !== COMMA && byte !== closer) fail();
	at += 1;
	return byte === COMMA;
}

/** Consumes an opening bracket, and its closer too if nothing lies between. */
function hasItems(closer: number): boolean {
	at += 1;
	if (peek() !== closer) return true;
	at += 1;
	return false;
}

function readArray(): unknown {
	const items: unknown[] = [];
	let length = 0;
	let more = hasItems(CLOSE_ARRAY);
	while (more) {
		items[length] = readValue();
		length += 1;
		more = hasMore(CLOSE_ARRAY);
	}
	// Luau counts past the hole that a null leaves only in a table that was made at its full size.
	return items.size() === length ? items : (items as defined[]).move(0, length - 1, 0, new Array(length));
}

/** Buffers and non-finite numbers travel as objects that are marked by `"m":null`. */
function unwrap(fields: Record<string, unknown>): unknown {
	if (fields.t === "buffer" && typeIs(fields.base64, "string")) return fromBase64(fields.base64);
	if (fields.t === "numeric" && typeIs(fields.v, "string")) return NON_FINITE[fields.v] ?? fields;
	return fields;
}

function readObject(): unknown {
	const fields: Record<string, unknown> = {};
	let marked = false;
	let more = hasItems(CLOSE_OBJECT);
	while (more) {
		if (peek() !== QUOTE) fail();
		const key = readString();
		if (peek() !== COLON) fail();
		at += 1;
		const value = readValue();
		fields[key] = value;
		if (value === undefined && key === "m") marked = true;
		more = hasMore(CLOSE_OBJECT);
	}
	return marked ? unwrap(fields) : fields;
}

function readValue(): unknown {
	const byte = peek();
	if (byte === QUOTE) return readString();
	if (byte === OPEN_OBJECT) return readObject();
	if (byte === OPEN_ARRAY) return readArray();
	const word = string.match(text, "^[-+.0-9a-uE]*", at)[0] as string;
	at += word.size();
	if (word === "true") return true;
	if (word === "false") return false;
	if (word === "null") return undefined;
	const [digit] = string.byte(word, byte === MINUS ? 2 : 1) as LuaTuple<[number?]>;
	if (digit === undefined || digit < ZERO || digit > NINE) fail();
	const amount = tonumber(word) ?? fail();
	return math.abs(amount) < math.huge ? amount : fail();
}

/** `HttpService:JSONDecode`: `null` becomes nil, and text that is not JSON throws. */
export function decodeJson(json: string): unknown {
	text = json;
	at = 1;
	const value = readValue();
	if (peek() !== undefined) fail();
	text = "";
	return value;
}
