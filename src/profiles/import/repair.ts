//!native
//!optimize 2
import { showPath } from "../../validation/show";

type Table = Map<defined, unknown>;

const LARGEST_NUMBER = 1.7976931348623157e308;
const MAX_PATHS = 20;

function mend(value: unknown, way: defined[], paths: string[]): unknown {
	if (typeIs(value, "table")) return mendTable(value as Table, way, paths);
	const isBroken = value === undefined || (typeIs(value, "number") && value - value !== 0);
	if (!isBroken) return value;
	if (paths.size() < MAX_PATHS) paths.push(showPath(way));
	if (value === undefined) return false;
	return value === value ? math.sign(value as number) * LARGEST_NUMBER : 0;
}

function mendTable(source: Table, way: defined[], paths: string[]): Table {
	let copy: Table | undefined;
	const visit = (key: defined, item: unknown) => {
		way.push(key);
		const mended = mend(item, way, paths);
		way.pop();
		if (mended !== item) (copy ??= table.clone(source)).set(key, mended);
	};
	let [count, last] = [0, 0];
	for (const [key, item] of source) {
		count += 1;
		if (typeIs(key, "number") && key > last) last = key;
		if (typeIs(item, "table") || (typeIs(item, "number") && item - item !== 0)) visit(key, item);
	}
	for (const position of $range(1, last > count ? last : 0)) if (!source.has(position)) visit(position, undefined);
	return copy ?? source;
}

/**
 * Roblox hands back three things that a profile refuses. An infinity becomes the largest finite number of its sign,
 * NaN becomes 0, and a gap in an array becomes `false`. Their paths go to `paths`, and `value` stays as it is.
 */
export function repair<T>(value: T, paths: string[] = [], way: defined[] = []): T {
	return (value === undefined ? value : mend(value, way, paths)) as T;
}
