// A template's fields are filled in once. A record's `defaults` names those that have been, as a tree.
import { isSameValue } from "./isSameValue";

type Fields = ReadonlyMap<string, unknown>;

const NONE: Fields = new Map();

/** Arrays are a player's own: only named fields have defaults. */
export function asFields(value: unknown): Fields | undefined {
	return typeIs(value, "table") && (value as defined[]).isEmpty() ? (value as Fields) : undefined;
}

/**
 * Adds the template's fields that `data` lacks, without changing it. A field that was `filled` once was removed in
 * play, and filling it again would hand out a sold starter item on every join. So that is left to `refills`.
 */
export function fillDefaults(data: unknown, template: unknown, filled: unknown, refills: () => boolean): unknown {
	const fields = asFields(data);
	const defaults = asFields(template);
	if (fields === undefined || defaults === undefined) return data;
	let result: Map<string, unknown> | undefined;
	for (const [name, fallback] of defaults) {
		const current = fields.get(name);
		const wasFilled = asFields(filled)?.get(name);
		if (current === undefined && wasFilled !== undefined && !refills()) continue;
		const value = current === undefined ? fallback : fillDefaults(current, fallback, wasFilled, refills);
		if (value === current) continue;
		result ??= table.clone(fields as Map<string, unknown>);
		result.set(name, value);
	}
	return result ?? data;
}

/** The tree of names in `filled`, with the template's added. An older server's template must not shrink it. */
export function noteDefaults(template: unknown, filled: unknown): object {
	const names = table.clone((asFields(filled) ?? NONE) as Map<string, unknown>);
	for (const [name, fallback] of asFields(template) ?? NONE) {
		names.set(name, noteDefaults(fallback, names.get(name)));
	}
	return names;
}

/** The path of a field that `template` names, and that `before` has and `after` lacks. */
export function findDropped(template: unknown, before: unknown, after: unknown): string[] | undefined {
	const [old, fields] = [asFields(before), asFields(after)];
	if (old === undefined || fields === undefined) return undefined;
	for (const [name, fallback] of asFields(template) ?? NONE) {
		const [was, is] = [old.get(name), fields.get(name)];
		if (was === is || was === undefined) continue;
		const rest = is === undefined ? [] : findDropped(fallback, was, is);
		if (rest !== undefined) return [name, ...rest];
	}
	return undefined;
}

/** A table from which play has removed fields that were filled in. */
interface Gap {
	readonly way: readonly string[];
	readonly names: readonly string[];
	/** The table as it is stored, and the copy of it that the migrations are given. */
	readonly stored: Fields;
	readonly given: Fields;
}

export function findGaps(
	filled: unknown,
	stored: unknown,
	given: unknown,
	way: string[] = [],
	gaps: Gap[] = [],
): Gap[] {
	const fields = asFields(stored);
	if (fields === undefined) return gaps;
	const names: string[] = [];
	for (const [name, below] of asFields(filled) ?? NONE) {
		if (!fields.has(name)) names.push(name);
		else findGaps(below, fields.get(name), (given as Fields).get(name), [...way, name], gaps);
	}
	if (!names.isEmpty()) gaps.push({ way, names, stored: fields, given: given as Fields });
	return gaps;
}

function follow(data: unknown, way: readonly string[]): Fields | undefined {
	return asFields(way.reduce((at: unknown, name) => asFields(at)?.get(name), data));
}

/** The way to the first table that `matches`, among those for which the template has defaults. */
function search(
	data: unknown,
	template: unknown,
	matches: (fields: Fields, defaults: Fields) => boolean,
): readonly string[] | undefined {
	const [fields, defaults] = [asFields(data), asFields(template)];
	if (fields === undefined || defaults === undefined) return undefined;
	if (matches(fields, defaults)) return [];
	for (const [name, fallback] of defaults) {
		const rest = search(fields.get(name), fallback, matches);
		if (rest !== undefined) return [name, ...rest];
	}
	return undefined;
}

/**
 * What counts as filled once the migrations have made `data`. A field that they dropped does not, so a later template
 * can bring it back. One that play removed still does, wherever they have moved or copied its table.
 */
export function carryGaps(gaps: readonly Gap[], data: unknown, template: unknown): object {
	const filled = new Map<string, unknown>();
	for (const { way, names, stored, given } of gaps) {
		const isCopy = (fields: Fields, defaults: Fields) =>
			names.some((name) => defaults.has(name)) && isSameValue(stored, fields);
		const isStillThere =
			follow(data, way) !== undefined && names.some((name) => follow(template, way)?.has(name) === true);
		const place =
			search(data, template, (fields) => fields === given) ??
			(isStillThere ? way : search(data, template, isCopy));
		if (place === undefined && follow(data, way) === undefined) continue;
		let node = filled;
		for (const name of place ?? way)
			node = (node.get(name) ?? node.set(name, new Map()).get(name)) as Map<string, unknown>;
		for (const name of names) node.set(name, node.get(name) ?? new Map());
	}
	return filled;
}
