//!native
//!optimize 2
import { MAX_DEPTH } from "../shared/limits";
import { Problem } from "../engine/problem";
import { copyBuffer, meter } from "./copy";
import { bufferBytes, escapeBytes, numberBytes } from "./jsonBytes";
import { explain, Fault, gap, misplacedKey, tooDeep, tooLarge, unstorable } from "./valueFaults";

type Table = Map<defined, defined>;

export interface Walked {
	readonly value: unknown;
	readonly bytes: number;
}

/** No JSON is more than this many times as long as a plain walk counts it. */
export const MOST_PER_COUNTED_BYTE = 17;
/** Buffers are compressed, and `JSONEncode` takes 50 MiB of them: 12.5 bytes for each byte of the size limit. */
const BUFFER_BYTES_PER_COUNTED_BYTE = 12.5;
/** Remembering every table would double the cost of the walk. The large ones are enough to stop a blow-up. */
const REMEMBERED_BYTES = 4096;
const REMEMBERED_NAMES = 32;
const TEXT_BYTES_PER_VISIT = 32;
const HEIGHTS = MAX_DEPTH + 1;

/** Gives nil for invalid UTF-8, where the typings say false. */
const countCharacters = utf8.len as unknown as (text: string) => number | undefined;

/** Each sealed table's bytes and height, as `bytes * HEIGHTS + height`. */
const sealed = setmetatable(new Map<object, number>(), { __mode: "k" });

/** A buffer cannot be frozen, so a sealed table that holds one is copied again for any other profile. */
const bufferOwners = setmetatable(new Map<object, string>(), { __mode: "k" });

// One walk's state. A walk neither yields nor runs the game's code, so two never overlap.
let owner: string | undefined;
let buffersMet = 0;
let limit = 0;
let fault: Fault | undefined;
/** Records repeat their field names, so each of the first few is checked once. */
const names = new Map<defined, number>();
let namesLeft = 0;
let visited = 0;
let remembered: Map<object, { copy: Table; bytes: number; height: number }> | undefined;

function rememberName(name: string, bytes: number): void {
	names.set(name, bytes);
	namesLeft -= 1;
}

export function sealTable(copy: object, bytes: number, height: number, bufferOwner: string | undefined): void {
	sealed.set(table.freeze(copy), bytes * HEIGHTS + height);
	if (bufferOwner !== undefined) bufferOwners.set(copy, bufferOwner);
}

/** The most JSON that a sealed value can take, as a sealing walk counts it. */
export function sealedBytes(value: unknown): number {
	if (typeIs(value, "number")) return numberBytes(value);
	if (typeIs(value, "table")) return sealed.get(value)!.idiv(HEIGHTS);
	if (typeIs(value, "string")) return value.size() + 2 + escapeBytes(value);
	if (typeIs(value, "buffer")) return bufferBytes(buffer.len(value));
	return value === true ? 4 : 5;
}

export function sealedHeight(value: object): number {
	return sealed.get(value)! % HEIGHTS;
}

export function holdsBuffers(value: unknown): boolean {
	return typeIs(value, "table") ? bufferOwners.has(value) : typeIs(value, "buffer");
}

function refuse(found: Fault | undefined, source?: Table, key?: defined): LuaTuple<[undefined, number, number]> {
	fault = found;
	if (source !== undefined) {
		found!.tables.push(source);
		found!.keys.push(key!);
	}
	return $tuple(undefined, 0, 0);
}

