//!native
//!optimize 2
import { isProblem, Problem } from "../../engine/problem";
import { Path } from "../../shared/journalFormat";
import { MAX_DEPTH } from "../../shared/limits";
import { MAX_PROFILE_BYTES } from "../../shared/profileFormat";
import { freezeDeep } from "../../validation/copy";
import { countBytes } from "../../validation/jsonBytes";
import { holdsBuffers, sealedBytes, sealedHeight, sealTable, walk } from "../../validation/walk";
import { isSameValue } from "./isSameValue";

type Table = Map<unknown, unknown>;

/** A difference that has no revision yet, with about the size of its JSON. */
export interface Found {
	readonly path: Path;
	/** For a splice, the items that are put in. */
	readonly value: unknown;
	readonly bytes: number;
	readonly position?: number;
	readonly removed?: number;
}

export interface Resealed {
	readonly value: object;
	readonly differences: Found[];
}

/** A difference's brackets, revision and positions. */
const DIFFERENCE_BYTES = 16;
/** How far along an array to look for an item that has moved. */
const LOOKAHEAD = 8;
/** The first fields of a table are looked at for their size. Past them, the table is wide and its items are small. */
const NARROW_FIELDS = 16;
const SMALL_BYTES = 1000;

/** The holder of data that is only read. Sealing costs more than checking, and serves only later changes. */
export const VIEWER = "view";

// One pass's state. A pass neither yields nor runs the game's code, so two never overlap.
let owner = "";
let path: (string | number)[] = [];
let found: Found[] = [];
let foundBytes = 0;
let freshBytes = 0;
/** Set at the first thing that cannot be stored. A plain walk then says what it is. */
let isBroken = false;

/** Checks and freezes a copy of data. What was sealed before is neither copied nor checked again. */
export function seal(data: unknown, holder: string): object | Problem {
	if (!typeIs(data, "table")) {
		const reason = `a profile's data must be a table, and this is of type ${typeOf(data)}.`;
		return new Problem({ kind: "invalidValue", reason });
	}
	const plain = holder === VIEWER ? walk(data, MAX_PROFILE_BYTES) : undefined;
	// A count is never below what sealing counts, so a view refuses the same data as a load.
	if (plain !== undefined && !isProblem(plain) && countBytes(plain.value).most <= MAX_PROFILE_BYTES) {
		freezeDeep(plain.value as object);
		return plain.value as object;
	}
	const walked = walk(data, MAX_PROFILE_BYTES, holder);
	return isProblem(walked) ? walked : (walked.value as object);
}

function note(value: unknown, position?: number, removed?: number): void {
	let bytes = DIFFERENCE_BYTES + (value === undefined ? 0 : sealedBytes(value));
	for (const key of path) bytes += typeIs(key, "string") ? key.size() + 3 : 5;
	found.push({ path: table.clone(path), value, bytes, position, removed });
	foundBytes += bytes;
}

function sealFresh(value: unknown): unknown {
	if (typeIs(value, "number") && value - value === 0) return value;
	const walked = value === undefined || isBroken ? undefined : walk(value as defined, MAX_PROFILE_BYTES, owner);
	if (walked !== undefined && !isProblem(walked)) {
		freshBytes += walked.bytes;
		if (freshBytes <= 2 * MAX_PROFILE_BYTES) return walked.value;
	}
	isBroken = true;
	return false;
}

/** A table's new size and height, worked out from its old ones and from the items that went and came. */
class Tally {
	private bytes: number;
	private height: number;
	private hasBuffers: boolean;

	public constructor(old: object) {
		this.bytes = sealedBytes(old);
		this.height = sealedHeight(old);
		this.hasBuffers = holdsBuffers(old);
	}

	/** `name` is absent in an array. */
	public swap(gone: unknown, come: unknown, name?: unknown): void {
		const around =
			1 + (typeIs(name, "string") && (gone === undefined || come === undefined) ? sealedBytes(name) + 1 : 0);
		if (gone !== undefined) this.bytes -= sealedBytes(gone) + around;
		if (come === undefined) return;
		this.bytes += sealedBytes(come) + around;
		if (typeIs(come, "table")) this.height = math.max(this.height, sealedHeight(come) + 1);
		this.hasBuffers ||= holdsBuffers(come);
	}

	public finish(copy: object): object {
		if (this.height > MAX_DEPTH || this.bytes > MAX_PROFILE_BYTES) isBroken = true;
		if (!isBroken) sealTable(copy, math.max(2, this.bytes), this.height, this.hasBuffers ? owner : undefined);
		return copy;
	}
}

function resealItem(key: unknown, old: unknown, value: unknown): unknown {
	path.push(key as string);
	const sealed = resealValue(old, value);
	path.pop();
	return sealed;
}

function resealFields(old: Table, fields: Table): object {
	let copy: Table | undefined;
	let tally: Tally | undefined;
	let kept = 0;
	for (const [name, value] of fields) {
		const before = old.get(name);
		if (before !== undefined) kept += 1;
		if (value === before) continue;
		// A plain comparison is the quickest way past what is equal, but reads twice what is not. So it is for small items.
		const isSmall = typeIs(before, "table") && (kept > NARROW_FIELDS || sealedBytes(before) < SMALL_BYTES);
		if (isSmall && isSameValue(before, value)) continue;
		if (before === undefined && (!typeIs(name, "string") || sealFresh(name) === false)) isBroken = true;
		const sealed = isBroken ? before : resealItem(name, before, value);
		if (isBroken) return old;
		if (sealed === before) continue;
		(copy ??= table.clone(old)).set(name, sealed);
		(tally ??= new Tally(old)).swap(before, sealed, name);
	}
	for (const [] of old) kept -= 1;
	if (kept < 0) {
		for (const [name, before] of old) {
			if (fields.has(name)) continue;
			path.push(name as string);
			note(undefined);
			path.pop();
			(copy ??= table.clone(old)).delete(name);
			(tally ??= new Tally(old)).swap(before, undefined, name);
		}
	}
	return copy === undefined ? old : tally!.finish(copy);
}

