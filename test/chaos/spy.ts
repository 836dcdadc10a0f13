import type { Platform } from "../../src/engine/platform";
import type { Server } from "../../src/testing";

/** What a server was seen to do that leaves no commit. Servers are named as in locks. */
export interface Sightings {
	/** The nudges that it tried to publish, and the answers that reached it. */
	readonly nudges: { readonly to: string; readonly at: number }[];
	readonly answers: { readonly from: string; readonly at: number }[];
	/** By journal: when it decided on the seal that it last sent. One whose reply is lost is sent again as it was. */
	readonly sealsTried: Map<string, number>;
}

type Methods = Record<string, (...args: unknown[]) => LuaTuple<unknown[]>>;

/** `real`, but for `overrides`. */
function override<T extends object>(real: T, overrides: object): T {
	const forward =
		(_: object, name: unknown) =>
		(_self: unknown, ...args: unknown[]) =>
			(real as Methods)[name as string](real, ...args);
	return setmetatable(overrides, { __index: forward }) as T;
}

/** The server's platform, with its messages and its journal writes noted as they pass. */
export function spyOn({ platform, MessagingService, DataStoreService }: Server, seen: Sightings): Platform {
	const messaging = override(MessagingService, {
		PublishAsync: (_: unknown, topic: string, message: { nudge?: object }) => {
			if (message.nudge !== undefined) seen.nudges.push({ to: topic.split(":")[1], at: platform.clock() });
			MessagingService.PublishAsync(topic, message);
		},
		SubscribeAsync: (_: unknown, topic: string, receive: Callback) =>
			MessagingService.SubscribeAsync(topic, (message) => {
				const { from, busy } = message.Data as { from: string; busy?: object };
				if (busy !== undefined) seen.answers.push({ from, at: platform.clock() });
				receive(message);
			}),
	});
	const lastSeals = new Map<string, unknown>();
	const journals = (store: DataStore) =>
		override(store, {
			UpdateAsync: (_: unknown, key: string, transform: (...args: unknown[]) => LuaTuple<unknown[]>) =>
				store.UpdateAsync(key, (old: unknown, info) => {
					const [value, userIds, metadata] = transform(old, info);
					type Journal = { sealed?: boolean } | undefined;
					if ((value as Journal)?.sealed && !(old as Journal)?.sealed && lastSeals.get(key) !== value) {
						lastSeals.set(key, value);
						seen.sealsTried.set(key, platform.clock());
					}
					return $tuple(value, userIds as number[], metadata as object);
				}),
		});
	const dataStores = override(DataStoreService, {
		GetDataStore: (_: unknown, name: string, scope?: string, options?: DataStoreOptions) => {
			const store = DataStoreService.GetDataStore(name, scope, options);
			return name === "SafeDataStoreJournals" ? journals(store) : store;
		},
	});
	return { ...platform, messagingService: () => messaging, dataStoreService: () => dataStores };
}
