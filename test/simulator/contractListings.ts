import { Clause } from "./scratch";
import { assertSame, assertThrows, keyNames, readAll, uncached } from "./support";

const HOUR_MS = 3_600_000;

export const LISTING_CLAUSES: readonly Clause[] = [
	[
		"lists keys by prefix, with the removed ones unless told otherwise",
		(scratch) => {
			const { store } = scratch;
			for (const key of ["pet1", "pet2", "pet3", "other"]) store.SetAsync(scratch.key(key), 1);
			store.RemoveAsync("pet2");
			scratch.eventually(() =>
				assertSame(keyNames(store.ListKeysAsync("pet", 2)).sort(), ["pet1", "pet2", "pet3"]),
			);
			scratch.eventually(() =>
				assertSame(keyNames(store.ListKeysAsync("pet", 0, "", true)).sort(), ["pet1", "pet3"]),
			);
		},
	],
	[
		"continues a key listing from its cursor",
		(scratch) => {
			const { store } = scratch;
			for (const key of ["a", "b", "c"]) store.SetAsync(scratch.key(key), 1);
			scratch.eventually(() => {
				const pages = store.ListKeysAsync("", 2);
				const first = (pages.GetCurrentPage() as DataStoreKey[]).map((key) => key.KeyName);
				assertSame([...first, ...keyNames(store.ListKeysAsync("", 2, pages.Cursor))].sort(), ["a", "b", "c"]);
			});
		},
	],
	[
		"names the classes of key info and of pages",
		(scratch) => {
			const { service, store, ordered, storeName } = scratch;
			const [, info] = store.UpdateAsync(scratch.key(), () => $tuple(1));
			const versions = store.ListVersionsAsync("key");
			const objects = {
				DataStoreKeyInfo: info,
				DataStoreVersionPages: versions,
				DataStoreObjectVersionInfo: readAll<Instance>(versions)[0],
				DataStoreKeyPages: store.ListKeysAsync(),
				DataStoreListingPages: service.ListDataStoresAsync(storeName),
				DataStorePages: ordered.GetSortedAsync(true, 1),
			};
			for (const [className, object] of pairs(objects)) assertSame(object.ClassName, className);
			assertSame([versions.IsA("Pages"), (info as Instance).IsA("Pages")], [true, false]);
		},
	],
	[
		"throws when asked for a page after the last",
		({ store }) => {
			const pages = store.ListKeysAsync();
			readAll(pages);
			assertThrows(() => pages.AdvanceToNextPageAsync(), "No pages to advance to");
		},
	],
	[
		"lists a store once it has been written to",
		(scratch) => {
			const { service, storeName } = scratch;
			scratch.store.SetAsync(scratch.key(), 1);
			const names = () =>
				readAll<DataStoreInfo>(service.ListDataStoresAsync(storeName)).map((info) => info.DataStoreName);
			scratch.eventually(() => assertSame(names(), [storeName]));
		},
	],
	[
		"forgets a version that was replaced within its hour",
		(scratch) => {
			const { store } = scratch;
			const key = scratch.key();
			const write = (value: string): DataStoreKeyInfo => store.UpdateAsync(key, () => $tuple(value))[1];
			scratch.eventually(() => {
				const first = write("first");
				const second = write("second");
				assertSame(math.floor(first.UpdatedTime / HOUR_MS), math.floor(second.UpdatedTime / HOUR_MS));
				assertSame(store.GetVersionAsync(key, first.Version)[0], undefined);
				assertSame(store.GetVersionAsync(key, second.Version)[0], "second");
			});
		},
	],
	[
		"lists a removal as the newest version",
		(scratch) => {
			const { store } = scratch;
			const key = scratch.key();
			store.SetAsync(key, 1);
			store.RemoveAsync(key);
			scratch.eventually(() => {
				const pages = store.ListVersionsAsync(key, Enum.SortDirection.Descending);
				assertSame(readAll<DataStoreObjectVersionInfo>(pages)[0].IsDeleted, true);
			});
		},
	],
	[
		"reads the version of a moment, and refuses a bad time or version",
		(scratch) => {
			const { store } = scratch;
			const key = scratch.key();
			store.SetAsync(key, "now");
			const [, { UpdatedTime }] = store.GetAsync(key, uncached());
			scratch.eventually(() => assertSame(store.GetVersionAtTimeAsync(key, UpdatedTime + 1000), "now"));
			assertSame(store.GetVersionAtTimeAsync(key, UpdatedTime - HOUR_MS), undefined);
			assertThrows(() => store.GetVersionAtTimeAsync(key, UpdatedTime + HOUR_MS), "InvalidTimestamp: ");
			assertThrows(() => store.GetVersionAsync(key, "nonsense"), "Error code: 25");
		},
	],
];
