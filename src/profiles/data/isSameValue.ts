//!native
//!optimize 2

type Table = Map<unknown, unknown>;

function isSameTable(sealed: Table, value: Table): boolean {
	if (getmetatable(value) !== undefined) return false;
	let count = 0;
	for (const [key, item] of sealed) {
		const other = value.get(key);
		count += 1;
		if (typeIs(item, "table")) {
			if (!typeIs(other, "table")) return false;
			if (!rawequal(item, other) && !isSameTable(item as Table, other as Table)) return false;
		} else if (item !== other && !isSameValue(item, other)) {
			return false;
		}
	}
	for (const [] of value) count -= 1;
	return count === 0;
}

/** Whether `value` holds what `sealed` does. It goes no deeper than `sealed`, so a cycle in `value` does no harm. */
export function isSameValue(sealed: unknown, value: unknown): boolean {
	if (sealed === value) return true;
	if (typeIs(sealed, "buffer")) return typeIs(value, "buffer") && buffer.tostring(sealed) === buffer.tostring(value);
	return typeIs(sealed, "table") && typeIs(value, "table") && isSameTable(sealed as Table, value as Table);
}
