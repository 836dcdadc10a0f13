import type { Transport } from "../http/transport";
import { askForRelease, eraseProfile } from "../profiles/erase";
import { isMarker, isProfile, salvageRecord } from "../profiles/record";
import { Erasures } from "../stores/erasures";
import { checkStoreExists, emptyOrderedError, firstOf } from "../stores/explainEmpty";
import { listKeys } from "../stores/listKeys";
import { findEntry, type Found, removeEntry } from "../stores/removeEntry";
import { EntryApi } from "../writes/entryApi";
import type { KeyQueue } from "../writes/keyQueue";
import { OrderedApi } from "../writes/orderedApi";
import { repeatWhileUnchanged } from "../writes/repeatWhileUnchanged";
import type { UserKey } from "./findKeys";

/** What a key held. It says nothing of the data itself, so it can be kept as the record of an erasure. */
export interface Finding {
	readonly found: "nothing" | "marker" | "value" | "profile" | "locked profile";
	readonly version?: string;
}

const SAMPLED_KEYS = 3;

function describe(entry: Found): Finding {
	if (typeof entry !== "object") return { found: entry ? "value" : "nothing" };
	const { version } = entry.info;
	if (!isProfile(entry.value)) return { found: "value", version };
	if (isMarker(entry.value)) return { found: "marker", version };
	return { found: salvageRecord(entry.value).lock ? "locked profile" : "profile", version };
}

/** A profile's marker would break a game that expects a plain value, so the store's other keys have to show which. */
async function holdsProfiles(api: EntryApi): Promise<boolean> {
	let sampled = 0;
	for await (const key of listKeys(api, {})) {
		const entry = await findEntry(api, key);
		if (typeof entry === "object") return isProfile(entry.value);
		if (++sampled === SAMPLED_KEYS) break;
	}
	return false;
}

async function eraseStandard(api: EntryApi, queue: KeyQueue, key: string, found: Found): Promise<void> {
	if (typeof found === "object" && isProfile(found.value)) {
		if (salvageRecord(found.value).lock) await askForRelease(api, key);
	} else {
		if (found) await removeEntry(api, queue, key, true);
		// A player with no profile yet would have theirs imported from the old store.
		if (!(await holdsProfiles(api))) return;
	}
	await eraseProfile(api, key, true);
}

/** The erasure is noted first, so that no kill can leave a key that is gone and that an import would bring back. */
export async function eraseKey(
	transport: Transport,
	queue: KeyQueue,
	target: UserKey,
	apply: boolean,
): Promise<Finding> {
	const { store, scope, key, ordered } = target;
	const erasures = new Erasures(transport, store, ordered);
	if (ordered) {
		const api = new OrderedApi(transport, store, scope);
		const exists = (await api.read(key)) !== undefined;
		if (!exists && !(await firstOf(api.list())) && !(await erasures.has(scope, key)))
			throw await emptyOrderedError(api);
		if (apply) await erasures.add(scope, key);
		if (apply && exists) await repeatWhileUnchanged(transport, api.replacing(key, undefined, queue));
		return { found: exists ? "value" : "nothing" };
	}
	const api = new EntryApi(transport, store, scope);
	const found = await findEntry(api, key);
	if (!found) await checkStoreExists(api);
	const finding = describe(found);
	if (apply) {
		await erasures.add(scope, key);
		await eraseStandard(api, queue, key, found);
	}
	return finding;
}
