import type Lapis from "@rbxts/lapis";
import type ProfileStore from "@rbxts/profile-store";
import type ProfileService from "@rbxts/profileservice";
import type * as SafeDataStore from "../../src";
import type { Server } from "../../src/simulator";

interface Peers {
	lapis: typeof Lapis;
	"profile-store": typeof ProfileStore;
	profileservice: typeof ProfileService;
}

const PEER_MODULES: Record<keyof Peers, string> = { lapis: "out", "profile-store": "src", profileservice: "src" };

/** The test host's way to load a module with a simulated server's `game`, `task` and clocks as its globals. */
const { SafeDataStoreImport: importOnServer } = _G as {
	SafeDataStoreImport?: (server: Server, path: string) => unknown;
};

/** False inside real Roblox, where a module always gets the real globals. Skip whatever needs this file there. */
export const CAN_LOAD_ON_SERVERS = importOnServer !== undefined;

function load(server: Server, path: string): unknown {
	assert(importOnServer, "Only the test host can load modules on a simulated server. Check CAN_LOAD_ON_SERVERS.");
	return importOnServer(server, `ReplicatedStorage/${path}`);
}

/** The server's own copy of an unmodified npm package. The peers work on every frame, so their world is never idle. */
export function loadPeer<Name extends keyof Peers>(server: Server, name: Name): Peers[Name] {
	return load(server, `node_modules/@rbxts/${name}/${PEER_MODULES[name]}`) as Peers[Name];
}

interface SavingMethod {
	Get(): Promise<unknown>;
	Set(value: unknown): Promise<void>;
}

/** The part of the unmodified DataStore2 that reads and writes one player's data. */
export function loadDataStore2(server: Server, method: "OrderedBackups" | "Standard", Name: string, UserId: number) {
	const path = `node_modules/@rbxts/datastore2/src/SavingMethods/${method}`;
	const { new: create } = load(server, path) as Record<"new", (store: object) => SavingMethod>;
	return create({ Name, UserId, Debug: () => {} });
}

/** The server's own copy of the real entry module. */
export function loadEntryModule(server: Server): typeof SafeDataStore {
	return load(server, "Project/src") as typeof SafeDataStore;
}
