import type { ErrorKind, Outcome, Result, StoreError, Success } from "../../src/shared/result";

type Details = Partial<Pick<StoreError, "outcome" | "code" | "path" | "cause">> & { readonly status?: number };

const PASSING_KINDS: readonly ErrorKind[] = ["throttled", "timeout", "unavailable", "locked"];

/** The module's `StoreError` as an exception. Listings and mistakes in set-up throw it. */
export class CloudError extends Error implements StoreError {
	override readonly name = "CloudError";
	readonly kind: ErrorKind;
	readonly outcome: Outcome;
	readonly retryable: boolean;
	readonly code?: number;
	readonly path?: string;
	override readonly cause?: string;
	/** The HTTP status, if Open Cloud answered. */
	readonly status?: number;

	constructor(kind: ErrorKind, message: string, details: Details = {}) {
		super(message);
		this.kind = kind;
		this.outcome = details.outcome ?? "notApplied";
		this.retryable = this.outcome === "notApplied" && PASSING_KINDS.includes(kind);
		this.code = details.code;
		this.path = details.path;
		this.cause = details.cause;
		this.status = details.status;
	}

	/** The same error, with the store, key or line that it concerns in front. */
	about(subject: string): CloudError {
		return new CloudError(this.kind, `${subject}: ${this.message}`, this);
	}

	toJSON(): StoreError {
		const { kind, message, outcome, retryable, code, path, cause } = this;
		return { kind, message, outcome, retryable, code, path, cause };
	}
}

/** An entry that a job leaves for a later run, though nothing is wrong. */
export class Skipped extends CloudError {}

/** An entry that a job must never write. */
export class LeftOut extends CloudError {}

export function describeThrown(thrown: unknown): string {
	return thrown instanceof Error ? thrown.message : String(thrown);
}

/** For `catch` blocks that handle only our own errors: anything else is a fault that must surface. */
export function expected(thrown: unknown): CloudError {
	if (thrown instanceof CloudError) return thrown;
	throw thrown;
}

export function unconfirmed(reason: string, cause?: CloudError): CloudError {
	const message = `the write may or may not have happened: ${reason}. Check the entry before you repeat it.`;
	return new CloudError("unconfirmed", message, { outcome: "unknown", cause: cause?.message });
}

export async function toResult<T>(subject: string, call: () => Promise<Omit<Success<T>, "ok">>): Promise<Result<T>> {
	try {
		return { ok: true, ...(await call()) };
	} catch (thrown) {
		return { ok: false, error: expected(thrown).about(subject).toJSON() };
	}
}

export function unwrap<T>(result: Result<T>): Success<T> {
	if (result.ok) return result;
	throw new CloudError(result.error.kind, result.error.message, result.error);
}
