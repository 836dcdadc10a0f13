//!native
//!optimize 2

/** Counts table entries visited by copies and checks, so that long work can stop before it stalls a frame. */
export const meter = { visited: 0 };

/** A few milliseconds of native Luau, which leaves most of the frame to the game. */
export const VISITS_PER_FRAME = 20_000;

export function copyBuffer(source: buffer): buffer {
	const copy = buffer.create(buffer.len(source));
	buffer.copy(copy, 0, source);
	return copy;
}

function copyTable(source: Map<unknown, unknown>): object {
	const copy = table.clone(source);
	let visited = 1;
	for (const [key, value] of source) {
		visited += 1;
		if (typeIs(value, "table")) copy.set(key, copyTable(value as Map<unknown, unknown>));
		else if (typeIs(value, "buffer")) copy.set(key, copyBuffer(value));
	}
	meter.visited += visited;
	return copy;
}

/** A copy that shares nothing. The value came from Roblox or passed `capture`, so it has no cycle. */
export function copyValue<T>(value: T): T {
	if (typeIs(value, "table")) return copyTable(value as unknown as Map<unknown, unknown>) as T;
	return typeIs(value, "buffer") ? (copyBuffer(value) as T) : value;
}

/** Freezes a private copy in place, in which a table may stand twice. */
export function freezeDeep(value: object): void {
	if (table.isfrozen(value)) return;
	table.freeze(value);
	for (const [, item] of value as Map<unknown, unknown>) if (typeIs(item, "table")) freezeDeep(item);
}
