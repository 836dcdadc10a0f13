// The engine's own checks. They share nothing but the figures with the module's, so each can catch the other out.
import { MAX_NAME_BYTES, MAX_USER_IDS, MAX_VALUE_BYTES, METADATA_LIMITS } from "../../shared/limits";
import { Content, Metadata } from "../backend/records";
import { cannotStore, ERRORS, metadataTooLarge, missingArgument, notAllowed } from "../errorText";
import { copyAsStored } from "../serialization/copy";
import { arrayLength, NOT_JSON } from "../serialization/encode";

export type Encoder = (value: unknown) => string;

const INT64_RANGE = 2 ** 63;

export function isInteger(value: unknown): value is number {
	return typeIs(value, "number") && value % 1 === 0 && math.abs(value) < INT64_RANGE;
}

/** The engine takes a number wherever it wants a string. */
export function toText(argument: unknown, position = 1): string {
	if (argument === undefined) error(missingArgument(position), 0);
	if (typeIs(argument, "string") || typeIs(argument, "number")) return tostring(argument);
	error(`Unable to cast ${typeOf(argument)} to string`, 0);
}

/** An enum argument may be an item, its name or its number. `names` is in the order of the numbers. */
export function enumName(item: unknown, names: readonly string[]): string {
	if (typeIs(item, "number")) return names[item] ?? error(`${item} is not the number of an item of this enum`, 0);
	return typeIs(item, "string") ? item : (item as EnumItem).Name;
}

export function checkKey(key: string): string {
	if (key === "") error(ERRORS.keyEmpty, 0);
	if (key.size() > MAX_NAME_BYTES) error(ERRORS.keyTooLong, 0);
	return key;
}

export function checkName(what: "name" | "scope", name: string): string {
	if (name === "") error(`DataStore ${what} can't be empty string`, 0);
	if (name.size() > MAX_NAME_BYTES) error(`DataStore ${what} is too long`, 0);
	return name;
}

function typeName(value: unknown): string {
	if (typeIs(value, "table")) return arrayLength(value) !== undefined ? "Array" : "Dictionary";
	if (typeIs(value, "number")) return "double";
	return typeIs(value, "function") ? "" : typeOf(value);
}

function serialize(encode: Encoder, value: unknown): LuaTuple<[string, unknown]> {
	const json = encode(value);
	return $tuple(json, copyAsStored(value));
}

function checkUserIds(userIds: unknown): number[] {
	if (userIds === undefined) return [];
	if (!typeIs(userIds, "table") || arrayLength(userIds) === undefined) error(ERRORS.userIdFormat, 0);
	const ids = [...(userIds as defined[])];
	if (ids.size() > MAX_USER_IDS) error(ERRORS.tooManyUserIds, 0);
	for (const id of ids) {
		if (!typeIs(id, "number")) error(ERRORS.userIdFormat, 0);
		if (!isInteger(id)) error(ERRORS.userIdNotWhole, 0);
	}
	return ids as number[];
}

function checkMetadata(encode: Encoder, metadata: unknown): Metadata {
	if (metadata === undefined) return {};
	if (!typeIs(metadata, "table") || (arrayLength(metadata) ?? 0) > 0) error(ERRORS.metadataFormat, 0);
	const [ok, json, copy] = pcall(() => serialize(encode, metadata)) as LuaTuple<[boolean, string, Metadata]>;
	if (!ok) error(ERRORS.metadataFormat, 0);
	const { keyBytes, valueBytes, totalBytes } = METADATA_LIMITS;
	if (json.size() > totalBytes) error(metadataTooLarge(totalBytes), 0);
	for (const [key, item] of pairs(copy)) {
		if (key.size() > keyBytes) error(metadataTooLarge(keyBytes), 0);
		if ((typeIs(item, "string") ? item : encode(item)).size() > valueBytes) error(metadataTooLarge(valueBytes), 0);
	}
	return copy;
}

export function toStandardContent(encode: Encoder, value: unknown, userIds: unknown, metadata: unknown): Content {
	const [ok, json, copy] = pcall(() => serialize(encode, value)) as LuaTuple<[boolean, string, unknown]>;
	if (!ok) error(string.find(json, NOT_JSON, 1, true)[0] !== undefined ? cannotStore(typeName(value)) : json, 0);
	if (json.size() > MAX_VALUE_BYTES) error(ERRORS.valueTooLarge, 0);
	return { value: copy, json, userIds: checkUserIds(userIds), metadata: checkMetadata(encode, metadata) };
}

export function toOrderedContent(value: unknown): Content {
	if (!isInteger(value)) error(notAllowed(typeName(value)), 0);
	return { value, json: string.format("%d", value), userIds: [], metadata: {} };
}
