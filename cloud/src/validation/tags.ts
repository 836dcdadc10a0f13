import { MAX_USER_IDS, METADATA_LIMITS } from "../../../src/shared/limits";
import { TRAIL_KEY } from "../../../src/shared/trailRules";
import { CloudError } from "../errors";
import { formatPath, isObject, jsonBytes, type JsonObject } from "./json";
import { captureValue } from "./value";

/** What a write stores beside the value. Whichever is left out stays as it is. */
export interface Tags {
	/** Open Cloud's `users`. */
	readonly userIds?: readonly number[];
	/** Open Cloud's `attributes`. */
	readonly metadata?: JsonObject;
}

function refuse(message: string, code: number): never {
	throw new CloudError("invalidArgument", message, { code });
}

function captureUserIds(userIds: readonly number[]): number[] {
	if (!Array.isArray(userIds) || ![...userIds].every(Number.isSafeInteger)) {
		refuse("users must be a list of whole numbers.", 513);
	}
	if (userIds.length > MAX_USER_IDS) refuse(`an entry can have at most ${MAX_USER_IDS} users.`, 512);
	return [...userIds];
}

function captureMetadata(given: JsonObject): JsonObject {
	const metadata = captureValue(given, ["attributes"]);
	if (!isObject(metadata)) refuse("attributes must be an object.", 513);
	const { keyBytes, valueBytes, totalBytes } = METADATA_LIMITS;
	for (const [name, value] of Object.entries(metadata)) {
		const place = formatPath(["attributes", name]);
		if (name === TRAIL_KEY) refuse(`${place} is reserved for the trail of writes. Choose another name.`, 513);
		if (Buffer.byteLength(name) > keyBytes) refuse(`the name of ${place} is over ${keyBytes} bytes.`, 511);
		const bytes = typeof value === "string" ? Buffer.byteLength(value) : jsonBytes(value);
		if (bytes > valueBytes) refuse(`${place} takes ${bytes} bytes; the limit is ${valueBytes}.`, 511);
	}
	const bytes = jsonBytes(metadata);
	if (bytes > totalBytes) refuse(`attributes take ${bytes} bytes of JSON; the limit is ${totalBytes}.`, 511);
	return metadata;
}

export function captureTags({ userIds, metadata }: Tags): Tags {
	return {
		userIds: userIds === undefined ? undefined : captureUserIds(userIds),
		metadata: metadata === undefined ? undefined : captureMetadata(metadata),
	};
}
