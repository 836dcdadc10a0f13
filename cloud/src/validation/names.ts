import { MAX_NAME_BYTES } from "../../../src/shared/limits";
import { CloudError } from "../errors";

/** A string, or a whole number such as a UserId. */
export type Key = string | number;

/** The scope that stands for every scope in a listing. */
export const ALL_SCOPES = "-";

function findFault(name: unknown): { problem: string; code?: number } | undefined {
	if (typeof name !== "string") return { problem: "must be a string" };
	if (name === "") return { problem: "is empty", code: 101 };
	if (!name.isWellFormed()) return { problem: "holds a lone surrogate, which is not valid UTF-8" };
	const bytes = Buffer.byteLength(name);
	if (bytes > MAX_NAME_BYTES) return { problem: `takes ${bytes} bytes; the limit is ${MAX_NAME_BYTES}`, code: 102 };
	if (name === "." || name === "..") return { problem: `cannot be "${name}", which no URL can address` };
	return undefined;
}

export function checkKey(key: Key): string {
	const name = Number.isSafeInteger(key) ? String(key) : key;
	if (typeof name !== "string") throw new CloudError("invalidKey", "the key must be a string or a whole number.");
	const fault = findFault(name);
	if (fault) throw new CloudError("invalidKey", `the key ${fault.problem}.`, { code: fault.code });
	return name;
}

/** The name as one segment of a URL. */
export function encodeName(name: string, what: "store name" | "scope" | "version"): string {
	const reserved = what === "scope" && name === ALL_SCOPES;
	const problem = reserved ? `cannot be "${name}", which stands for all scopes` : findFault(name)?.problem;
	if (problem) throw new CloudError("invalidArgument", `the ${what} ${problem}.`);
	return encodeURIComponent(name);
}

export function formatTime(time: Date): string {
	if (time instanceof Date && time.getTime() > 0) return time.toISOString();
	throw new CloudError("invalidArgument", "a time must be a valid Date after 1970.");
}
