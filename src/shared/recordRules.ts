// What a profile record may hold, and what support work does to it. The Open Cloud client compiles this file too.
import { FORMAT_FIELD, FORMAT_VERSION, ProfileRecord } from "./profileFormat";

/** The shape of a field, as data, because the two compilers share no way to ask a value's type. */
export type FieldShape =
	| { readonly is: "string" | "boolean" | "count" | "number" | "table" | "anything" }
	| { readonly is: "optional" | "list" | "map"; readonly of: FieldShape }
	| { readonly is: "fields"; readonly fields: readonly (readonly [name: string, shape: FieldShape])[] };

const STRING: FieldShape = { is: "string" };
const COUNT: FieldShape = { is: "count" };
const TABLE: FieldShape = { is: "table" };
const ANYTHING: FieldShape = { is: "anything" };

function optional(of: FieldShape): FieldShape {
	return { is: "optional", of };
}

function fields(...named: (readonly [string, FieldShape])[]): FieldShape {
	return { is: "fields", fields: named };
}

const LOCK = fields(
	["server", STRING],
	["session", STRING],
	["journal", optional(STRING)],
	["revision", optional(COUNT)],
	["writes", optional(COUNT)],
	["interval", optional({ is: "number" })],
	["at", optional({ is: "number" })],
);

const MESSAGE = fields(["id", STRING], ["body", ANYTHING]);
const ORIGIN = fields(
	["key", STRING],
	["digest", optional(STRING)],
	["mail", optional(COUNT)],
	["inStep", optional({ is: "boolean" })],
	["turn", optional(COUNT)],
	["stamp", optional(COUNT)],
	["saved", optional(COUNT)],
);
const UNCOPIED = fields(
	["purchase", optional(STRING)],
	["gift", optional(STRING)],
	["message", optional(MESSAGE)],
	["oldMessage", optional({ is: "number" })],
	["defaults", optional(TABLE)],
);

/** Every field beside the format's version. Each may be absent. */
export const RECORD_FIELDS: readonly (readonly [name: keyof ProfileRecord, shape: FieldShape])[] = [
	["data", TABLE],
	["dataVersion", COUNT],
	["compatible", fields(["from", COUNT], ["to", COUNT])],
	["defaults", TABLE],
	["lock", LOCK],
	["purchases", { is: "list", of: STRING }],
	["inbox", { is: "list", of: MESSAGE }],
	["gifts", { is: "list", of: fields(["id", STRING], ["key", STRING], ["body", ANYTHING]) }],
	["received", { is: "map", of: STRING }],
	["leftovers", { is: "list", of: fields(["journal", STRING], ["session", STRING]) }],
	["erased", { is: "boolean" }],
	["origin", ORIGIN],
	["uncopied", { is: "map", of: UNCOPIED }],
];

export const EMPTY_RECORD: ProfileRecord = { [FORMAT_FIELD]: FORMAT_VERSION };

export function isKnownFormat(version: unknown): boolean {
	return version === 1 || version === FORMAT_VERSION;
}

/**
 * The earlier data with all else as it is now. The earlier lists would grant a purchase again, deliver a message or a
 * gift twice, or drop one that has come since. They are used only where the present record has lost its data.
 */
export function restoreRecord(current: ProfileRecord, earlier: ProfileRecord): ProfileRecord {
	const { data, dataVersion, compatible, defaults } = earlier;
	const isWrecked = current.data === undefined;
	const purchases = current.purchases ?? (isWrecked ? earlier.purchases : undefined);
	const received = current.received ?? (isWrecked ? earlier.received : undefined);
	return { ...current, data, dataVersion, compatible, defaults, purchases, received };
}

/** Nothing of the player's is left. The leftovers stay until their journals have been cleared too. */
export function eraseRecord({ leftovers }: ProfileRecord): ProfileRecord {
	return { ...EMPTY_RECORD, erased: true, leftovers };
}
