import * as Services from "@rbxts/services";
import { Platform } from "./platform";

function findRole(): Platform["role"] {
	// Team Create's edit mode says that it is a client, so this question comes first.
	if (!Services.RunService.IsRunning() && Services.RunService.IsStudio()) return "editor";
	return Services.RunService.IsServer() ? "server" : "client";
}

/** The server that this script runs on. Services are fetched when first used. */
export function createRobloxPlatform(createMemoryStores: (platform: Platform) => DataStoreService): Platform {
	// Not math.random: a game that seeds it would give every server the same tokens.
	const random = new Random();
	const platform: Platform = {
		task: task as unknown as Platform["task"],
		createEvent: (handler) => {
			const bindable = new Instance("BindableEvent");
			bindable.Event.Connect(handler);
			return () => bindable.Fire();
		},
		isStudio: Services.RunService.IsStudio(),
		role: findRole(),
		dataStoreService: () => Services.DataStoreService,
		createMemoryStores: () => createMemoryStores(platform),
		messagingService: () => Services.MessagingService,
		players: () => Services.Players,
		newInstance: (name) => new Instance(name),
		jsonEncode: (value) => Services.HttpService.JSONEncode(value),
		jsonDecode: (text) => Services.HttpService.JSONDecode(text),
		bindToClose: (callback) => game.BindToClose(callback),
		clock: () => os.clock(),
		unixTime: () => os.time(),
		random: () => random.NextNumber(),
		warn: (message) => warn(message),
	};
	return platform;
}
