import { MAX_DEPTH, MAX_VALUE_BYTES } from "../../../src/shared/limits";
import { CloudError } from "../errors";
import { formatPath, type Json, openCloudBytes, type Path, tagOf } from "./json";

export function valueError(path: Path, problem: string, code?: number): CloudError {
	const place = formatPath(path);
	return new CloudError("invalidValue", `${place || "the value"} ${problem}`, { code, path: place || undefined });
}

export function depthError(path: Path): CloudError {
	return valueError(path, `is nested over ${MAX_DEPTH} levels deep. Flatten it.`);
}

function checkText(text: string, path: Path): void {
	if (!text.isWellFormed()) throw valueError(path, "holds a lone surrogate, which is not valid UTF-8.", 104);
}

function checkNumber(amount: number, path: Path): void {
	if (!Number.isFinite(amount)) throw valueError(path, `is ${amount}, which JSON cannot hold.`);
}

function checkTable(table: object, path: (string | number)[], parents: Set<object>, maxDepth: number): void {
	if (parents.has(table)) throw valueError(path, "refers to a table that contains it.", 104);
	const tag = tagOf(table);
	if (parents.size >= maxDepth + (tag === "buffer" ? 1 : 0)) throw depthError(path);
	const prototype: unknown = Object.getPrototypeOf(table);
	if (!Array.isArray(table) && prototype !== Object.prototype && prototype !== null) {
		const name = (table as { constructor?: { name?: string } }).constructor?.name;
		throw valueError(
			path,
			`is an instance of ${name}, which JSON would change. Use plain objects and arrays.`,
			104,
		);
	}
	if (tag === "numeric") throw valueError(path, "is Roblox's form of NaN or infinity. Replace it with a number.");

	const steps = Array.isArray(table) ? [...table.keys()] : Object.keys(table);
	const ownNames = Reflect.ownKeys(table).length - (Array.isArray(table) ? 1 : 0);
	parents.add(table);
	for (const step of steps) {
		if (tag === "buffer" && step === "m") continue;
		path.push(step);
		if (typeof step === "string") checkText(step, path);
		checkPart(Reflect.get(table, step), path, parents, maxDepth);
		path.pop();
	}
	parents.delete(table);
	if (ownNames > steps.length) throw valueError(path, "has properties that JSON would drop.", 104);
}

function checkPart(part: unknown, path: (string | number)[], parents: Set<object>, maxDepth: number): void {
	if (part === null || part === undefined) {
		const remedy = path.length === 0 ? "To delete an entry, use remove." : "Leave it out, or give it a value.";
		throw valueError(path, `is ${part}, which the game would see as missing. ${remedy}`);
	}
	if (typeof part === "string") checkText(part, path);
	else if (typeof part === "number") checkNumber(part, path);
	else if (typeof part === "object") checkTable(part, path, parents, maxDepth);
	else if (typeof part !== "boolean") throw valueError(path, `is a ${typeof part}, which Roblox cannot store.`, 104);
}

export function checkSize(value: Json, path: Path = []): void {
	const bytes = openCloudBytes(value);
	if (bytes <= MAX_VALUE_BYTES) return;
	const size = `${bytes} bytes of JSON as Open Cloud counts, with a space after each : and ,`;
	throw valueError(path, `takes ${size}; the limit is ${MAX_VALUE_BYTES}.`, 105);
}

/** A private copy of `value`, unless Roblox would refuse it or silently change it. */
export function captureValue(
	value: unknown,
	path: Path = [],
	{ maxBytes = MAX_VALUE_BYTES, maxDepth = MAX_DEPTH } = {},
): Json {
	checkPart(value, [...path], new Set(), maxDepth);
	const text = JSON.stringify(value);
	const bytes = Buffer.byteLength(text);
	if (bytes > maxBytes) throw valueError(path, `takes ${bytes} bytes of JSON; the limit is ${maxBytes}.`, 105);
	const copy = JSON.parse(text) as Json;
	checkSize(copy, path);
	return copy;
}

export function checkInteger(amount: unknown, what: string): number {
	if (typeof amount === "number" && Number.isSafeInteger(amount)) return amount;
	throw new CloudError("invalidValue", `${what} must be a whole number below 2^53 in size.`, { code: 103 });
}
