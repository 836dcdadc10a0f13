import type { SafeDataStore } from "../../src";
import type { Server } from "../../src/testing";
import type { EntryName } from "../figures";

type Encode = (value: unknown) => string;
type GameScript = (entry: EntryName, encode: Encode) => SafeDataStore;

const host = _G as { readonly SafeDataStoreImport: (server: Server, path: string) => GameScript };

/** The module through one of its two entries, with the server's services as its globals. */
export function requireEntry(server: Server, entry: EntryName, encode: Encode): SafeDataStore {
	return server.run(() =>
		host.SafeDataStoreImport(server, "ReplicatedStorage/Project/bench/cpu/gameScript")(entry, encode),
	);
}
