import { FORMAT_FIELD, FORMAT_VERSION, MAX_PROFILE_BYTES, type ProfileRecord } from "../../../src/shared/profileFormat";
import { CloudError } from "../errors";
import { isObject, type Json, type JsonObject } from "../validation/json";
import { captureValue, valueError } from "../validation/value";

type StoredProfile = JsonObject & Partial<Record<keyof ProfileRecord, Json>>;

export function isProfile(value: Json | undefined): value is StoredProfile {
	return isObject(value) && Object.hasOwn(value, FORMAT_FIELD);
}

function checkFormat(profile: StoredProfile): void {
	if (profile[FORMAT_FIELD] === FORMAT_VERSION) return;
	const format = JSON.stringify(profile[FORMAT_FIELD]);
	throw new CloudError("newerData", `the profile has format ${format}, not ${FORMAT_VERSION}. Update this tool.`);
}

/** Throws unless the stored value may be changed from outside the game. */
export function checkEditable(stored: Json | undefined): void {
	if (!isProfile(stored)) return;
	checkFormat(stored);
	if (stored.lock === undefined) return;
	throw new CloudError("locked", "a game server holds this profile. Try again once the player has left.");
}

/** A lock belongs to the session that took it, so no copy of a profile keeps one. */
export function withoutLock(value: Json): Json {
	if (!isProfile(value)) return value;
	const { lock, ...rest } = value;
	return lock === undefined ? value : rest;
}

/** What to store when `value` is to replace `stored`. */
export function guardProfile(value: Json, stored?: Json): Json {
	if (isProfile(value)) {
		checkFormat(value);
		if (value.data !== undefined) captureData(value.data, ["data"]);
		else if (isProfile(stored) && stored.data !== undefined) {
			throw valueError([], "is a profile with no data, and would wipe this player's. To do that, use remove.");
		}
	} else if (isProfile(stored)) {
		throw valueError([], "is not a profile, and would replace one. To change a profile's data, use transform.");
	}
	return withoutLock(value);
}

export function captureData(data: unknown, path: string[] = []): Json {
	const copy = captureValue(data, path, MAX_PROFILE_BYTES);
	if (typeof copy !== "object") throw valueError(path, "must be an object, because it is a profile's data.");
	if (isProfile(copy)) throw valueError(path, "is a whole profile, where only its data belongs.");
	return copy;
}

/**
 * An earlier copy of a profile, with the purchases and messages that it has now. The earlier lists would grant a
 * purchase again, deliver a message twice, or drop one that has come since.
 */
export function keepLedgers(earlier: Json, stored: Json | undefined): Json {
	if (!isProfile(earlier) || !isProfile(stored)) return earlier;
	const merged = { ...earlier };
	for (const field of ["purchases", "inbox", "erased"] satisfies (keyof ProfileRecord)[]) {
		const current = stored[field];
		if (current === undefined) delete merged[field];
		else merged[field] = current;
	}
	return merged;
}
