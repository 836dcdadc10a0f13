import { Difference, JournalEntry, Splice } from "../../shared/journalFormat";
import { ProfileRecord } from "../../shared/profileFormat";

type Table = Map<unknown, unknown>;

function splice(items: defined[], [, , position, removed, added]: Splice): void {
	const rest = items.move(position - 1 + removed, items.size() - 1, 0, []);
	while (items.size() >= position) items.pop();
	for (const list of [added as defined[], rest]) list.move(0, list.size() - 1, items.size(), items);
}

/** Tables are copied on the way down, once each, so the record and the entry stay as they are. */
function apply(root: Table, difference: Difference, copies: Set<unknown>): void {
	const path = difference[1];
	const isSplice = difference[3] !== undefined;
	let at = root;
	for (const depth of $range(0, path.size() - (isSplice ? 1 : 2))) {
		let child = at.get(path[depth]);
		if (!copies.has(child)) {
			child = typeIs(child, "table") ? table.clone(child) : {};
			copies.add(child);
			at.set(path[depth], child);
		}
		at = child as Table;
	}
	if (isSplice) splice(at as unknown as defined[], difference as Splice);
	else at.set(path[path.size() - 1], difference[2]);
}

/** The record without the messages whose effect is in its data. */
export function withoutOpened(record: ProfileRecord, opened: Readonly<Record<string, unknown>>): ProfileRecord {
	return { ...record, inbox: record.inbox?.filter(({ id }) => opened[id] === undefined) };
}

/** A locked record with what its session journalled after writing it. */
export function applyEntry(record: ProfileRecord, entry: JournalEntry | undefined): ProfileRecord {
	const saved = record.lock?.revision ?? 0;
	if (entry === undefined || entry.revision <= saved) return record;
	const root = table.clone(record) as unknown as Table;
	const copies = new Set<unknown>();
	for (const difference of entry.differences) if (difference[0] > saved) apply(root, difference, copies);
	const opened = (root.get("opened") ?? {}) as Record<string, unknown>;
	root.delete("opened");
	return withoutOpened(root as unknown as ProfileRecord, opened);
}