/** Checks and copies one table. `before` is the bytes counted so far; it returns the new count and the height. */
function walkTable(source: Table, depth: number, before: number): LuaTuple<[Table | undefined, number, number]> {
	const exact = owner !== undefined;
	const room = limit;
	const packed = exact ? sealed.get(source) : undefined;
	if (packed !== undefined && depth + (packed % HEIGHTS) <= MAX_DEPTH) {
		const bufferOwner = bufferOwners.get(source);
		if (bufferOwner !== undefined) buffersMet += 1;
		if ((bufferOwner ?? owner) === owner) return $tuple(source, before + packed.idiv(HEIGHTS), packed % HEIGHTS);
	}
	if (remembered !== undefined) {
		const known = remembered.get(source);
		if (known !== undefined && depth + known.height <= MAX_DEPTH) {
			if (bufferOwners.has(known.copy)) buffersMet += 1;
			return $tuple(known.copy, before + known.bytes, known.height);
		}
	}
	if (depth >= MAX_DEPTH) return refuse(tooDeep());
	if (getmetatable(source) !== undefined) return refuse(unstorable(source));

	const copy = table.clone(source);
	const length = (source as unknown as defined[]).size();
	let bytes = before + 1;
	let count = 0;
	let height = 0;
	const buffersBefore = buffersMet;
	for (const [key, value] of source) {
		count += 1;
		if (key === count && length > 0) {
			// The next item of an array, which needs no name.
		} else if (length === 0) {
			let nameBytes = names.get(key);
			if (nameBytes === undefined) {
				if (!typeIs(key, "string") || countCharacters(key) === undefined) return refuse(misplacedKey(key, 0));
				nameBytes = key.size() + 3;
				if (exact) nameBytes += escapeBytes(key);
				if (namesLeft > 0) rememberName(key, nameBytes);
			}
			bytes += nameBytes;
		} else if (!(typeIs(key, "number") && key >= 1 && key <= length && key % 1 === 0)) {
			return refuse(misplacedKey(key, length));
		}

		// Each count includes the comma or bracket that follows the item.
		if (typeIs(value, "number")) {
			if (value - value !== 0) return refuse(unstorable(value), source, key);
			if (exact) bytes += numberBytes(value) - 1;
			bytes += 2;
		} else if (typeIs(value, "string")) {
			bytes += value.size() + 3;
			if (bytes <= room && countCharacters(value) === undefined) return refuse(unstorable(value), source, key);
			if (exact && bytes <= room) bytes += escapeBytes(value);
		} else if (typeIs(value, "table")) {
			const [child, after, childHeight] = walkTable(value as Table, depth + 1, bytes);
			if (child === undefined) return refuse(fault, source, key);
			copy.set(key, child);
			bytes = after + 1;
			if (childHeight > height) height = childHeight;
		} else if (typeIs(value, "boolean")) {
			bytes += value ? 5 : 6;
		} else if (typeIs(value, "buffer")) {
			const size = buffer.len(value);
			buffersMet += 1;
			bytes += exact ? bufferBytes(size) + 1 : math.ceil(size / BUFFER_BYTES_PER_COUNTED_BYTE) + 32;
			if (bytes <= room) copy.set(key, copyBuffer(value));
		} else {
			return refuse(unstorable(value), source, key);
		}
		if (bytes > room) return refuse(tooLarge(bytes, room - 2), source, key);
	}
	if (count < length) return refuse(gap());
	if (count === 0) bytes += 1;
	height += 1;

	visited += count + 1;
	if (exact && depth >= 0) sealTable(copy, bytes - before, height, buffersMet > buffersBefore ? owner : undefined);
	if (bytes - before >= REMEMBERED_BYTES) {
		remembered ??= new Map();
		remembered.set(source, { copy, bytes: bytes - before, height });
	}
	return $tuple(copy, bytes, height);
}

/**
 * Checks and copies a value in one pass. A plain walk counts the least that its JSON can take. Given the profile that
 * will own the value, it seals: it counts the most, freezes the copy, and passes over tables that were sealed before.
 */
export function walk(value: defined, maxBytes: number, sealFor?: string): Walked | Problem {
	owner = sealFor;
	// The value goes through the same rules as any item, inside a list whose two brackets do not count.
	limit = maxBytes + 2;
	namesLeft = REMEMBERED_NAMES;
	visited = 0;
	const [list, bytes] = walkTable([value] as unknown as Table, -1, 0);
	const found = fault;
	fault = undefined;
	remembered = undefined;
	names.clear();
	meter.visited += visited;
	if (list === undefined) {
		found!.keys.pop();
		found!.tables.pop();
		return explain(found!);
	}
	if (sealFor === undefined) meter.visited += bytes / TEXT_BYTES_PER_VISIT;
	return { value: list.get(1), bytes: bytes - 2 };
}
