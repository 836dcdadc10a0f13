import { connect, Server, World } from "../../src/testing";
import { loadPeer } from "../../test/support/peers";
import type { ProfileLibraryName } from "../figures";

export interface Data {
	progress: number;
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
	readonly autosaveSeconds?: number;
}

type Settings = Options & { readonly store: string; readonly template: Data };

/** With 20 players to a server, saving this often costs a peer about the writes that the module makes. */
const TUNED_AUTOSAVE_SECONDS = 30;
/** ProfileStore asks again every second, and takes a silent holder for dead about as soon as the module does. */
const TUNED_CONSTANTS = { FIRST_LOAD_REPEAT: 1, LOAD_REPEAT_PERIOD: 1, SESSION_STEAL: 5 };
const LAPIS_RETRY_SECONDS = 0.25;
const REJOIN_SECONDS = 1;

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

function tunedProfileStore(server: Server, settings: Settings): Loader {
	for (const [name, value] of pairs(TUNED_CONSTANTS)) loadPeer(server, "profile-store").SetConstant(name, value);
	return profileStore(server, { autosaveSeconds: TUNED_AUTOSAVE_SECONDS, ...settings });
}

function lapis(server: Server, { store, template, autosaveSeconds = TUNED_AUTOSAVE_SECONDS }: Settings): Loader {
	const peer = loadPeer(server, "lapis");
	peer.setConfig({
		// A close that gives up keeps its lock for half an hour.
		saveAttempts: math.huge,
		loadRetryDelay: LAPIS_RETRY_SECONDS,
		showRetryWarnings: false,
	});
	const collection = peer.createCollection(store, { defaultData: template });
	return (key) => {
		const [loaded, document] = collection.load(key).await();
		if (!loaded) return undefined;
		// Its own autosave of five minutes has no setting, so the game saves what has changed.
		let autosave: thread | undefined;
		return {
			progress: () => document.read().progress,
			setProgress: (progress) => {
				autosave ??= server.task.delay(autosaveSeconds, () => {
					autosave = undefined;
					document.save().await();
				});
				document.write({ ...document.read(), progress });
				return true;
			},
			release: () => {
				if (autosave !== undefined) server.task.cancel(autosave);
				document.close().await();
			},
		};
	};
}

/** Each library is used as its own documentation shows. */
export function openLibrary(name: ProfileLibraryName, server: Server, options?: Options): Loader {
	const settings = { store: STORE, template: { progress: 0 }, ...options };
	return server.run(() => ({ safe, profileStore, tunedProfileStore, lapis })[name](server, settings));
}

/** A player whose load is refused or throws asks again, until `seconds` have passed. */
export function persist(server: Server, load: () => Session | undefined, seconds: number): Session | undefined {
	const deadline = server.platform.clock() + seconds;
	while (true) {
		const session = load();
		if (session !== undefined || server.platform.clock() >= deadline) return session;
		server.task.wait(REJOIN_SECONDS);
	}
}

/** The progress on a player's key, for a library that has refused to load it. */
export function storedProgress({ backend }: World, key: string): number {
	const record = backend.read({ store: STORE, key })!.value as { data?: Data; Data?: Data };
	return (record.data ?? record.Data)!.progress;
}
