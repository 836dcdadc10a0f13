import type { Profile, ProfilesOptions } from "../../src";
import { JOURNAL_STORE } from "../../src/shared/journalFormat";
import type { ProfileRecord } from "../../src/shared/profileFormat";
import { createWorld, ServerOptions, World, WorldSettings } from "../../src/testing";
import { addServer, valueOf } from "../support/harness";

export interface Data {
	coins: number;
	pet?: string;
	items?: string[];
}

export const ADDRESS = { store: "Players", key: 1 };

/** A server with a set of profiles whose messages are coins. */
export function addGame(world: World, options: Partial<ProfilesOptions<Data>> = {}, serverOptions?: ServerOptions) {
	const fixture = addServer(world, serverOptions);
	const profiles = fixture.library.getProfiles<Data>("Players", {
		template: { coins: 0 },
		onMessage: (data, coins) => ({ ...data, coins: data.coins + (coins as number) }),
		...options,
	});
	return { ...fixture, profiles, load: () => valueOf(fixture.run(() => profiles.load(1))) };
}

export function setUpGames(
	settings: Partial<WorldSettings> = {},
	options: Partial<ProfilesOptions<Data>> = {},
	serverOptions?: ServerOptions,
) {
	const world = createWorld(settings);
	const record = () => world.backend.read(ADDRESS)?.value as ProfileRecord | undefined;
	return {
		world,
		a: addGame(world, options, serverOptions),
		b: addGame(world, options, serverOptions),
		record,
		/** What a load would find if every server crashed now. */
		viewCoins: () => {
			const { run, profiles } = addGame(world, options);
			return valueOf(run(() => profiles.view(1)))?.coins;
		},
		storedCoins: () => (record()?.data as Data | undefined)?.coins,
	};
}

export function earn(profile: Profile<Data> | undefined, coins: number): void {
	valueOf(profile?.update((data) => ({ ...data, coins: data.coins + coins })));
}

export function commitsTo(world: World, store: string) {
	return world.backend.commits.filter((commit) => commit.store === store);
}

/** The latest value of each journal that still exists, as JSON. */
export function journals(world: World): string[] {
	const latest = new Map<string, string>();
	for (const { key, json } of commitsTo(world, JOURNAL_STORE)) latest.set(key, json!);
	return [...latest].map(([, json]) => json);
}
