import { copyValue } from "../../validation/copy";
import type { Frozen } from "./frozen";

const drafts = new WeakSet<object>();

/** Gives `edit` a mutable copy of frozen data, and returns that copy. */
export function edited<T extends object>(data: Frozen<T>, edit: (draft: T) => unknown): Frozen<T> {
	const draft = copyValue(data) as T;
	edit(draft);
	drafts.add(draft);
	return draft as Frozen<T>;
}

/** Whether a field that `data` lacks was removed on purpose, as opposed to being left out of a new table. */
export function isEdited(data: unknown): boolean {
	return typeIs(data, "table") && drafts.has(data);
}
