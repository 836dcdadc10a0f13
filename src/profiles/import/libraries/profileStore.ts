// ProfileStore, and ProfileService before it, which share a format.
import { t } from "@rbxts/t";
import { MAX_USER_IDS } from "../../../shared/limits";
import { OUR_NAME } from "../marker";
import { lastWritten, LONG_LOCK_SECONDS, OldFormat, OldWriter } from "../oldFormat";

/** A message's number and, last, its body. ProfileService has a version and a lock between them. */
type Update = readonly defined[];

interface Stored {
	readonly Data?: object;
	readonly MetaData?: {
		readonly ProfileCreateTime?: number;
		readonly SessionLoadCount?: number;
		/** A place ID, a job ID, and in ProfileStore the name of the session's topic. */
		readonly ActiveSession?: readonly unknown[];
		readonly ForceLoadSession?: readonly unknown[];
		readonly LastUpdate?: number;
		readonly MetaTags?: object;
	};
	readonly GlobalUpdates?: readonly [last: number, updates: readonly Update[]];
	readonly UserIds?: unknown;
	readonly RobloxMetaData?: unknown;
	readonly [OUR_NAME]?: unknown;
}

const PROFILE_SERVICE_UPDATE_SIZE = 4;

const [optionalNumber, optionalTable] = [t.optional(t.number), t.optional(t.table)];
const hasFields = t.interface({
	Data: optionalTable,
	MetaData: t.optional(
		t.interface({
			SessionLoadCount: optionalNumber,
			ActiveSession: optionalTable,
			ForceLoadSession: optionalTable,
			LastUpdate: optionalNumber,
			MetaTags: optionalTable,
		}),
	),
	GlobalUpdates: t.optional(t.strictArray(t.number, t.array(t.array(t.any)))),
});
const isRelease = t.interface({ EndSession: t.literal(true) });

function reader(lockSeconds: number): OldFormat["read"] {
	return (value, info) => {
		if (!hasFields(value) || (value.MetaData ?? value.GlobalUpdates) === undefined) return undefined;
		const { Data, MetaData = {}, GlobalUpdates, [OUR_NAME]: marker } = value as Stored;
		const { ActiveSession, ForceLoadSession, LastUpdate = lastWritten(info) } = MetaData;
		return {
			data: Data,
			metaTags: MetaData.MetaTags,
			messages: GlobalUpdates?.[1].map((update) => ({
				number: tonumber(update[0]) ?? 0,
				body: update[update.size() - 1],
			})),
			lastMessage: GlobalUpdates?.[0],
			lock: ActiveSession && { holder: tostring(ActiveSession[1]), until: LastUpdate + lockSeconds },
			wantedBy: ForceLoadSession && tostring(ForceLoadSession[1]),
			marker,
		};
	};
}

/** A sender may change a ProfileService message until it is locked, and we are about to hand it to the game. */
function locked(update: Update): Update {
	return update.size() === PROFILE_SERVICE_UPDATE_SIZE ? [update[0], update[1], true, update[3]] : update;
}

const rewrite: OldWriter["rewrite"] = (
	{ value },
	{ holder, isClaim, marker, content, isOpened, userIds, unixTime },
) => {
	const stored = (value ?? {}) as Stored;
	const now = math.floor(unixTime);
	const { MetaData = { ProfileCreateTime: now }, GlobalUpdates: [last, updates] = [0, []] } = stored;
	// These libraries tag the key with whatever the value lists.
	const listed = t.array(t.integer)(stored.UserIds) ? stored.UserIds : [];
	const UserIds = [...listed, ...userIds.filter((id) => !listed.includes(id))].filter((_, at) => at < MAX_USER_IDS);
	const written: Stored = {
		...stored,
		Data: (content?.data ?? stored.Data) as object,
		MetaData: {
			...MetaData,
			SessionLoadCount: (MetaData.SessionLoadCount ?? 0) + (isClaim ? 1 : 0),
			ActiveSession: holder === undefined ? undefined : [0, holder, holder],
			ForceLoadSession: isClaim ? undefined : MetaData.ForceLoadSession,
			LastUpdate: now,
			MetaTags: content?.metaTags ?? MetaData.MetaTags ?? {},
		},
		GlobalUpdates: [last, updates.filter((update) => !isOpened?.(tonumber(update[0]) ?? 0)).map(locked)],
		UserIds,
		RobloxMetaData: stored.RobloxMetaData ?? {},
		[OUR_NAME]: marker,
	};
	return { value: written, tags: { userIds: UserIds } };
};

function ask(value: unknown, holder: string): object {
	const stored = value as Stored;
	return { ...stored, MetaData: { ...stored.MetaData, ForceLoadSession: [0, holder] } };
}

function topicOf(session: string): string {
	return `PS_${session}`;
}

export const PROFILE_STORE: OldFormat = {
	read: reader(630),
	reconciles: true,
	hasMetaTags: true,
	writer: {
		saveSeconds: 300,
		pollSeconds: 10,
		rewrite,
		asking: { stealSeconds: 55, ask },
		signals: {
			topicOf,
			asksForRelease: isRelease,
			nudgeFor: (value) => {
				const { ActiveSession, SessionLoadCount } = (value as Stored).MetaData!;
				const session = ActiveSession![2];
				const message = { LoadCount: SessionLoadCount ?? 0, EndSession: true };
				return typeIs(session, "string") ? { topic: topicOf(session), message } : undefined;
			},
		},
		usualPurchases: ["PurchaseIdCache"],
	},
};

export const PROFILE_SERVICE: OldFormat = {
	read: reader(LONG_LOCK_SECONDS),
	reconciles: true,
	hasMetaTags: true,
	writer: {
		saveSeconds: 30,
		pollSeconds: 7,
		rewrite,
		// A holder sees the request at its next autosave, and its first can be a minute after its load.
		asking: { stealSeconds: 65, ask },
		usualPurchases: ["MetaTags", "ProfilePurchaseIds"],
	},
};
