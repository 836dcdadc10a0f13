import { t } from "@rbxts/t";
import { computePlan, Fleet, LimitPlan } from "./shared/planLimits";
import { Platform } from "./engine/platform";
import type { Profiles, ProfilesOptions } from "./profiles/types";
import { Stats, StoreEvent } from "./scheduler/events";
import { checkStartOptions, Runtime, StartOptions } from "./scheduler/runtime";
import { Listing } from "./stores/listing";
import { listStores, ListStoresOptions, StoreInfo } from "./stores/listings";
import { openOrderedStore, OrderedStore, OrderedStoreOptions } from "./stores/orderedStore";
import { openStore, Store, StoreOptions } from "./stores/store";
import { CALLBACK, checkArgument, checkOptions, demand, required, Rules, wholeNumber } from "./validation/options";

/** The module's functions, bound to one server. The entry module exports and documents each of them. */
export interface SafeDataStore {
	readonly start: (options?: StartOptions) => void;
	readonly getStore: <T = unknown>(name: string, options?: StoreOptions<T>) => Store<T>;
	readonly getOrderedStore: (name: string, options?: OrderedStoreOptions) => OrderedStore;
	readonly getProfiles: <T extends object>(name: string, options: ProfilesOptions<T>) => Profiles<T>;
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

/** Nothing touches the server until one of the functions is called. */
export function createLibrary(getPlatform: () => Platform): SafeDataStore {
	let runtime: Runtime | undefined;
	let getProfiles: SafeDataStore["getProfiles"] | undefined;

	function start(options?: StartOptions): void {
		demand("start", checkStartOptions(options));
		runtime ??= new Runtime(getPlatform());
		runtime.configure(options);
	}

	function started(): Runtime {
		if (runtime === undefined) start();
		return runtime!;
	}

	return {
		start,
		getStore: (name, options) => openStore(started().scheduler, name, options),
		getOrderedStore: (name, options) => openOrderedStore(started().scheduler, name, options),
		getProfiles: (name, options) => {
			// Loaded on first use, so that a game with no profiles pays nothing for them.
			getProfiles ??= import("./profiles/open").expect().bindProfiles(started());
			return getProfiles(name, options);
		},
		listStores: (options) => listStores(started().scheduler, options),
		getStats: () => started().stats(),
		onEvent: (listener) => {
			demand("onEvent", checkArgument("the listener", listener, CALLBACK));
			return started().scheduler.monitor.listeners.add(listener);
		},
		planLimits: (fleet) => {
			demand("planLimits", checkOptions(fleet, FLEET_RULES));
			return computePlan(fleet);
		},
	};
}
