import { MAX_USER_IDS, METADATA_LIMITS } from "../shared/limits";
import { Platform } from "../engine/platform";
import { isProblem, Problem } from "../engine/problem";
import { isWhole } from "./names";
import { show } from "./show";
import { capture, sizeOf } from "./values";

/** What a write attaches to a key. Whatever is left out stays as it is. */
export interface Tags {
	/** Replaces the key's user IDs: at most 4. */
	readonly userIds?: readonly number[];
	/** Replaces the key's metadata: 300 bytes of JSON at most, and best under 250. */
	readonly metadata?: Readonly<Record<string, unknown>>;
}

const METADATA_SIZE = 511;
const USER_ID_COUNT = 512;
const FORMAT = 513;

function refuse(code: number, reason: string, path?: string): Problem {
	return new Problem({ kind: "invalidArgument", code, reason, path });
}

function checkUserIds(userIds: object): Problem | undefined {
	let count = 0;
	for (const [index, id] of userIds as Map<unknown, unknown>) {
		count += 1;
		if (count > MAX_USER_IDS)
			return refuse(USER_ID_COUNT, `Roblox allows at most ${MAX_USER_IDS} userIds on a key.`);
		if (!isWhole(index) || index < 1 || index > (userIds as defined[]).size()) {
			return refuse(FORMAT, "userIds must be an array, such as { player.UserId }.");
		}
		if (!isWhole(id)) return refuse(FORMAT, `userIds[${index}] must be a whole number, not ${show(id)}.`);
	}
	return count < (userIds as defined[]).size() ? refuse(FORMAT, "userIds has a gap.") : undefined;
}

function checkMetadata(platform: Platform, metadata: object, reservedKey: string): Problem | undefined {
	const { keyBytes, valueBytes, totalBytes } = METADATA_LIMITS;
	const total = sizeOf(platform, metadata);
	for (const [key, value] of metadata as Map<unknown, unknown>) {
		if (!typeIs(key, "string")) return refuse(FORMAT, "metadata must have string keys, and this is an array.");
		if (key === reservedKey) return refuse(FORMAT, `the metadata key ${show(key)} is reserved. Rename it.`, key);
		if (key.size() > keyBytes) {
			return refuse(METADATA_SIZE, `the metadata key ${show(key)} is over ${keyBytes} bytes. Shorten it.`, key);
		}
		if (total <= valueBytes) continue;
		const bytes = typeIs(value, "string") ? value.size() : sizeOf(platform, value);
		if (bytes > valueBytes) {
			return refuse(
				METADATA_SIZE,
				`metadata ${show(key)} takes ${bytes} bytes, and Roblox allows ${valueBytes}.`,
				key,
			);
		}
	}
	if (total <= totalBytes) return undefined;
	return refuse(
		METADATA_SIZE,
		`metadata takes ${total} bytes, and Roblox allows ${totalBytes}. Move some into the value.`,
	);
}

/** Checks and copies tags whose parts are tables or absent. */
export function captureTags(platform: Platform, { userIds, metadata }: Tags, reservedKey: string): Tags | Problem {
	if (userIds !== undefined) {
		if (getmetatable(userIds) !== undefined) return refuse(FORMAT, "userIds must be a plain array.");
		const problem = checkUserIds(userIds);
		if (problem !== undefined) return problem;
	}
	const ids = userIds && [...userIds];
	if (metadata === undefined) return { userIds: ids };

	const captured = capture(platform, metadata);
	if (isProblem(captured)) {
		return refuse(
			captured.code === 105 ? METADATA_SIZE : FORMAT,
			`in the metadata, ${captured.reason}`,
			captured.path,
		);
	}
	const copy = captured.value as Record<string, unknown>;
	return checkMetadata(platform, copy, reservedKey) ?? { userIds: ids, metadata: copy };
}
