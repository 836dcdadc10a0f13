import { MAX_DEPTH, MAX_INTEGER, MAX_VALUE_BYTES } from "../../../src/shared/limits";
import { CloudError } from "../errors";
import { formatPath, isObject, type Json, type Path } from "./json";

export function valueError(path: Path, problem: string, code?: number): CloudError {
	const place = formatPath(path);
	return new CloudError("invalidValue", `${place || "the value"} ${problem}`, { code, path: place || undefined });
}

export function checkDepth(path: Path): void {
	if (path.length >= MAX_DEPTH) throw valueError(path, `is nested over ${MAX_DEPTH} levels deep. Flatten it.`);
}

function checkText(text: string, path: Path): void {
	if (!text.isWellFormed()) throw valueError(path, "holds a lone surrogate, which is not valid UTF-8.", 104);
}

function checkNumber(amount: number, path: Path): void {
	if (!Number.isFinite(amount)) throw valueError(path, `is ${amount}, which JSON cannot hold.`);
	if (Math.abs(amount) > MAX_INTEGER) {
		throw valueError(path, "is 2^53 or more in size, where Open Cloud changes numbers. Store it as a string.");
	}
}

/** Roblox writes what JSON lacks as `{"m":null,"t":tag,...}`. */
function tagOf(value: object): Json | undefined {
	return isObject(value) && value.m === null ? value.t : undefined;
}

function checkTable(table: object, path: (string | number)[], parents: Set<object>): void {
	if (parents.has(table)) throw valueError(path, "refers to a table that contains it.", 104);
	checkDepth(path);
	const prototype: unknown = Object.getPrototypeOf(table);
	if (!Array.isArray(table) && prototype !== Object.prototype && prototype !== null) {
		const name = (table as { constructor?: { name?: string } }).constructor?.name;
		throw valueError(
			path,
			`is an instance of ${name}, which JSON would change. Use plain objects and arrays.`,
			104,
		);
	}
	const tag = tagOf(table);
	if (tag === "numeric") throw valueError(path, "is Roblox's form of NaN or infinity. Replace it with a number.");

	const steps = Array.isArray(table) ? [...table.keys()] : Object.keys(table);
	const ownNames = Reflect.ownKeys(table).length - (Array.isArray(table) ? 1 : 0);
	parents.add(table);
	for (const step of steps) {
		if (tag === "buffer" && step === "m") continue;
		path.push(step);
		if (typeof step === "string") checkText(step, path);
		checkPart(Reflect.get(table, step), path, parents);
		path.pop();
	}
	parents.delete(table);
	if (ownNames > steps.length) throw valueError(path, "has properties that JSON would drop.", 104);
}

function checkPart(part: unknown, path: (string | number)[], parents: Set<object>): void {
	if (part === null || part === undefined) {
		const remedy = path.length === 0 ? "To delete an entry, use remove." : "Leave it out, or give it a value.";
		throw valueError(path, `is ${part}, which the game would see as missing. ${remedy}`);
	}
	if (typeof part === "string") checkText(part, path);
	else if (typeof part === "number") checkNumber(part, path);
	else if (typeof part === "object") checkTable(part, path, parents);
	else if (typeof part !== "boolean") throw valueError(path, `is a ${typeof part}, which Roblox cannot store.`, 104);
}

/** A private copy of `value`, unless Roblox would refuse it or silently change it. */
export function captureValue(value: unknown, path: Path = [], maxBytes: number = MAX_VALUE_BYTES): Json {
	checkPart(value, [...path], new Set());
	const text = JSON.stringify(value);
	const bytes = Buffer.byteLength(text);
	if (bytes > maxBytes) throw valueError(path, `takes ${bytes} bytes of JSON; the limit is ${maxBytes}.`, 105);
	return JSON.parse(text) as Json;
}

export function checkInteger(amount: unknown, what: string): number {
	if (typeof amount === "number" && Number.isSafeInteger(amount)) return amount;
	throw new CloudError("invalidValue", `${what} must be a whole number below 2^53 in size.`, { code: 103 });
}
