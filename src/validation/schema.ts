import { Problem } from "../engine/problem";
import { protect } from "./protect";
import { showPath } from "./show";

/** A check such as those of `@rbxts/t`. It returns whether the value is good, and may add a reason. */
export type Schema<T> =
	((value: unknown) => value is T) | ((value: unknown) => boolean | LuaTuple<[ok: boolean, reason?: string]>);

/** A check for each of some fields of a profile's data. A change runs only those of the fields that it changes. */
export type FieldSchemas<T> = { readonly [K in keyof T]?: Schema<T[K]> };

export type AnySchema = Schema<unknown> | FieldSchemas<Record<string, unknown>>;

type Fields = ReadonlyMap<string, unknown>;

interface Failure {
	readonly detail: string;
	readonly path?: string;
}

/** Nothing if the value passes. Otherwise what the schema said, in brackets, or else the empty string. */
function findFault(schema: Schema<unknown>, value: unknown): string | undefined {
	const [problem, passed, reason] = protect("schema", schema as (value: unknown) => unknown, value);
	if (problem !== undefined)
		return ` (the schema ${problem.cause === undefined ? "yielded" : `threw: ${problem.cause}`})`;
	if (passed !== undefined && passed !== false) return undefined;
	return typeIs(reason, "string") ? ` (${reason})` : "";
}

/** Where and how the value fails. A table of checks passes over the fields that `before` shares with it. */
function findFailure(schema: AnySchema | undefined, value: unknown, before?: object): Failure | undefined {
	if (!typeIs(schema, "table")) {
		const detail = schema && findFault(schema as Schema<unknown>, value);
		return detail === undefined ? undefined : { detail };
	}
	for (const [field, check] of schema as unknown as Map<string, Schema<unknown>>) {
		const item = (value as Fields).get(field);
		const detail =
			before !== undefined && item === (before as Fields).get(field) ? undefined : findFault(check, item);
		if (detail !== undefined) return { detail: ` at ${showPath([field])}${detail}`, path: showPath([field]) };
	}
	return undefined;
}

export function checkWritten(schema: AnySchema | undefined, value: unknown, before?: object): Problem | undefined {
	const failure = findFailure(schema, value, before);
	if (failure === undefined) return undefined;
	const reason = `the new value fails the schema${failure.detail}, so nothing changed.`;
	return new Problem({ kind: "invalidValue", reason, path: failure.path });
}

/** A missing key has nothing to check. */
export function checkStored(schema: AnySchema | undefined, value: unknown): Problem | undefined {
	const failure = value === undefined ? undefined : findFailure(schema, value);
	if (failure === undefined) return undefined;
	const reason = `the stored value fails the schema${failure.detail}. It is left as it is: repair it, or widen the schema.`;
	return new Problem({ kind: "invalidStoredData", reason, path: failure.path });
}
