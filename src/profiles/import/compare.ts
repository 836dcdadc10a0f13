import { ProfileRecord } from "../../shared/profileFormat";
import { KeyInfo } from "../../shared/result";
import { Found, OldKey } from "./oldKey";

/**
 * Which of a profile and its old key has the player's latest history.
 *
 * - `ours`: no old server has changed the old data since we last wrote or read it.
 * - `theirs`: an old server has played on from where the profile stood, or there is no profile yet.
 * - `apart`: each has gone its own way, and neither may replace the other.
 */
export type Newer = "ours" | "theirs" | "apart";

function isAwaitingImport({ data, erased }: ProfileRecord): boolean {
	return data === undefined && !erased;
}

/** Whether the old key could have a history that replaces the record's. */
export function mayBeNewer(record: ProfileRecord): boolean {
	return isAwaitingImport(record) || record.origin?.inStep === true;
}

/** `info` is that of the profile's key. */
export function compare(
	record: ProfileRecord,
	info: KeyInfo | undefined,
	old: Found,
	key: Pick<OldKey, "name" | "owner">,
): Newer {
	const { origin } = record;
	const { marker } = old;
	if (isAwaitingImport(record)) return "theirs";
	if (old.data === undefined && old.messages!.isEmpty()) return "ours";
	if ((origin?.key ?? key.name) !== key.name || (marker?.of ?? key.owner) !== key.owner) return "apart";
	if (origin?.inStep) {
		if (old.data === undefined) return "ours";
		// Only an old server can have dropped the marker.
		const expected = marker && (marker.stamp === origin.stamp ? origin.digest : marker.digest);
		return old.digest === expected ? "ours" : "theirs";
	}
	if (old.digest === marker?.digest) return "ours";
	if (origin?.digest !== undefined) return old.digest === origin.digest ? "ours" : "apart";
	// An import in format 1 left no digest, but it was no earlier than the first write of the profile's key.
	return record.erased || old.info!.updatedTime <= (info?.createdTime ?? 0) ? "ours" : "apart";
}

/** The number of the last message in the old key that the profile has had already, by an import that left it there. */
export function lastImportedMessage({ origin }: ProfileRecord, { marker }: Found): number {
	if (origin?.inStep) return 0;
	if (origin?.digest !== undefined) return origin.mail ?? 0;
	return marker === undefined ? math.huge : 0;
}
