// What becomes of a profile when a whole value is written over it.
import { MAX_DEPTH } from "../../../src/shared/limits";
import { FORMAT_FIELD, MAX_PROFILE_BYTES, type ProfileRecord } from "../../../src/shared/profileFormat";
import { RECORD_FIELDS, restoreRecord } from "../../../src/shared/recordRules";
import { isTable, type Json, type Path } from "../validation/json";
import { captureValue, valueError } from "../validation/value";
import { findRecordFault, isProfile, salvageRecord, toJson } from "./record";

/** A message's body lies inside the record, its inbox and the message. */
const RECORD_LEVELS = 3;

/** A lock belongs to the session that took it, so no copy of a profile keeps one. */
export function withoutLock(value: Json): Json {
	if (!isProfile(value)) return value;
	const { lock, ...rest } = value;
	return lock === undefined ? value : rest;
}

export function captureData(data: unknown, path: Path = []): Json & object {
	const copy = captureValue(data, path, { maxBytes: MAX_PROFILE_BYTES });
	if (!isTable(copy)) throw valueError(path, "must be an object, because it is a profile's data.");
	if (isProfile(copy)) throw valueError(path, "is a whole profile, where only its data belongs.");
	return copy;
}

function readCopy(value: Json, path: Path = []): ProfileRecord {
	const fault = findRecordFault(value);
	if (fault) throw valueError(path, `is a profile that the game could not load: ${fault}.`);
	return salvageRecord(value);
}

/** A private copy of a value that is to be stored whole. A profile must be one that the module can load. */
export function captureWhole(given: unknown, path: Path = []): Json {
	if (!isProfile(given)) return captureValue(given, path);
	const value = withoutLock(captureValue(given, path, { maxDepth: MAX_DEPTH + RECORD_LEVELS }));
	const { data } = readCopy(value, path);
	if (data !== undefined) captureData(data, [...path, "data"]);
	return value;
}

function joined<T>(copied: readonly T[] | undefined, stored: readonly T[] | undefined, idOf: (item: T) => string) {
	if (!copied || !stored) return stored ?? copied;
	const known = new Set(stored.map(idOf));
	return [...copied.filter((item) => !known.has(idOf(item))), ...stored];
}

/** A profile that has data is the judge of its own mail. One that has none would lose the copy's. */
function merge(copy: ProfileRecord, stored: Json | undefined, addsMail: boolean): Json {
	const blank = { ...copy, data: undefined, lock: undefined, gifts: undefined, leftovers: undefined };
	let current = isProfile(stored) ? salvageRecord(stored) : blank;
	if (copy.data === undefined && current.data !== undefined) {
		throw valueError([], "is a profile with no data, and would wipe this player's. To do that, use remove.");
	}
	current = { ...current, purchases: joined(copy.purchases, current.purchases, (id) => id) };
	if (addsMail || current.data === undefined) {
		current = {
			...current,
			inbox: joined(copy.inbox, current.inbox, ({ id }) => id),
			received: copy.received && current.received ? { ...copy.received, ...current.received } : current.received,
			erased: current.erased ?? copy.erased,
		};
	}
	return toJson(restoreRecord(current, copy));
}

function checkPlain(value: Json, stored: Json | undefined): Json {
	if (!isProfile(stored)) return value;
	throw valueError([], "is not a profile, and would replace one. To change a profile's data, use transform.");
}

/** What to store for a copy from a file or an earlier version. Its gifts are never sent again. */
export function putBack(copy: Json, stored: Json | undefined): Json {
	return isProfile(copy) ? merge(readCopy(withoutLock(copy)), stored, false) : checkPlain(copy, stored);
}

/** What to store for a value that the caller has written out. The fields of a profile that it leaves out stay. */
export function replace(value: Json, stored: Json | undefined): Json {
	if (!isProfile(value)) return checkPlain(value, stored);
	const isStray = (name: string) => name !== FORMAT_FIELD && !RECORD_FIELDS.some(([field]) => field === name);
	const stray = Object.keys(value).find((name) => isStray(name) && !(isProfile(stored) && name in stored));
	if (stray) throw valueError([stray], "is no field of a profile. The player's own fields belong in data.");
	return merge({ ...salvageRecord(stored), data: undefined, ...readCopy(value) }, stored, true);
}
