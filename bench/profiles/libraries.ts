import { connect, Server, World } from "../../src/testing";
import { loadPeer } from "../../test/support/peers";
import type { ProfileLibraryName } from "../figures";

export interface Data {
	progress: number;
	items?: object;
}

export interface Session {
	readonly progress: () => number;
	/** Does nothing once the library has taken the profile away. Returns whether the change was accepted. */
	readonly setProgress: (progress: number) => boolean;
	/** May yield. */
	readonly release: () => void;
}

/** Yields for a player's session, and gives nothing if the library refuses. */
export type Loader = (key: string) => Session | undefined;

export const STORE = "Players";

interface Options {
	readonly store?: string;
	readonly template?: Data;
	/** Lapis has no such setting. */
	readonly autosaveSeconds?: number;
}

type Settings = Options & Required<Pick<Options, "store" | "template">>;

function safe(server: Server, { store, template, autosaveSeconds }: Settings): Loader {
	const profiles = connect(server).getProfiles(store, { template, autosaveSeconds });
	return (key) => {
		const loaded = profiles.load(key);
		if (!loaded.ok) return undefined;
		const profile = loaded.value;
		return {
			progress: () => profile.get().progress,
			setProgress: (progress) => profile.update((data) => ({ ...data, progress })).ok,
			release: () => profile.release(),
		};
	};
}

function profileStore(server: Server, { store: name, template, autosaveSeconds }: Settings): Loader {
	const peer = loadPeer(server, "profile-store");
	if (autosaveSeconds !== undefined) peer.SetConstant("AUTO_SAVE_PERIOD", autosaveSeconds);
	const store = peer.New(name, template);
	return (key) => {
		// It throws when its message to the holder cannot be sent.
		const [started, profile] = pcall(() => store.StartSessionAsync(key));
		if (!started || profile === undefined) return undefined;
		return {
			progress: () => profile.Data.progress,
			setProgress: (progress) => {
				if (!profile.IsActive()) return false;
				profile.Data.progress = progress;
				return true;
			},
			release: () => profile.EndSession(),
		};
	};
}

function lapis(server: Server, { store, template }: Settings): Loader {
	const collection = loadPeer(server, "lapis").createCollection(store, { defaultData: template });
	return (key) => {
		const [loaded, document] = collection.load(key).await();
		if (!loaded) return undefined;
		return {
			progress: () => document.read().progress,
			setProgress: (progress) => {
				document.write({ ...document.read(), progress });
				return true;
			},
			release: () => document.close().await(),
		};
	};
}

/** Each library with its default settings, used as its own documentation shows. */
export function openLibrary(name: ProfileLibraryName, server: Server, options?: Options): Loader {
	const settings = { store: STORE, template: { progress: 0 }, ...options };
	return server.run(() => ({ safe, profileStore, lapis })[name](server, settings));
}

/** The progress on a player's key, for a library that has refused to load it. */
export function storedProgress({ backend }: World, key: string): number {
	const record = backend.read({ store: STORE, key })!.value as { data?: Data; Data?: Data };
	return (record.data ?? record.Data)!.progress;
}
