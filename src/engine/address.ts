import { DEFAULT_SCOPE } from "../shared/limits";

/** What a call is about: one key, or a whole store when `key` is absent. It is frozen, as events hand it to the game. */
export interface Address {
	/** The store's name. Empty for a listing of stores. */
	readonly store: string;
	/** Empty for a listing that spans all scopes. */
	readonly scope: string;
	readonly key?: string;
	/** Whether this is an ordered store, which shares no keys with a standard store of the same name. */
	readonly ordered: boolean;
}

export function makeAddress(store: string, scope: string, ordered: boolean, key?: string): Address {
	return table.freeze({ store, scope, ordered, key });
}

/** Equal exactly when two addresses name the same key. The lengths keep a `/` in a name from blurring the parts. */
export function identify({ ordered, store, scope, key }: Address): string {
	return `${ordered ? "o" : "s"}${store.size()},${scope.size()},${store}${scope}${key ?? ""}`;
}

/** How messages name an address: `Inventory/1042`. */
export function describeAddress({ store, scope, key }: Address): string {
	if (store === "") return "Data stores";
	const scoped = scope === DEFAULT_SCOPE || scope === "" ? store : `${store}/${scope}`;
	return key === undefined ? scoped : `${scoped}/${key}`;
}
