import { Address } from "../engine/address";
import { fail, isProblem, Problem } from "../engine/problem";
import { KeyInfo, Result } from "../shared/result";
import { copyValue } from "../validation/copy";
import { Tags } from "../validation/tags";
import { Captured } from "../validation/values";
import { Entry } from "./entry";

/** What a step made of the entry: something to write, or just something to tell its caller. */
export type StepResult =
	| { readonly is: "write"; readonly content: Captured; readonly tags?: Tags }
	| { readonly is: "answer"; readonly value: unknown; readonly cancelled?: true };

/** What one call does with a key's content. It may run many times, and never changes the entry that it is given. */
export type Step = (entry: Entry) => StepResult | Problem;

export function write(content: Captured, tags?: Tags): StepResult {
	return { is: "write", content, tags };
}

export function answer(value: unknown): StepResult {
	return { is: "answer", value };
}

/** What the caller of a step is told. */
export function toResult(address: Address, made: StepResult | Problem, info: KeyInfo | undefined): Result<unknown> {
	if (isProblem(made)) return fail(address, made);
	if (made.is === "write") return { ok: true, value: made.content.value, info: copyValue(info) };
	return { ok: true, value: made.value, info: copyValue(info), cancelled: made.cancelled };
}
