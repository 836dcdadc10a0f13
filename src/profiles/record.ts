import { t } from "@rbxts/t";
import { Problem } from "../engine/problem";
import { FORMAT_FIELD, FORMAT_VERSION, ProfileRecord } from "../shared/profileFormat";

export const EMPTY_RECORD: ProfileRecord = { [FORMAT_FIELD]: FORMAT_VERSION };

const isRecord = t.interface({
	[FORMAT_FIELD]: t.literal(FORMAT_VERSION),
	data: t.optional(t.table),
	dataVersion: t.optional((version): version is number => t.integer(version) && version >= 0),
	defaults: t.optional(t.table),
	lock: t.optional(
		t.interface({ server: t.string, session: t.string, writes: t.number, interval: t.number, at: t.number }),
	),
	purchases: t.optional(t.array(t.string)),
	inbox: t.optional(t.array(t.interface({ id: t.string, body: t.any }))),
});

export function newerData(what: string): Problem {
	const reason = `a newer version of ${what} wrote this profile, so this server leaves it alone. Join an updated server.`;
	return { kind: "newerData", reason };
}

/** A missing key is a profile with nothing in it yet. Anything else that is not one is never written over. */
export function readRecord(value: unknown): ProfileRecord | Problem {
	if (value === undefined) return EMPTY_RECORD;
	if (isRecord(value) && !("reason" in value)) return value;
	const format = typeIs(value, "table") ? (value as Record<string, unknown>)[FORMAT_FIELD] : undefined;
	if (typeIs(format, "number") && format > FORMAT_VERSION) return newerData("SafeDataStore");
	return {
		kind: "invalidStoredData",
		reason: "the key holds something that is not a profile, and is left as it is. For older data, use a new store with importFrom.",
	};
}
