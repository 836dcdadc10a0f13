import { CloudError } from "../errors";
import type { Transport } from "../http/transport";
import { checkGameStore } from "../profiles/journals";
import { isMarker } from "../profiles/record";
import { listEveryScope, type ScopedKey } from "../stores/listKeys";
import { findEntry } from "../stores/removeEntry";
import { checkKey, encodeName } from "../validation/names";
import { EntryApi } from "../writes/entryApi";

/** A key that may hold a user's data. */
export interface UserKey extends ScopedKey {
	readonly store: string;
	readonly ordered: boolean;
}

/** The second is how Roblox's erasure templates spell it. */
const ID = /\{(id|UserId)\}/g;

export const BARE_ID = "{id}";

function fillIn(pattern: string, userId: number): string {
	return pattern.replace(ID, String(userId));
}

export function keyFor(pattern: string, userId: number): string {
	const key = fillIn(pattern, userId);
	if (key !== pattern) return checkKey(key);
	throw new CloudError("invalidArgument", `the key pattern ${pattern} has no {id}, so it names no one player's key.`);
}

/** Reads `NAME`, whose keys are bare user IDs, or `NAME=PATTERN`. The ID may be in the name or the scope instead. */
export function namedKey(text: string, scope: string, ordered: boolean, userId: number): UserKey {
	const at = text.lastIndexOf("=");
	if (at < 0 && fillIn(text, userId) !== text) {
		throw new CloudError("invalidArgument", `${text}: put = before the key pattern, as in Players=Player_{id}.`);
	}
	const [name, pattern] = at < 0 ? [text, BARE_ID] : [text.slice(0, at), text.slice(at + 1)];
	const place = { store: fillIn(name, userId), scope: fillIn(scope, userId), ordered };
	checkGameStore(place.store);
	encodeName(place.store, "store name");
	const isOwnPlace = place.store !== name || place.scope !== scope;
	return { ...place, key: isOwnPlace ? checkKey(fillIn(pattern, userId)) : keyFor(pattern, userId) };
}

/**
 * The keys, in every scope of a store, that have the ID in their name. A number in a name could be a guild's or an
 * item's, so a key counts as the user's only if it is tagged with them alone, or is `expected` and has no other tags.
 */
export async function searchStore(transport: Transport, store: string, userId: number, expected: readonly string[]) {
	const mention = new RegExp(`(?<!\\d)${userId}(?!\\d)`);
	const found: { key: UserKey; isTheirs: boolean }[] = [];
	for await (const { scope, key } of listEveryScope(new EntryApi(transport, store))) {
		if (!mention.test(`${store}/${scope}/${key}`)) continue;
		const entry = await findEntry(new EntryApi(transport, store, scope), checkKey(key));
		if (!entry) continue;
		const users = entry === "unreadable" ? [] : entry.info.userIds;
		const isErased = entry !== "unreadable" && isMarker(entry.value);
		const isTheirs = users.length > 0 ? users.every((id) => id === userId) : isErased || expected.includes(key);
		found.push({ key: { store, scope, key, ordered: false }, isTheirs });
	}
	return found;
}
