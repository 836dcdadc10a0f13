import { Address, describeAddress } from "./address";
import { ErrorKind, Failure, Outcome, StoreError } from "../shared/result";

interface Details {
	readonly kind: ErrorKind;
	/** The cause and the way out, as sentences. */
	readonly reason: string;
	readonly retryable?: boolean;
	readonly code?: number;
	readonly path?: string;
	readonly cause?: string;
}

/** An error before it has an address and an outcome. Its metatable is its tag, which no stored value can imitate. */
export class Problem implements Details {
	/** Keeps the compiler from taking a plain table for a problem. */
	private readonly isProblem = true;
	public readonly kind: ErrorKind;
	public readonly reason: string;
	public readonly retryable?: boolean;
	public readonly code?: number;
	public readonly path?: string;
	public readonly cause?: string;

	public constructor(details: Details) {
		this.kind = details.kind;
		this.reason = details.reason;
		this.retryable = details.retryable;
		this.code = details.code;
		this.path = details.path;
		this.cause = details.cause;
	}
}

const UNKNOWN_ADVICE = " The write may have been applied, or may still be: do not repeat it blindly.";

/** The result is frozen, because the caller, the game's listeners and `resolve` all see the same error. */
export function fail(address: Address, problem: Problem, outcome: Outcome = "notApplied"): Failure {
	const unknown = outcome === "unknown";
	return failWith({
		kind: problem.kind,
		message: `${describeAddress(address)}: ${problem.reason}${unknown ? UNKNOWN_ADVICE : ""}`,
		outcome,
		retryable: problem.retryable === true && !unknown,
		code: problem.code,
		path: problem.path,
		cause: problem.cause,
	});
}

/** The same failure, for a caller to whom it means another outcome. */
export function withOutcome({ error: failure }: Failure, outcome: Outcome): Failure {
	const sentences = failure.message.sub(1, failure.outcome === "unknown" ? -UNKNOWN_ADVICE.size() - 1 : -1);
	if (outcome === "notApplied") return failWith({ ...failure, outcome, message: sentences });
	return failWith({ ...failure, outcome, message: sentences + UNKNOWN_ADVICE, retryable: false });
}

function failWith(failure: StoreError): Failure {
	return table.freeze({ ok: false, error: table.freeze(failure) });
}

/** Tells a problem from the good result of a check. */
export function isProblem<T>(checked: T | Problem): checked is Problem {
	return typeIs(checked, "table") && getmetatable(checked) === Problem;
}

/** The text of anything that can be thrown, even a table whose `__tostring` throws in turn. */
export function describeThrown(thrown: unknown): string {
	const message = typeIs(thrown, "table") ? rawget(thrown, "message") : undefined;
	const [ok, text] = pcall(() => tostring(message ?? thrown));
	return ok ? text : `a ${typeOf(thrown)}`;
}
