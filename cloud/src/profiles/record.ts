import { FORMAT_FIELD, FORMAT_VERSION, type ProfileRecord } from "../../../src/shared/profileFormat";
import { EMPTY_RECORD, type FieldShape, isKnownFormat, RECORD_FIELDS } from "../../../src/shared/recordRules";
import { CloudError } from "../errors";
import { isObject, isTable, type Json, type JsonObject } from "../validation/json";

export function isProfile(value: unknown): value is JsonObject {
	return isObject(value) && (value[FORMAT_FIELD] ?? undefined) !== undefined;
}

/** Judges JSON as the game will see it: `null` is nothing, and `[]` and `{}` are the same empty table. */
function fits(shape: FieldShape, value: Json = null): boolean {
	switch (shape.is) {
		case "optional":
			return value === null || fits(shape.of, value);
		case "list":
		case "map": {
			if (!isTable(value)) return false;
			const isRightKind = Array.isArray(value) === (shape.is === "list");
			return Object.values(value).every((item) => isRightKind && fits(shape.of, item));
		}
		case "fields":
			return isObject(value) && shape.fields.every(([name, field]) => fits(field, value[name]));
		case "count":
			return typeof value === "number" && Number.isInteger(value) && value >= 0;
		case "table":
			return isTable(value);
		case "anything":
			return value !== null;
		default:
			return typeof value === shape.is;
	}
}

function describe(shape: FieldShape): string {
	switch (shape.is) {
		case "list":
		case "map":
			return `${shape.is === "list" ? "an array" : "an object"} whose items are each ${describe(shape.of)}`;
		case "fields":
			return `an object with ${shape.fields.flatMap(([name, { is }]) => (is === "optional" ? [] : name)).join(", ")}`;
		case "count":
			return "a whole number from 0";
		case "table":
			return "an object";
		default:
			return `a ${shape.is}`;
	}
}

export function isNewer(value: Json | undefined): boolean {
	const format = isProfile(value) ? value[FORMAT_FIELD] : undefined;
	return typeof format === "number" && format > FORMAT_VERSION;
}

function refuseNewer(value: Json | undefined): void {
	if (!isNewer(value)) return;
	throw new CloudError("newerData", `the profile has a format newer than ${FORMAT_VERSION}. Update this tool.`);
}

/** Why the module would not load this value, if it would not. */
export function findRecordFault(value: Json): string | undefined {
	refuseNewer(value);
	if (!isProfile(value)) return `it has no ${FORMAT_FIELD} field`;
	if (!isKnownFormat(value[FORMAT_FIELD])) return `${FORMAT_FIELD} must be 1 or ${FORMAT_VERSION}`;
	const unsound = RECORD_FIELDS.find(([name, of]) => !fits({ is: "optional", of }, value[name]));
	return unsound && `${unsound[0]} must be ${describe(unsound[1])}`;
}

/** Whatever is sound of any stored value. Only a newer format is refused, as its lock may be live. */
export function salvageRecord(value: Json | undefined): ProfileRecord {
	refuseNewer(value);
	if (!isProfile(value)) return EMPTY_RECORD;
	const record = { ...value };
	if (!isKnownFormat(record[FORMAT_FIELD])) record[FORMAT_FIELD] = FORMAT_VERSION;
	for (const [name, shape] of RECORD_FIELDS) {
		if (!fits(shape, record[name])) delete record[name];
		else if (shape.is === "list" && isObject(record[name])) record[name] = [];
	}
	return record as unknown as ProfileRecord;
}

/** A missing key is a profile with nothing in it yet. */
export function readRecord(value: Json | undefined): ProfileRecord {
	const fault = value === undefined ? undefined : findRecordFault(value);
	if (fault) throw new CloudError("invalidStoredData", `this is not a profile that the game can load: ${fault}.`);
	return salvageRecord(value);
}

/** Whether this is all that an erasure left. */
export function isMarker(value: Json): boolean {
	return isProfile(value) && value.erased === true && !value.data && !value.inbox && !value.lock;
}

export function toJson(record: ProfileRecord): JsonObject {
	return Object.fromEntries(Object.entries(record).filter(([, field]) => field !== undefined));
}
