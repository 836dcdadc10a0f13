import { Problem } from "../engine/problem";
import { protect } from "./protect";

/** A check such as those of `@rbxts/t`. It returns whether the value is good, and may add a reason. */
export type Schema<T> =
	((value: unknown) => value is T) | ((value: unknown) => boolean | LuaTuple<[ok: boolean, reason?: string]>);

function judge(schema: Schema<unknown>, value: unknown): string | undefined {
	const [problem, passed, reason] = protect("schema", schema as (value: unknown) => unknown, value);
	if (problem !== undefined)
		return ` (the schema ${problem.cause === undefined ? "yielded" : `threw: ${problem.cause}`})`;
	if (passed !== undefined && passed !== false) return undefined;
	return typeIs(reason, "string") ? ` (${reason})` : "";
}

export function checkWritten(schema: Schema<unknown> | undefined, value: unknown): Problem | undefined {
	const detail = schema && judge(schema, value);
	if (detail === undefined) return undefined;
	return new Problem({
		kind: "invalidValue",
		reason: `the new value fails the schema${detail}, so nothing changed.`,
	});
}

/** A missing key has nothing to check. */
export function checkStored(schema: Schema<unknown> | undefined, value: unknown): Problem | undefined {
	const detail = value === undefined ? undefined : schema && judge(schema, value);
	if (detail === undefined) return undefined;
	const reason = `the stored value fails the schema${detail}. It is left as it is: repair it, or widen the schema.`;
	return new Problem({ kind: "invalidStoredData", reason });
}
