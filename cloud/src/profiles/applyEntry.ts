// The twin of the module's applyEntry. test/vectors/records.ts holds the two together.
import type { Difference, JournalEntry, Splice } from "../../../src/shared/journalFormat";
import type { ProfileRecord } from "../../../src/shared/profileFormat";
import { isTable, type Json } from "../validation/json";

/** A Luau table, which is an array or a dictionary only by the keys that it ends up with. */
type Table = Map<string | number, Table | Json>;

function toTable(value: Table | Json | undefined): Table {
	if (value instanceof Map) return value;
	if (!isTable(value)) return new Map();
	return new Map<string | number, Json>(
		Array.isArray(value) ? value.map((item, index) => [index + 1, item]) : Object.entries(value),
	);
}

function itemsOf(table: Table): (Table | Json)[] {
	const items = [];
	for (let item = table.get(1); item !== undefined; item = table.get(items.length + 1)) items.push(item);
	return items;
}

function fromTable(value: Table | Json): Json {
	if (!(value instanceof Map)) return value;
	if (value.size === 0 || value.has(1)) return itemsOf(value).map(fromTable);
	return Object.fromEntries([...value].map(([name, field]) => [name, fromTable(field)]));
}

function splice(table: Table, [, , position, removed, added]: Splice): void {
	const items = itemsOf(table);
	const spliced = [...items.slice(0, position - 1), ...(added as Json[]), ...items.slice(position - 1 + removed)];
	items.forEach((_, index) => table.delete(index + 1));
	spliced.forEach((item, index) => table.set(index + 1, item));
}

function apply(root: Table, difference: Difference): void {
	const path = [...difference[1]];
	const name = typeof difference[3] === "number" ? undefined : path.pop();
	let at = root;
	for (const step of path) {
		const child = toTable(at.get(step));
		at.set(step, child);
		at = child;
	}
	const value = (difference[2] ?? null) as Json;
	if (name === undefined) splice(at, difference as Splice);
	else if (value === null) at.delete(name);
	else at.set(name, value);
}

/** A locked record with what its session journalled after writing it. */
export function applyEntry(record: ProfileRecord, entry: JournalEntry | undefined): ProfileRecord {
	const saved = record.lock?.revision ?? 0;
	if (entry === undefined || entry.revision <= saved) return record;
	const root = toTable(record as unknown as Json);
	for (const difference of entry.differences) if (difference[0] > saved) apply(root, difference);
	const opened = toTable(root.get("opened"));
	root.delete("opened");
	const applied = fromTable(root) as unknown as ProfileRecord;
	return applied.inbox ? { ...applied, inbox: applied.inbox.filter(({ id }) => !opened.has(id)) } : applied;
}
