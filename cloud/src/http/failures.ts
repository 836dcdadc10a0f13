import { z } from "zod";
import type { ErrorKind } from "../../../src/shared/result";
import { CloudError, describeThrown } from "../errors";

const MAX_CAUSE_LENGTH = 300;

/** Failures that come before any byte of the request has left. */
const NEVER_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT/;

const errorBody = z.union([
	z.object({ code: z.unknown().optional(), message: z.string() }).transform(({ code, message }) => [code, message]),
	z.object({ errors: z.array(z.object({ message: z.string() })) }).transform(({ errors }) => [errors[0]?.message]),
]);

const networkFault = z.object({ cause: z.object({ code: z.string().optional(), message: z.string() }) });

export function parseOrUndefined(text: string): unknown {
	try {
		return JSON.parse(text);
	} catch {
		return undefined;
	}
}

function classify(status: number): [kind: ErrorKind, advice: string] {
	if (status < 400)
		return ["accessDenied", "Redirects are not followed, to keep the API key safe. Check the base URL."];
	if (status === 401) return ["accessDenied", "Check the API key: one that is unused for 60 days lapses."];
	if (status === 403) return ["accessDenied", "Check the universe ID, and the key's permissions and IP range."];
	if (status === 404) return ["notFound", "Check the universe ID and the names."];
	if (status === 429) return ["throttled", "Lower the rate, or try again later."];
	if (status === 408 || status === 499) return ["timeout", "Try again later."];
	return status >= 500 ? ["unavailable", "Try again later."] : ["invalidArgument", "It refused the request."];
}

/** `hide` takes the API key out of text that came from elsewhere. */
export function replyFailure(status: number, text: string, isWrite: boolean, hide: (text: string) => string) {
	const parts = errorBody.safeParse(parseOrUndefined(text)).data;
	const cause = hide(parts?.filter(Boolean).join(": ") ?? text).slice(0, MAX_CAUSE_LENGTH);
	const [kind, advice] = classify(status);
	const outcome = isWrite && (kind === "timeout" || kind === "unavailable") ? "unknown" : "notApplied";
	const message = `Open Cloud answered ${status}${cause && ` (${cause})`}. ${advice}`;
	return new CloudError(kind, message, { status, cause, outcome });
}

export function networkFailure(thrown: unknown, isWrite: boolean, origin: string): CloudError {
	const fault = networkFault.safeParse(thrown).data?.cause;
	const cause = fault?.message || fault?.code || describeThrown(thrown);
	const kind = thrown instanceof Error && thrown.name === "TimeoutError" ? "timeout" : "unavailable";
	const outcome = isWrite && !NEVER_SENT.test(fault?.code ?? "") ? "unknown" : "notApplied";
	return new CloudError(kind, `no reply came from ${origin} (${cause}).`, { cause, outcome });
}

/** Milliseconds, from a header that holds seconds or a date. */
export function readDelay(header: string | null): number | undefined {
	if (!header) return undefined;
	const delay = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
	return delay >= 0 ? delay : undefined;
}
