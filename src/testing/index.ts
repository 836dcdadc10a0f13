import { createLibrary, SafeDataStore } from "../library";
import { Server } from "../simulator";

export * from "../simulator";

/** The module as one simulated server sees it. Give this to the code under test in place of the real module. */
export function connect(server: Server): SafeDataStore {
	// Kept on the server, as a weak map would keep alive any key that its value refers to.
	const host = server as Server & { safeDataStore?: SafeDataStore };
	host.safeDataStore ??= server.asModule(() => createLibrary(server.platform));
	return host.safeDataStore;
}
