import type { Store } from "../../src";
import { createLibrary } from "../../src/library";
import type { StandardStore } from "../../src/stores/store";
import { createWorld, Server, World } from "../../src/testing";
import { LARGE_EXPERIENCE } from "../conditions";
import type { Memory } from "../figures";

const CALLERS = 100;
const QUIET_SECONDS = 180;
const COLLECTIONS = 8;

/** Neither VM can be told to collect, so this makes garbage until several collections have run. */
function liveKilobytes(): number {
	let least = math.huge;
	for (const _ of $range(1, COLLECTIONS)) {
		const canary = setmetatable([{}], { __mode: "v" });
		while (canary[0] !== undefined) {
			buffer.create(4096);
			least = math.min(least, gcinfo());
		}
	}
	return least;
}

function writeKeys(world: World, server: Server, store: Store<unknown>, keys: number): void {
	let written = 0;
	let callers = CALLERS;
	const caller = () => {
		while (written < keys) assert(store.increment(++written).ok);
		callers -= 1;
	};
	for (const _ of $range(1, CALLERS)) server.task.spawn(caller);
	while (callers > 0) world.advance(1);
	world.backend.clear();
}

/** The heap when the last key has been written, and once all are quiet. The module is garbage when this returns. */
function runModule(world: World, server: Server, keys: number, watch: object[]): [busy: number, quiet: number] {
	// A close callback or a connection would keep the module alive.
	const players = {
		GetPlayers: () => server.Players.GetPlayers(),
		PlayerRemoving: { Connect: () => {} },
	} as unknown as Players;
	const store = createLibrary({ ...server.platform, bindToClose: () => {}, players: () => players }).getStore(
		"Bench",
	);
	watch.push((store as StandardStore<unknown>).keyed.runtime);
	writeKeys(world, server, store, keys);
	const busy = liveKilobytes();
	for (const _ of $range(1, QUIET_SECONDS)) world.advance(1);
	const quiet = liveKilobytes();
	assert(store.listKeys() !== undefined, "this use keeps the module alive until it has been measured");
	return [busy, quiet];
}

export function main({ keys }: { readonly keys: number }): Memory {
	const world = createWorld({ ...LARGE_EXPERIENCE, logCommits: false });
	const server = world.addServer({ players: 100 });
	const start = liveKilobytes();
	const watch = setmetatable([] as object[], { __mode: "v" });
	// In a thread of its own, as a stack that lives on can still hold what a function has left behind.
	const [busy, quiet] = coroutine.wrap(runModule)(world, server, keys, watch);
	const held = quiet - liveKilobytes();
	assert(watch[0] === undefined, "the module is still alive, so its share is not known");
	assert(server.isRunning(), "this use keeps the simulator alive until it has been measured");
	return { busy: busy - start, quiet: quiet - start, held };
}
