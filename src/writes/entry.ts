import { KeyInfo } from "../shared/result";
import { readTrail } from "./trail";
import { TRAIL_KEY } from "../shared/trailRules";

/** A key's content. Nothing changes one in place: a game's callback only ever gets a copy. */
export interface Entry {
	readonly value: unknown;
	readonly info?: KeyInfo;
}

/** An entry as it was read from Roblox. */
export interface Snapshot extends Entry {
	readonly trail: string;
	/** Set when the engine may have taken it from its cache, so that it proves nothing until a write lands on it. */
	readonly mayBeCached?: boolean;
}

/** Takes the trail out of the metadata, which is all that the game then sees. */
export function toSnapshot(value: unknown, raw: DataStoreKeyInfo | undefined): Snapshot {
	if (raw === undefined) return { value, trail: "" };
	const metadata = { ...(raw.GetMetadata() as Record<string, unknown> | undefined) };
	const trail = readTrail(metadata[TRAIL_KEY]);
	metadata[TRAIL_KEY] = undefined;
	const info = {
		version: raw.Version,
		createdTime: raw.CreatedTime,
		updatedTime: raw.UpdatedTime,
		userIds: [...((raw.GetUserIds() as number[] | undefined) ?? [])],
		metadata,
	};
	return { value, info, trail };
}
