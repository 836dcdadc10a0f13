import { copyValue } from "../../validation/copy";
import type { Thawed } from "./frozen";

const drafts = new WeakSet<object>();

/** Gives `edit` a mutable copy of frozen data, and returns that copy. */
export function edited<T extends object>(data: T, edit: (draft: Thawed<T>) => unknown): T {
	const draft = copyValue(data);
	edit(draft as Thawed<T>);
	drafts.add(draft);
	return draft;
}

/** Whether a field that `data` lacks was removed on purpose, as opposed to being left out of a new table. */
export function isEdited(data: unknown): boolean {
	return typeIs(data, "table") && drafts.has(data);
}
