import { Address, describeAddress } from "./address";
import { ErrorKind, Failure, Outcome } from "../shared/result";

/** An error before it has an address and an outcome. */
export interface Problem {
	readonly kind: ErrorKind;
	/** The cause and the way out, as sentences. */
	readonly reason: string;
	readonly retryable?: boolean;
	readonly code?: number;
	readonly path?: string;
	readonly cause?: string;
}

const UNKNOWN_ADVICE = " The write may have been applied, or may still be: do not repeat it blindly.";

export function fail(address: Address, problem: Problem, outcome: Outcome = "notApplied"): Failure {
	const unknown = outcome === "unknown";
	return {
		ok: false,
		error: {
			kind: problem.kind,
			message: `${describeAddress(address)}: ${problem.reason}${unknown ? UNKNOWN_ADVICE : ""}`,
			outcome,
			retryable: problem.retryable === true && !unknown,
			code: problem.code,
			path: problem.path,
			cause: problem.cause,
		},
	};
}

/** Tells a problem from the good result of a check, which never has a `reason`. */
export function isProblem<T>(checked: T | Problem): checked is Problem {
	return typeIs(checked, "table") && "reason" in checked;
}

/** The text of anything that can be thrown, even a table whose `__tostring` throws in turn. */
export function describeThrown(thrown: unknown): string {
	const message = typeIs(thrown, "table") ? rawget(thrown, "message") : undefined;
	const [ok, text] = pcall(() => tostring(message ?? thrown));
	return ok ? text : `a ${typeOf(thrown)}`;
}
