import { Platform } from "../../src/engine/platform";
import { createRobloxPlatform } from "../../src/engine/roblox";
import { createLibrary, SafeDataStore } from "../../src/library";

export interface Rival {
	readonly library: SafeDataStore;
	/** None of its timers fires again, and it sends nothing more. */
	readonly crash: () => void;
}

/** A second copy of the library on the real services. It stands for another server, which hears no messages. */
export function startRival(): Rival {
	const real = createRobloxPlatform(() => error("A live spec must not fall back to memory."));
	let hasCrashed = false;
	const platform: Platform = {
		...real,
		task: {
			...real.task,
			delay: (seconds, work, ...args) =>
				real.task.delay(seconds, () => {
					if (!hasCrashed) real.task.spawn(work, ...args);
				}),
			wait: (seconds) => {
				const waited = real.task.wait(seconds);
				if (hasCrashed) coroutine.yield();
				return waited;
			},
		},
		dataStoreService: () => (hasCrashed ? error("This server has crashed.") : real.dataStoreService()),
		messagingService: () => error("This server hears no messages."),
		bindToClose: () => {},
	};
	const library = createLibrary(platform);
	library.start({ studio: "live" });
	return { library, crash: () => (hasCrashed = true) };
}