/** Where two arrays differ: how many items were removed there (above 0) or added (below 0), if any. */
function findShift(old: defined[], items: defined[], from: number, to: number): number {
	const surplus = old.size() - from - (items.size() - to);
	if (from === old.size() || to === items.size()) return surplus;
	const lineUp = (shift: number) =>
		shift > 0 ? isSameValue(old[from + shift], items[to]) : isSameValue(old[from], items[to - shift]);
	if (surplus !== 0 && lineUp(surplus)) return surplus;
	if (isSameValue(old[from + 1], items[to + 1])) return 0;
	for (const shift of $range(1, LOOKAHEAD)) {
		if (lineUp(shift)) return shift;
		if (lineUp(-shift)) return -shift;
	}
	return 0;
}

function resealArray(old: defined[], items: defined[]): object {
	const [oldSize, size] = [old.size(), items.size()];
	let count = 0;
	for (const [index] of items as unknown as Table) {
		count += 1;
		if (index !== count && !(typeIs(index, "number") && index >= 1 && index <= size && index % 1 === 0))
			isBroken = true;
	}
	if (count !== size) isBroken = true;

	const copy: defined[] = [];
	let tally: Tally | undefined;
	let [from, to] = [0, 0];
	while (!isBroken) {
		const [runFrom, runTo] = [from, to];
		while (from < oldSize && to < size && (rawequal(old[from], items[to]) || isSameValue(old[from], items[to]))) {
			from += 1;
			to += 1;
		}
		const isAtEnd = from === oldSize && to === size;
		if (isAtEnd && tally === undefined) break;
		old.move(runFrom, from - 1, runTo, copy);
		if (isAtEnd) return tally!.finish(copy);

		tally ??= new Tally(old);
		const shift = findShift(old, items, from, to);
		if (shift === 0) {
			copy[to] = resealItem(to + 1, old[from], items[to]) as defined;
			if (!isBroken) tally.swap(old[from], copy[to]);
			from += 1;
			to += 1;
			continue;
		}
		const added = sealFresh(items.move(to, to - shift - 1, 0, [])) as defined[];
		if (isBroken) break;
		note(added, to + 1, math.max(0, shift));
		for (const _ of $range(1, shift)) tally.swap(old[from++], undefined);
		for (const item of added) tally.swap(undefined, (copy[to++] = item));
	}
	return old;
}

/** The sealed form of `value`, which is `old` itself if nothing differs. */
function resealValue(old: unknown, value: unknown): unknown {
	if (
		typeIs(old, "table") &&
		typeIs(value, "table") &&
		next(old)[0] !== undefined &&
		getmetatable(value) === undefined
	) {
		const isArray = (old as defined[]).size() > 0;
		if (isArray === (value as defined[]).size() > 0) {
			const [count, bytes] = [found.size(), foundBytes];
			const sealed = isArray
				? resealArray(old as defined[], value as defined[])
				: resealFields(old as Table, value as Table);
			// So much has changed that the whole table says it in fewer bytes.
			if (!isBroken && found.size() - count > 1 && foundBytes - bytes > sealedBytes(sealed)) {
				while (found.size() > count) found.pop();
				foundBytes = bytes;
				note(sealed);
			}
			return sealed;
		}
	}
	if (isSameValue(old, value)) return old;
	const sealed = sealFresh(value);
	if (!isBroken) note(sealed);
	return sealed;
}

/** Reseals the one item that `way` leads to, and looks at nothing beside it. */
function resealAlong(old: unknown, way: Path, depth: number, value: unknown): unknown {
	if (depth === way.size()) return resealValue(old, value);
	const key = way[depth];
	const before = (old as Table).get(key);
	path.push(key);
	const sealed = resealAlong(before, way, depth + 1, value);
	path.pop();
	if (isBroken || sealed === before) return old;
	const tally = new Tally(old as object);
	tally.swap(before, sealed);
	return tally.finish(table.clone(old as Table).set(key, sealed));
}

function replaceAlong(old: unknown, way: Path, depth: number, value: unknown): unknown {
	if (depth === way.size()) return value;
	return table
		.clone(old as Table)
		.set(way[depth], replaceAlong((old as Table).get(way[depth]), way, depth + 1, value));
}

/**
 * Seals `value` as the successor of the sealed table `old`, or of the item in it that `way` leads to, and finds what
 * differs. Only that is checked and copied: whatever is equal keeps its old identity.
 */
export function reseal(field: string, old: object, value: unknown, holder: string, way: Path = []): Resealed | Problem {
	owner = holder;
	path = [field];
	found = [];
	foundBytes = 0;
	freshBytes = 0;
	isBroken = way.isEmpty() && !typeIs(value, "table");
	let sealed = isBroken ? old : (resealAlong(old, way, 0, value) as object);
	if (isBroken) {
		const whole = seal(replaceAlong(old, way, 0, value), holder);
		if (isProblem(whole)) return whole;
		// Heights never fall as items go, so a value near the limit of depth can be sound after all.
		sealed = whole;
		path = [field];
		found = [];
		note(whole);
	}
	const differences = found;
	found = [];
	return { value: sealed, differences };
}
