/** The part of Roblox's `task` library that the module uses, as plain functions. */
export interface Tasks {
	readonly spawn: (work: Callback | thread, ...args: unknown[]) => thread;
	readonly defer: (work: Callback | thread, ...args: unknown[]) => thread;
	readonly delay: (seconds: number, work: Callback | thread, ...args: unknown[]) => thread;
	readonly wait: (seconds?: number) => number;
	readonly cancel: (work: thread) => void;
}

/** Everything that the module takes from the server it runs on: the real one, or a simulated one. */
export interface Platform {
	/** What it starts belongs to the calling script, and dies with it. The module's own work goes through `Threads`. */
	readonly task: Tasks;
	/** Connects `handler` to a new `BindableEvent`, and returns a function that fires it. */
	readonly createEvent: (handler: () => void) => () => void;
	readonly isStudio: boolean;
	/** `editor` is the command bar or a plugin, where no game is running. */
	readonly role: "server" | "client" | "editor";
	readonly dataStoreService: () => DataStoreService;
	/** A stand-in for `DataStoreService`, for a Studio session that cannot reach the real one. */
	readonly createMemoryStores: () => DataStoreService;
	readonly messagingService: () => MessagingService;
	readonly players: () => Players;
	/** `Instance.new`, for the options objects of data store calls. */
	readonly newInstance: <T extends "DataStoreOptions" | "DataStoreGetOptions">(name: T) => CreatableInstances[T];
	/** `HttpService:JSONEncode` and `JSONDecode`. They throw as the engine's do. */
	readonly jsonEncode: (value: unknown) => string;
	readonly jsonDecode: (text: string) => unknown;
	/** `game:BindToClose`. It throws once closing has begun. */
	readonly bindToClose: (callback: () => void) => void;
	/** Seconds from an arbitrary start. It never goes back. */
	readonly clock: () => number;
	/** Unix seconds. Servers may disagree. */
	readonly unixTime: () => number;
	/** Uniform in [0, 1), and different on every server. */
	readonly random: () => number;
	readonly warn: (message: string) => void;
}
