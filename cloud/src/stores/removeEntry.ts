import { eraseProfile } from "../profiles/erase";
import { checkGameStore } from "../profiles/journals";
import { isProfile } from "../profiles/record";
import { type Entry, type EntryApi, undefinedIfMissing, Unreadable } from "../writes/entryApi";
import type { KeyQueue } from "../writes/keyQueue";
import { repeatWhileUnchanged } from "../writes/repeatWhileUnchanged";

export type Found = Entry | "unreadable" | undefined;

class IsProfile extends Error {}

/** A refusal counts only when it is repeated, as it lets a removal go ahead with no look at a lock. */
export function findEntry(api: EntryApi, key: string, tries = 2): Promise<Found> {
	return api.read(key).catch((thrown: unknown) => {
		if (!(thrown instanceof Unreadable)) throw thrown;
		return tries > 1 ? findEntry(api, key, tries - 1) : "unreadable";
	});
}

/** Resolves to what was there. A profile is erased instead: with its key gone, `importFrom` would bring it back. */
export function removeEntry(api: EntryApi, queue: KeyQueue, key: string, evenIfHeld = false): Promise<Found> {
	checkGameStore(api.store);
	const path = api.pathOf(key);
	const etagOf = (found: Found) => (typeof found === "object" ? found.etag : found);
	return queue.run(path, () =>
		repeatWhileUnchanged<Found>(api.transport, {
			read: () => findEntry(api, key),
			isDone: (found) => found === undefined,
			check(found) {
				if (typeof found === "object" && isProfile(found.value)) throw new IsProfile();
			},
			isSame: (first, later) => etagOf(first) === etagOf(later),
			send: (beforeSend) => api.remove(key, beforeSend).catch(undefinedIfMissing),
			onDoubt: () => queue.hold(path),
		}).catch((thrown: unknown) => {
			if (thrown instanceof IsProfile) return eraseProfile(api, key, evenIfHeld);
			throw thrown;
		}),
	);
}
