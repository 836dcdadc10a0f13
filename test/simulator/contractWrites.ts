import { Clause, Scratch } from "./scratch";
import { addOne, assertSame, assertThrows, uncached } from "./support";

function withMetadata(metadata: object): DataStoreSetOptions {
	const options = new Instance("DataStoreSetOptions");
	options.SetMetadata(metadata);
	return options;
}

function tagsOf({ store }: Scratch, key: string): unknown[] {
	const [, info] = store.GetAsync(key, uncached());
	return [info.GetUserIds(), info.GetMetadata()];
}

function assertLooksCancelled(scratch: Scratch, transform: () => unknown): void {
	const key = scratch.key();
	scratch.store.SetAsync(key, 1);
	const [value, info] = scratch.store.UpdateAsync(key, () => $tuple(transform()));
	assertSame({ value, info, stored: scratch.read(key) }, { stored: 1 });
}

export const WRITE_CLAUSES: readonly Clause[] = [
	[
		"shows a transform nil and no key info for a missing key",
		(scratch) => {
			let seen: object | undefined;
			const [value, info] = scratch.store.UpdateAsync(scratch.key(), (old, oldInfo) => {
				seen = { old, oldInfo };
				return $tuple("first");
			});
			assertSame([seen, value, typeOf(info.Version)], [{}, "first", "string"]);
		},
	],
	["answers nil twice for a cancelled update", (scratch) => assertLooksCancelled(scratch, () => undefined)],
	["swallows a transform's error", (scratch) => assertLooksCancelled(scratch, () => error("a deliberate error"))],
	[
		"writes nothing for a transform that yields",
		(scratch) =>
			assertLooksCancelled(scratch, () => {
				scratch.wait(0);
				return 2;
			}),
	],
	[
		"throws when a transform returns what cannot be stored",
		({ store }) => assertThrows(() => store.UpdateAsync("key", () => $tuple({ work: () => {} })), "104: "),
	],
	[
		"erases the user IDs and metadata that a write leaves out",
		(scratch) => {
			const { store } = scratch;
			const key = scratch.key();
			const writes = [() => store.SetAsync(key, 2), () => addOne(store, key), () => store.IncrementAsync(key)];
			for (const write of writes) {
				store.SetAsync(key, 1, [1042], withMetadata({ nested: { level: 3 } }));
				assertSame(tagsOf(scratch, key), [[1042], { nested: { level: 3 } }]);
				write();
				assertSame(tagsOf(scratch, key), [[], {}]);
			}
		},
	],
	[
		"stores the user IDs and metadata that a transform returns",
		(scratch) => {
			const key = scratch.key();
			scratch.store.UpdateAsync(key, () => $tuple(1, [1, 2, 3, 4], { tag: "x" }));
			assertSame(tagsOf(scratch, key), [[1, 2, 3, 4], { tag: "x" }]);
		},
	],
	[
		"refuses bad user IDs, and metadata over 300 bytes",
		({ store }) => {
			const large = withMetadata({ a: "x".rep(200), b: "x".rep(200) });
			assertThrows(() => store.SetAsync("key", 1, [1, 2, 3, 4, 5]), "512: UserID size exceeds limit of 4");
			assertThrows(
				() => store.SetAsync("key", 1, ["one"] as unknown as number[]),
				"513: Attribute userId format",
			);
			assertThrows(() => store.SetAsync("key", 1, [1.5]), "Error code: 15");
			assertThrows(() => store.SetAsync("key", 1, [], large), "511: Metadata attribute size exceeds 300 bytes");
		},
	],
	[
		"refuses metadata that is an array",
		(scratch) => {
			const key = scratch.key();
			const [isSet] = pcall(() => withMetadata(["a", "b"]));
			pcall(() => scratch.store.UpdateAsync(key, () => $tuple(1, [], ["a", "b"])));
			assertSame({ isSet, stored: scratch.read(key) }, { isSet: false });
		},
	],
	[
		"increments from 0, rounds the delta, and refuses a value that is not a number",
		(scratch) => {
			const { store } = scratch;
			const key = scratch.key();
			assertSame(store.IncrementAsync(key, 1.5)[0], 2);
			store.SetAsync(key, "text");
			assertThrows(() => store.IncrementAsync(key), "Error code: 24 Reason: Key value is not numeric.");
		},
	],
	[
		"gives the old value once when a key is removed",
		(scratch) => {
			const { store } = scratch;
			const key = scratch.key();
			store.SetAsync(key, "old");
			const first = store.RemoveAsync(key)[0];
			const second = store.RemoveAsync(key)[0];
			assertSame({ first, second, stored: scratch.read(key) }, { first: "old" });
		},
	],
	[
		"serves a stale value for 4 seconds, unless told not to use the cache",
		(scratch) => {
			const { store } = scratch;
			const key = scratch.key();
			const writeElsewhere = (value: number) => scratch.allScopes().SetAsync(`${scratch.scope}/${key}`, value);
			writeElsewhere(1);
			assertSame(store.GetAsync(key)[0], 1);
			writeElsewhere(2);
			assertSame(store.GetAsync(key)[0], 1);
			assertSame(scratch.read(key), 2);
			writeElsewhere(3);
			scratch.wait(5);
			assertSame(store.GetAsync(key)[0], 3);
		},
	],
];
