import { t } from "@rbxts/t";
import { KeyInfo } from "../../shared/result";

/** What wrote a player's old data. `"plain"` is a value stored with no library. */
export type OldLibrary = "ProfileStore" | "ProfileService" | "Lapis" | "DocumentService" | "plain";

/** What another library's key holds for a player. */
export interface OldProfile {
	readonly data?: unknown;
	readonly dataVersion?: number;
	readonly metaTags?: object;
	readonly messages?: readonly defined[];
	readonly purchases?: readonly string[];
	/** The Unix second until which that library would count its lock as live. */
	readonly lockedUntil?: number;
}

/** Gives nothing for a value that the library did not write. */
type Reader = (value: unknown, info: KeyInfo) => OldProfile | undefined;

const PROFILE_STORE_LOCK_SECONDS = 630;
const DOCUMENT_SERVICE_LOCK_SECONDS = 600;
/** ProfileService's and Lapis's. Roblox's own sample names no figure, so it gets this one, the longest. */
const LONG_LOCK_SECONDS = 1800;

const optionalNumber = t.optional(t.number);
const isProfileStore = t.interface({
	Data: t.optional(t.table),
	MetaData: t.optional(
		t.interface({ ActiveSession: t.optional(t.table), LastUpdate: optionalNumber, MetaTags: t.optional(t.table) }),
	),
	GlobalUpdates: t.optional(t.strictArray(t.number, t.array(t.array(t.any)))),
});
const hasPurchases = t.interface({ PurchaseIdCache: t.array(t.string) });
const isLapis = t.interface({ data: t.any, migrationVersion: t.number, lockId: t.optional(t.string) });
const isDocument = t.interface({
	data: t.any,
	documentServiceSchemaVersion: t.literal(0),
	dataSchemaVersion: optionalNumber,
	isLocked: t.optional(t.boolean),
	lockTimestamp: optionalNumber,
});

function lastWritten(info: KeyInfo): number {
	return info.updatedTime / 1000;
}

function profileStoreReader(lockSeconds: number): Reader {
	return (value, info) => {
		if (!isProfileStore(value) || (value.MetaData ?? value.GlobalUpdates) === undefined) return undefined;
		const { Data, MetaData, GlobalUpdates } = value;
		const renewedAt = MetaData?.LastUpdate ?? lastWritten(info);
		return {
			data: Data,
			metaTags: MetaData?.MetaTags,
			messages: GlobalUpdates?.[1].map((update) => update[update.size() - 1]),
			purchases: hasPurchases(Data) ? Data.PurchaseIdCache : undefined,
			lockedUntil: MetaData?.ActiveSession === undefined ? undefined : renewedAt + lockSeconds,
		};
	};
}

export const READERS: Record<OldLibrary, Reader> = {
	ProfileStore: profileStoreReader(PROFILE_STORE_LOCK_SECONDS),
	ProfileService: profileStoreReader(LONG_LOCK_SECONDS),
	Lapis: (value, info) => {
		if (!isLapis(value)) return undefined;
		const lockedUntil = value.lockId === undefined ? undefined : lastWritten(info) + LONG_LOCK_SECONDS;
		return { data: value.data, dataVersion: value.migrationVersion, lockedUntil };
	},
	DocumentService: (value, info) => {
		if (!isDocument(value)) return undefined;
		const lockedAt = value.lockTimestamp ?? lastWritten(info);
		const lockedUntil = value.isLocked ? lockedAt + DOCUMENT_SERVICE_LOCK_SECONDS : undefined;
		return { data: value.data, dataVersion: value.dataSchemaVersion, lockedUntil };
	},
	plain: (value, info) => ({
		data: value,
		lockedUntil: info.metadata.LockId === undefined ? undefined : lastWritten(info) + LONG_LOCK_SECONDS,
	}),
};
