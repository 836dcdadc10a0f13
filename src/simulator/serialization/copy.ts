//!optimize 2
import { arrayLength, fieldName, NOT_JSON } from "./encode";

/** A deep copy of a value that `copyAsStored` made. */
export function copyValue<T>(value: T): T {
	if (typeIs(value, "buffer")) return buffer.fromstring(buffer.tostring(value)) as T;
	if (!typeIs(value, "table")) return value;
	const copy = table.clone(value as unknown as Map<unknown, unknown>);
	for (const [key, item] of copy) {
		if (typeIs(item, "table") || typeIs(item, "buffer")) copy.set(key, copyValue(item));
	}
	return copy as T;
}

/**
 * What decoding the value's JSON would give, for less work. It throws on a type that JSON lacks, as a data store
 * write does. The value must have been encoded first, which rules out cycles.
 */
export function copyAsStored(value: unknown): unknown {
	if (typeIs(value, "number") || typeIs(value, "string") || typeIs(value, "boolean")) return value;
	if (value === undefined || typeIs(value, "buffer")) return copyValue(value);
	if (!typeIs(value, "table")) error(NOT_JSON, 0);
	const length = arrayLength(value);
	if (length !== undefined) {
		// Made at its full size, so that it keeps its length across a hole.
		const items = new Array<unknown>(length);
		for (const index of $range(1, length)) rawset(items, index, copyAsStored(rawget(value, index)));
		return items;
	}
	const fields = new Map<string, unknown>();
	for (const [key, item] of pairs(value as Map<unknown, unknown>)) fields.set(fieldName(key), copyAsStored(item));
	return fields;
}
