import type { SafeDataStore } from "../../src";
import type { Server } from "../../src/testing";
import type { EntryName } from "../figures";

/** `tools/bench.ts` puts the built model in the place. */
const PATHS: Record<EntryName, string> = {
	typescript: "ReplicatedStorage/Project/src",
	luau: "ReplicatedStorage/SafeDataStore",
};

const host = _G as { readonly SafeDataStoreImport: (server: Server, path: string) => SafeDataStore };

/** Requires the module as a game does, with the server's services as its globals. */
export function requireEntry(server: Server, entry: EntryName): SafeDataStore {
	return server.run(() => host.SafeDataStoreImport(server, PATHS[entry]));
}
