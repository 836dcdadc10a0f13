import { t } from "@rbxts/t";
import { Problem } from "../../engine/problem";
import { FORMAT_FIELD, FORMAT_VERSION, ProfileRecord } from "../../shared/profileFormat";
import { EMPTY_RECORD, FieldShape, isKnownFormat, RECORD_FIELDS } from "../../shared/recordRules";

type Fields = ReadonlyMap<unknown, unknown>;

const NOT_A_PROFILE = new Problem({
	kind: "invalidStoredData",
	reason:
		"the key holds something that is not a profile, and is left as it is. Restore a version or erase it. " +
		"For older data, use a new store with importFrom.",
});

function checkFor(shape: FieldShape): t.check<unknown> {
	switch (shape.is) {
		case "optional":
			return t.optional(checkFor(shape.of));
		case "list":
			return t.array(checkFor(shape.of));
		case "map":
			return t.map(t.string, checkFor(shape.of));
		case "fields": {
			const checks: Record<string, t.check<unknown>> = {};
			for (const [name, field] of shape.fields) checks[name] = checkFor(field);
			return t.interface(checks);
		}
		case "count":
			return t.intersection(t.integer, t.numberMin(0));
		default:
			return shape.is === "anything" ? t.any : t[shape.is];
	}
}

const CHECKS = RECORD_FIELDS.map(([name, shape]) => ({ name, isSound: t.optional(checkFor(shape)) }));

export function newerData(what: string): Problem {
	const reason = `a newer version of ${what} wrote this profile, so this server leaves it alone. Join an updated server.`;
	return new Problem({ kind: "newerData", reason });
}

function formatOf(value: unknown): unknown {
	return typeIs(value, "table") ? (value as Fields).get(FORMAT_FIELD) : undefined;
}

function checkNewer(format: unknown): Problem | undefined {
	return typeIs(format, "number") && format > FORMAT_VERSION ? newerData("SafeDataStore") : undefined;
}

/** A missing key is a profile with nothing in it yet. Play never writes over anything else that is not one. */
export function readRecord(value: unknown): ProfileRecord | Problem {
	if (value === undefined) return EMPTY_RECORD;
	const format = formatOf(value);
	if (!isKnownFormat(format)) return checkNewer(format) ?? NOT_A_PROFILE;
	const isWhole = CHECKS.every(({ name, isSound }) => isSound((value as Fields).get(name)));
	return isWhole ? (value as ProfileRecord) : NOT_A_PROFILE;
}

/** For support work: whatever is sound of any stored value. Only a newer format is refused, as its lock may be live. */
export function salvageRecord(value: unknown): ProfileRecord | Problem {
	const format = formatOf(value);
	const record = table.clone(EMPTY_RECORD) as unknown as Map<string, unknown>;
	for (const { name, isSound } of format === undefined ? [] : CHECKS) {
		const field = (value as Fields).get(name);
		if (isSound(field)) record.set(name, field);
	}
	return checkNewer(format) ?? (record as unknown as ProfileRecord);
}
