import type { RequestType } from "../../../src/shared/limits";

export interface Call {
	readonly method: string;
	readonly universeId: string;
	/** Below the universe, as it was sent. */
	readonly path: string;
	readonly query: URLSearchParams;
	readonly body: string;
	/** The body of a call to the API that publishes places, if it was sent as a file. */
	readonly file?: Buffer;
	readonly apiKey?: string;
	readonly budget: RequestType | "Messaging" | "Places";
}

/** The parts of an entry's URL, decoded. */
export interface Address {
	readonly store: string;
	readonly scope: string;
	readonly key?: string;
	readonly action?: string;
}

export interface Reply {
	readonly status: number;
	readonly body?: unknown;
	readonly headers?: Record<string, string>;
}

const CODES = { 400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 409: "ABORTED", 429: "RESOURCE_EXHAUSTED" } as const;

export const ok = (body: unknown): Reply => ({ status: 200, body });
export const refusal = (status: keyof typeof CODES, message: string): Reply => ({
	status,
	body: { code: CODES[status], message },
});

export function timestamp(time: number): string {
	return new Date(time).toISOString();
}

/** One page of a listing. The first is always empty, and lacks its array, as Open Cloud's may. */
export function page<T>(
	call: Call,
	field: string,
	maxSize: number,
	items: readonly T[],
	show: (item: T) => object,
): Reply {
	const token = call.query.get("pageToken");
	if (!token) return ok(items.length > 0 ? { nextPageToken: "at+0=" } : {});
	const start = Number(/^at\+(\d+)=$/.exec(token)?.[1]);
	if (Number.isNaN(start)) return refusal(400, "Invalid page token.");
	const end = start + Math.min(Number(call.query.get("maxPageSize") ?? 10), maxSize);
	return ok({ [field]: items.slice(start, end).map(show), nextPageToken: end < items.length ? `at+${end}=` : "" });
}

/** The prefix that a filter asks for, or undefined if the filter is malformed. */
export function readPrefix(call: Call): string | undefined {
	const filter = call.query.get("filter");
	return filter === null ? "" : /^id\.startsWith\("([^"\\]*)"\)$/.exec(filter)?.[1];
}

/** A test for the range that a filter asks for, or undefined if the filter is malformed. */
export function readRange(call: Call, field: string, read: (bound: string) => number) {
	const range = { ">=": -Infinity, "<=": Infinity };
	for (const clause of call.query.get("filter")?.split(" && ") ?? []) {
		const [name, operator, bound = ""] = clause.split(" ");
		if (name !== field || (operator !== ">=" && operator !== "<=") || Number.isNaN(read(bound))) return undefined;
		range[operator] = read(bound);
	}
	return (amount: number): boolean => amount >= range[">="] && amount <= range["<="];
}
