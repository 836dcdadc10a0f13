import { t } from "@rbxts/t";
import type { Counter } from "./counters/types";
import type { Leaderboard, LeaderboardOptions } from "./leaderboards/types";
import { computePlan, Fleet, LimitPlan } from "./shared/planLimits";
import { Platform } from "./engine/platform";
import { Threads } from "./engine/threads";
import type { ProfileFunctions } from "./profiles/open";
import type { Profiles, ProfilesOptions, Trade } from "./profiles/types";
import { Stats, StoreEvent } from "./scheduler/events";
import { Listing } from "./stores/listing";
import { listStores, ListStoresOptions, StoreInfo } from "./stores/listSources";
import { openOrderedStore, OrderedStore, OrderedStoreOptions } from "./stores/orderedStore";
import { Runtime } from "./stores/runtime";
import { checkStartOptions, StartOptions } from "./stores/start";
import { openStore, Store, StoreOptions } from "./stores/store";
import { CALLBACK, checkArgument, checkOptions, demand, required, Rules, wholeNumber } from "./validation/options";

/** The module's functions, bound to one server. The entry module exports and documents each of them. */
export interface SafeDataStore {
	readonly start: (options?: StartOptions) => void;
	readonly getStore: <T = unknown>(name: string, options?: StoreOptions<T>) => Store<T>;
	readonly getOrderedStore: (name: string, options?: OrderedStoreOptions) => OrderedStore;
	readonly getProfiles: <T extends object>(name: string, options: ProfilesOptions<T>) => Profiles<T>;
	readonly getCounter: (name: string) => Counter;
	readonly getLeaderboard: (name: string, options?: LeaderboardOptions) => Leaderboard;
	readonly trade: Trade;
	readonly edited: ProfileFunctions["edited"];
	readonly listStores: (options?: ListStoresOptions) => Listing<StoreInfo>;
	readonly getStats: () => Stats;
	readonly onEvent: (listener: (event: StoreEvent) => void) => () => void;
	readonly planLimits: (fleet: Fleet) => LimitPlan;
}

const FLEET_RULES: Rules<Fleet> = {
	servers: required(wholeNumber(1)),
	players: required(wholeNumber(0)),
	openCloudShare: {
		check: t.intersection(t.numberMin(0), t.numberMaxExclusive(1)),
		accepts: "a fraction from 0 up to but not including 1",
	},
	lifetimeUsers: wholeNumber(0),
};

/** Call this while the module is being required. Nothing touches a service until one of the functions is called. */
export function createLibrary(platform: Platform): SafeDataStore {
	const threads = new Threads(platform);
	let runtime: Runtime | undefined;
	let profiles: ProfileFunctions | undefined;
	let getCounter: SafeDataStore["getCounter"] | undefined;
	let getLeaderboard: SafeDataStore["getLeaderboard"] | undefined;

	function start(options?: StartOptions): void {
		demand("start", checkStartOptions(options));
		if (platform.role === "client") {
			error("SafeDataStore: data stores exist only on the server. Require this module from a server script.", 0);
		}
		runtime ??= new Runtime(platform, threads);
		runtime.configure(options);
	}

	function started(): Runtime {
		if (runtime === undefined) start();
		return runtime!;
	}

	/** Loaded on first use, so that a game with no profiles pays nothing for them. */
	function withProfiles(): ProfileFunctions {
		return (profiles ??= import("./profiles/open").expect().bindProfiles(started()));
	}

	return {
		start,
		getStore: (name, options) => openStore(started(), name, options),
		getOrderedStore: (name, options) => openOrderedStore(started(), name, options),
		getProfiles: (name, options) => withProfiles().getProfiles(name, options),
		getCounter: (name) => (getCounter ??= import("./counters/counter").expect().bindCounters(started()))(name),
		getLeaderboard: (name, options) => {
			getLeaderboard ??= import("./leaderboards/leaderboard").expect().bindLeaderboards(started());
			return getLeaderboard(name, options);
		},
		trade: (sides, exchange, options) => withProfiles().trade(sides, exchange, options),
		edited: (data, edit) => withProfiles().edited(data, edit),
		listStores: (options) => listStores(started(), options),
		getStats: () => started().stats(),
		onEvent: (listener) => {
			demand("onEvent", checkArgument("the listener", listener, CALLBACK));
			return started().monitor.listeners.add(listener);
		},
		planLimits: (fleet) => {
			demand("planLimits", checkOptions(fleet, FLEET_RULES));
			return computePlan(fleet);
		},
	};
}
