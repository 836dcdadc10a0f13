//!native
//!optimize 2

type Table = Map<unknown, unknown>;

/** Whether `value` holds what `sealed` does. It goes no deeper than `sealed`, so a cycle in `value` does no harm. */
export function isSameValue(sealed: unknown, value: unknown): boolean {
	if (sealed === value) return true;
	if (typeIs(sealed, "buffer")) return typeIs(value, "buffer") && buffer.tostring(sealed) === buffer.tostring(value);
	if (!typeIs(sealed, "table") || !typeIs(value, "table") || getmetatable(value) !== undefined) return false;
	let count = 0;
	for (const [key, item] of sealed as Table) {
		const other = (value as Table).get(key);
		if (item !== other && !isSameValue(item, other)) return false;
		count += 1;
	}
	for (const [] of value as Table) count -= 1;
	return count === 0;
}
