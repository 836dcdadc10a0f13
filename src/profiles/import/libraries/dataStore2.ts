// By default DataStore2 gives each player a store, with a new key for every save, and an ordered store of the same name
// whose highest value names the newest. Its "Standard" method has one store, with a key for each player.
import { Address } from "../../../engine/address";
import { fail, isProblem } from "../../../engine/problem";
import { CallOptions } from "../../../scheduler/call";
import { Result } from "../../../shared/result";
import { openOrderedStore, OrderedStore } from "../../../stores/orderedStore";
import { Runtime } from "../../../stores/runtime";
import { openStore, Store } from "../../../stores/store";
import { checkName } from "../../../validation/names";
import { OldFormat } from "../oldFormat";

type Options = () => CallOptions;

interface Stores {
	readonly standard: Store<unknown>;
	readonly backups: Store<unknown>;
	readonly index: OrderedStore;
}

function inStores(work: (stores: Stores, key: string, options: Options) => Result<unknown>) {
	return (runtime: Runtime, address: Address, options: Options): Result<unknown> => {
		const { store, scope } = address;
		const name = checkName("name of DataStore2's store for this player", `${store}/${address.key}`);
		if (isProblem(name)) return fail(address, name);
		const standard = openStore(runtime, store, { scope });
		const [backups, index] = [openStore(runtime, name, { scope }), openOrderedStore(runtime, name, { scope })];
		return work({ standard, backups, index }, address.key!, options);
	};
}

function fetch({ standard, backups, index }: Stores, key: string, options: Options): Result<unknown> {
	const newest = index.listSorted({ pageSize: 1, ...options() }).nextPage();
	if (!newest.ok) return newest;
	const backup = newest.value.isEmpty() ? undefined : backups.get(newest.value[0].value, options());
	if (backup?.ok === false) return backup;
	// A game that changed its method has both, and has been playing with the later.
	const single = standard.get(key, options());
	return single.ok && (backup?.info?.updatedTime ?? 0) > (single.info?.updatedTime ?? 0) ? backup! : single;
}

/** The index goes last, as it is the only sure list of the backups. */
function erase({ standard, backups, index }: Stores, key: string, options: Options): Result<unknown> {
	const entries = index.listSorted({ ascending: true, ...options() }).collect();
	if (!entries.ok) return entries;
	// A save whose second write failed is in no index.
	const listed = backups.listKeys(options()).collect();
	if (!listed.ok) return listed;
	const indexed = new Set(entries.value.map(({ value }) => tostring(value)));
	const removals: [store: Pick<Store<unknown>, "remove">, key: string][] = [[standard, key]];
	for (const name of listed.value) if (!indexed.has(name)) removals.push([backups, name]);
	for (const entry of entries.value) removals.push([backups, tostring(entry.value)], [index, entry.key]);
	for (const [store, name] of removals) {
		const removed = store.remove(name, options());
		if (!removed.ok) return removed;
	}
	return entries;
}

export const DATA_STORE_2: OldFormat = {
	read: (data) => ({ data }),
	storage: { fetch: inStores(fetch), erase: inStores(erase) },
};
