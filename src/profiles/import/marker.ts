import { t } from "@rbxts/t";
import { ProfileRecord, Uncopied } from "../../shared/profileFormat";

/** The field of an old key that holds the marker, and the start of the name under which a session holds its lock. */
export const OUR_NAME = "SafeDataStore";

const REVISIONS_PER_TURN = 1e9;

/** Our note in an old key. Old servers carry it along unread, so it tells which write-back their play started from. */
export interface Marker {
	/** A digest of the address of the profile that keeps this key in step. */
	readonly of: string;
	/** The turn of the latest load to take the lock. An earlier load that comes late must not take it. */
	readonly turn: number;
	/** The stamp of the last write-back, and a digest of the data as that left it. */
	readonly stamp: number;
	readonly digest?: string;
	/** The migrations that the data had had, where the old format has no place for that. */
	readonly version?: number;
	/** Set if the key's list of purchases is one that we made, and so no part of the game's data. */
	readonly hasOurList?: boolean;
}

const isMarker = t.interface({
	of: t.string,
	turn: t.integer,
	stamp: t.integer,
	digest: t.optional(t.string),
	version: t.optional(t.integer),
	hasOurList: t.optional(t.boolean),
});

export function readMarker(marker: unknown): Marker | undefined {
	return isMarker(marker) ? marker : undefined;
}

/** Puts all the changes of all a profile's sessions in one order. */
export function stampOf(turn: number, revision: number): number {
	return turn * REVISIONS_PER_TURN + revision;
}

/** What a write-back with this stamp did not have, oldest first. */
export function uncopiedAfter(
	uncopied: ProfileRecord["uncopied"],
	stamp: number,
): { readonly stamp: number; readonly item: Uncopied }[] {
	const found: { stamp: number; item: Uncopied }[] = [];
	for (const [name, item] of pairs(uncopied ?? {})) found.push({ stamp: tonumber(name) ?? 0, item });
	return found.filter((other) => other.stamp > stamp).sort((a, b) => a.stamp < b.stamp);
}

/** Notes that the old key lacks whatever this turn's load has added to `defaults`. */
export function withFilledFrom(record: ProfileRecord, defaults: object): ProfileRecord {
	const stamp = tostring(stampOf(record.origin?.turn ?? 0, 0));
	return { ...record, uncopied: { ...record.uncopied, [stamp]: { defaults } } };
}

/** Whether the message with this number was opened after the write-back with this stamp. */
export function openedAfter(uncopied: ProfileRecord["uncopied"], stamp: number): (number: number) => boolean {
	const numbers = new Set(uncopiedAfter(uncopied, stamp).mapFiltered(({ item }) => item.oldMessage));
	return (number) => numbers.has(number);
}

export function holderName(session: string): string {
	return `${OUR_NAME}:${session}`;
}

export function isOurHolder(holder: string): boolean {
	return holder.split(":")[0] === OUR_NAME;
}
