import { BACKEND_FAULT, ERROR_ROWS, ErrorClass } from "./errorTable";
import { REQUEST_TYPES, RequestType } from "../shared/limits";
import { describeThrown, Problem } from "./problem";

export interface EngineError extends ErrorClass {
	readonly code?: number;
	readonly cause: string;
	/** The budget that a throttle names, which for an update can be its read or its write. */
	readonly requestType?: RequestType;
}

export const REJECTED = 502;
/** Every mark that matters is near the start, and some of the patterns below are not linear. */
const INSPECTED_BYTES = 400;

function capture(text: string, pattern: string): string | undefined {
	return text.match(pattern)[0] as string | undefined;
}

/** Matches only at the start, because a key or a store name further on can look like any error. */
function classify(text: string): ErrorClass | undefined {
	const code = tonumber(capture(text, "^(%d%d%d):"));
	const innerCode = tonumber(capture(text, "^Error code: (%d+)"));
	const row = ERROR_ROWS.find(
		({ codes, innerCodes, names, phrases }) =>
			(code !== undefined && codes?.includes(code)) ||
			(innerCode !== undefined && innerCodes?.includes(innerCode)) ||
			names?.some((name) => capture(text, `^${name}%f[%A]`) !== undefined) ||
			phrases?.some((phrase) => capture(text, `^${phrase}`) !== undefined),
	);
	return row?.is;
}

/** What a 502 wraps. Its reason comes before its inner code, because one code can cover several throttles. */
function classifyRejection(text: string): ErrorClass | undefined {
	const inner = capture(text, "API Services rejected [%a ]*request with error[.:]? *(.*)$");
	if (inner === undefined) return undefined;
	return classify(capture(inner, "^Error code: %d+ Reason: (.*)$") ?? "") ?? classify(inner);
}

/** A script's path can hold spaces, but a sentence before the `:line:` means that this is a key's name. */
function afterScriptPrefix(text: string): string | undefined {
	const [path, rest] = text.match("^([^:=]+):%d+: (.*)$") as LuaTuple<[string?, string?]>;
	return path === undefined || capture(path, "%. ") !== undefined ? undefined : rest;
}

function findRequestType(text: string): RequestType | undefined {
	const [squeezed] = text.lower().gsub(" ", "");
	return REQUEST_TYPES.find((name) => capture(squeezed, name.lower()) !== undefined);
}

/** Types whatever an engine call threw. It never throws, and what it does not know may have been applied. */
export function parseError(thrown: unknown): EngineError {
	const cause = describeThrown(thrown);
	let text = cause.sub(1, INSPECTED_BYTES);
	while (true) {
		const rest = afterScriptPrefix(text) ?? capture(text, "^DataStoreService: (.*)$");
		if (rest === undefined) break;
		text = rest;
	}
	const code = tonumber(capture(text, "^(%d%d%d):"));
	const wraps = code === REJECTED || (capture(text, "^RequestRejected") ?? capture(text, "^API ")) !== undefined;
	const found = (wraps ? classifyRejection(text) : classify(text)) ?? BACKEND_FAULT;
	const requestType = found.throttle === undefined ? undefined : findRequestType(text);
	return { ...found, code, cause, requestType };
}

export function asProblem(failure: EngineError): Problem {
	return new Problem({ ...failure, reason: `${failure.reason} (${failure.cause})` });
}
