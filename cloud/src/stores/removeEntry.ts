import { eraseProfile } from "../profiles/erase";
import { checkGameStore } from "../profiles/journals";
import { isProfile } from "../profiles/record";
import { type Entry, type EntryApi, readTwice, undefinedIfMissing, Unreadable } from "../writes/entryApi";
import type { KeyQueue } from "../writes/keyQueue";
import { repeatWhileUnchanged } from "../writes/repeatWhileUnchanged";

export type Found = Entry | "unreadable" | undefined;

class IsProfile extends Error {}

export function findEntry(api: EntryApi, key: string): Promise<Found> {
	return readTwice(() => api.read(key)).catch((thrown: unknown) => {
		if (thrown instanceof Unreadable) return "unreadable";
		throw thrown;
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
