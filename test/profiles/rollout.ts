import type { ImportOptions, Profile, ProfilesOptions } from "../../src";
import { createWorld, WorldSettings } from "../../src/testing";
import { addServer, valueOf } from "../support/harness";
import { Diary, OLD_STORE, OldLibraryName, openOldGame, templateFor } from "../support/oldGames";

export const OLD_KEY = { store: OLD_STORE, key: 1 };

export function add(profile: Profile<Diary>, entry: string): void {
	valueOf(profile.edit(["entries"], (entries) => entries.push(entry)));
}

export function withEntry<T extends { readonly entries: readonly string[] }>(data: T, entry: string): T {
	return { ...data, entries: [...data.entries, entry] };
}

/** A world in which servers of the old release and of the new can be started. */
export function setUpRollout(library: OldLibraryName, settings?: Partial<WorldSettings>) {
	const world = createWorld(settings);
	const addOld = () => {
		const server = world.addServer({ players: 10 });
		const run = <T>(work: () => T) => server.run(work, 300);
		const oldGame = run(() => openOldGame(library, server));
		const load = (key = "1") => run(() => oldGame.load(key))!;
		/** Loads the player, adds entries and lets them go. Gives what they then had. */
		const visit = (...entries: string[]) => {
			const session = load();
			for (const entry of entries) session.add(entry);
			run(() => session.release());
			world.advance(10);
			return session.data().entries;
		};
		return { server, game: oldGame, run, load, visit };
	};
	const addNew = (more: Partial<ImportOptions> = {}, options: Partial<ProfilesOptions<Diary>> = {}) => {
		const fixture = addServer(world);
		const run = <T>(work: () => T) => fixture.server.run(work, 300);
		const profiles = fixture.library.getProfiles<Diary>("Players", {
			template: templateFor(library),
			onMessage: (data, letter) => withEntry(data, (letter as { entry: string }).entry),
			importFrom: { library, store: OLD_STORE, ...more },
			...options,
		});
		const load = (key = 1) => valueOf(run(() => profiles.load(key, { userIds: [key] })));
		const visit = (...entries: string[]) => {
			const profile = load();
			for (const entry of entries) add(profile, entry);
			valueOf(run(() => profile.release()));
			world.advance(2);
			return profile.get().entries;
		};
		return { ...fixture, profiles, run, load, visit };
	};
	/** The old key's data and lock. */
	const stored = (key = 1) => {
		const { Data, data, MetaData, lockId } = world.backend.read({ ...OLD_KEY, key })!.value as {
			Data?: Diary;
			data?: Diary;
			MetaData?: { ActiveSession?: object };
			lockId?: string;
		};
		return { ...(Data ?? data)!, isLocked: (MetaData?.ActiveSession ?? lockId) !== undefined };
	};
	/** Crashes a server, and waits as long as the old library does for a lock that nobody gives up. */
	const crash = ({ server }: { server: { crash(): void } }) => {
		server.crash();
		if (library === "Lapis") world.advance(1801);
	};
	return { world, addOld, addNew, stored, crash };
}
