// A game's old release, on each of the real libraries, used as that library's manual shows.
import type { Server } from "../../src/simulator";
import { loadPeer } from "./peers";

export const OLD_LIBRARIES = ["ProfileStore", "ProfileService", "Lapis"] as const;
export type OldLibraryName = (typeof OLD_LIBRARIES)[number];

export const OLD_STORE = "Old";

/** Every change adds an entry that no other has, so the data tells its own history. */
export interface Diary {
	entries: string[];
	PurchaseIdCache?: string[];
	recentPurchases?: string[];
}

export interface OldSession {
	readonly data: () => Diary;
	readonly isActive: () => boolean;
	readonly add: (entry: string) => void;
	/** Adds the entry once for each purchase ID. It yields, and tells whether the purchase is stored. */
	readonly grant: (purchaseId: string, entry: string) => boolean;
	readonly save: () => void;
	readonly release: () => void;
}

export interface OldGame {
	readonly load: (key: string, isCancelled?: () => boolean) => OldSession | undefined;
	/** Lapis has no mail. */
	readonly send?: (key: string, entry: string) => void;
}

const RECEIPT_POLL_SECONDS = 1;

/** Lapis games list their receipts in the data from the start. */
export function templateFor(library: OldLibraryName): Diary {
	return library === "Lapis" ? { entries: [], recentPurchases: [] } : { entries: [] };
}

function awaitStored(server: Server, isActive: () => boolean, isStored: () => boolean): boolean {
	while (!isStored() && isActive()) server.task.wait(RECEIPT_POLL_SECONDS);
	return isStored();
}

function profileStore(server: Server): OldGame {
	const store = loadPeer(server, "profile-store").New(OLD_STORE, templateFor("ProfileStore"));
	return {
		send: (key, entry) => pcall(() => store.MessageAsync(key, { entry })),
		load: (key, Cancel) => {
			// It throws when its message to the holder cannot be sent.
			const [started, profile] = pcall(() => store.StartSessionAsync(key, { Cancel }));
			if (!started || profile === undefined) return undefined;
			profile.AddUserId(tonumber(key)!);
			profile.MessageHandler<{ entry: string }>(({ entry }, processed) => {
				profile.Data.entries.push(entry);
				processed();
			});
			const isActive = () => profile.IsActive();
			return {
				data: () => profile.Data,
				isActive,
				add: (entry) => profile.Data.entries.push(entry),
				grant: (id, entry) => {
					const ids = (profile.Data.PurchaseIdCache ??= []);
					if (!ids.includes(id)) {
						ids.push(id);
						profile.Data.entries.push(entry);
					}
					profile.Save();
					return awaitStored(
						server,
						isActive,
						() => profile.LastSavedData.PurchaseIdCache?.includes(id) === true,
					);
				},
				save: () => profile.Save(),
				release: () => profile.EndSession(),
			};
		},
	};
}

function profileService(server: Server): OldGame {
	const store = loadPeer(server, "profileservice").GetProfileStore(OLD_STORE, templateFor("ProfileService"));
	return {
		send: (key, entry) =>
			store.GlobalUpdateProfileAsync(key, (updates) => updates.AddActiveUpdate({ Type: "gift", entry })),
		load: (key) => {
			const [loaded, profile] = pcall(() => store.LoadProfileAsync(key, "ForceLoad"));
			if (!loaded || profile === undefined) return undefined;
			if (!profile.IsActive()) return undefined;
			const { GlobalUpdates: updates, MetaData } = profile;
			const open = (id: number, { entry }: Record<string, unknown>) => {
				profile.Data.entries.push(entry as string);
				updates.ClearLockedUpdate(id);
			};
			profile.AddUserId(tonumber(key)!);
			for (const [id] of updates.GetActiveUpdates()) updates.LockActiveUpdate(id);
			for (const [id, update] of updates.GetLockedUpdates()) open(id, update);
			updates.ListenToNewActiveUpdate((id) => updates.LockActiveUpdate(id));
			updates.ListenToNewLockedUpdate(open);
			const isActive = () => profile.IsActive();
			const idsIn = (tags: Map<string, unknown>) => (tags.get("ProfilePurchaseIds") ?? []) as string[];
			return {
				data: () => profile.Data,
				isActive,
				add: (entry) => profile.Data.entries.push(entry),
				grant: (id, entry) => {
					if (!idsIn(MetaData.MetaTags).includes(id)) {
						profile.SetMetaTag("ProfilePurchaseIds", [...idsIn(MetaData.MetaTags), id]);
						profile.Data.entries.push(entry);
					}
					return awaitStored(server, isActive, () => idsIn(MetaData.MetaTagsLatest).includes(id));
				},
				save: () => profile.Save(),
				release: () => profile.Release(),
			};
		},
	};
}

function lapis(server: Server): OldGame {
	const collection = loadPeer(server, "lapis").createCollection(OLD_STORE, { defaultData: templateFor("Lapis") });
	return {
		load: (key) => {
			const [loaded, document] = collection.load(key, [tonumber(key)!]).await();
			if (!loaded) return undefined;
			let isOpen = true;
			document.beforeClose(() => (isOpen = false));
			const add = (entry: string, ids = document.read().recentPurchases) =>
				document.write({
					...document.read(),
					entries: [...document.read().entries, entry],
					recentPurchases: ids,
				});
			return {
				data: () => document.read(),
				isActive: () => isOpen,
				add,
				grant: (id, entry) => {
					const ids = document.read().recentPurchases!;
					if (!ids.includes(id)) add(entry, [...ids, id]);
					return document.save().await()[0];
				},
				save: () => document.save().await(),
				release: () => document.close().await(),
			};
		},
	};
}

/** Call it in one of the server's threads. */
export function openOldGame(library: OldLibraryName, server: Server): OldGame {
	return { ProfileStore: profileStore, ProfileService: profileService, Lapis: lapis }[library](server);
}
