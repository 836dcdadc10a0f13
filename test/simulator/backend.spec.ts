import { createMemoryDataStores } from "../../src/simulator";
import { ExpiringMap } from "../../src/simulator/time/expiringMap";
import { addOne, assertSame, assertThrows, KEY, keyNames, readAll, setUp } from "./support";

const HOUR = 3600;

export = () => {
	it("shows servers what a test planted, and a test what they wrote", () => {
		const { world, server, service } = setUp();
		const address = { store: "Pets", scope: "eu", key: 42 };
		const version = world.backend.plant(address, { level: 1 }, { userIds: [42], metadata: { tag: "a" } });
		const store = service.GetDataStore("Pets", "eu");
		server.run(() => {
			const [value, info] = store.GetAsync("42");
			assertSame(
				[value, info.Version, info.GetUserIds(), info.GetMetadata()],
				[{ level: 1 }, version, [42], { tag: "a" }],
			);
			store.UpdateAsync("42", () => $tuple([2], [7], { tag: "b" }));
			store.RemoveAsync("42");
		});
		const log = world.backend.commits.map((each) => [
			each.method,
			each.scope,
			each.json,
			each.userIds,
			each.metadata,
		]);
		assertSame(log, [
			["UpdateAsync", "eu", "[2]", [7], { tag: "b" }],
			["RemoveAsync", "eu"],
		]);
		expect(world.backend.read(address)).to.equal(undefined);
	});

	it("shares no table with a script", () => {
		const { server, store, stored } = setUp({ logCommits: false });
		const value = { items: [1] };
		server.run(() => {
			store.SetAsync(KEY.key, value);
			value.items.push(2);
			store.GetAsync<typeof value>(KEY.key)[0]!.items.push(3);
			(stored() as typeof value).items.push(4);
			assertSame(store.GetAsync(KEY.key)[0], { items: [1] });
		});
	});

	it("finishes an update whose caller was cancelled", () => {
		const { world, server, store, stored } = setUp();
		server.task.cancel(server.task.spawn(() => addOne(store)));
		world.runUntilIdle();
		expect(stored()).to.equal(1);
	});

	it("can show a transform's first run a stale cached value", () => {
		const { world, server, store } = setUp({ transformSeesCache: true });
		server.run(() => store.SetAsync(KEY.key, 1));
		world.backend.plant(KEY, 10);
		assertSame([server.run(() => addOne(store)), server.counters.conflicts], [11, 1]);
	});

	it("keeps the last value of each hour for 30 days after the next", () => {
		const { world, server, store } = setUp();
		const history = () =>
			server.run(() =>
				readAll<DataStoreObjectVersionInfo>(store.ListVersionsAsync(KEY.key, undefined, 0, 0, 2)).map(
					(info) => store.GetVersionAsync(KEY.key, info.Version)[0] as number,
				),
			);
		for (const value of $range(1, 6)) {
			world.backend.plant(KEY, value);
			world.advance(HOUR / 2);
		}
		assertSame(history(), [2, 4, 6]);
		world.advance(30 * 24 * HOUR - HOUR);
		assertSame(history(), [4, 6]);
	});

	it("lists a new key only after a lag", () => {
		const { world, server, store } = setUp({ listingLag: 10 });
		const list = () => server.run(() => keyNames(store.ListKeysAsync()));
		server.run(() => addOne(store));
		assertSame(list(), []);
		world.advance(10);
		assertSame(list(), [KEY.key]);
	});

	it("lists a new version and a new store at once", () => {
		const { server, service, store } = setUp({ listingLag: 10 });
		server.run(() => {
			const version = store.SetAsync(KEY.key, 1);
			assertSame(readAll<DataStoreObjectVersionInfo>(store.ListVersionsAsync(KEY.key))[0].Version, version);
			assertSame(readAll<DataStoreInfo>(service.ListDataStoresAsync())[0].DataStoreName, KEY.store);
		});
	});

	it("gives an empty page that is not the last when it has looked at 512 removed keys", () => {
		const { world, server, store } = setUp();
		for (const key of $range(1, 600)) {
			world.backend.plant({ ...KEY, key }, 1);
			world.backend.remove({ ...KEY, key });
		}
		world.backend.plant(KEY, 1);
		const pages = server.run(() => store.ListKeysAsync("", 50, "", true));
		assertSame([pages.GetCurrentPage(), pages.IsFinished], [[], false]);
		assertSame(
			server.run(() => keyNames(pages)),
			[KEY.key],
		);
	});

	it("loses no key to random empty pages, or to a page that fails", () => {
		const { world, server, store } = setUp({ emptyPageRate: 0.6 });
		const keys = ["a", "b", "c", "d", "e", "f"];
		for (const key of keys) world.backend.plant({ ...KEY, key }, 1);
		server.run(() => {
			const pages = store.ListKeysAsync("", 1);
			server.failNext({ message: "no page" });
			assertThrows(() => pages.AdvanceToNextPageAsync(), "no page");
			assertSame(keyNames(pages), keys);
		});
		expect(server.counters.requests.ListKeysAsync > keys.size() + 1).to.equal(true);
	});

	it("keeps cache and throughput records for their time, and then lets them go", () => {
		const records = new ExpiringMap<number>(60);
		records.set("first", 1, 0);
		records.set("second", 2, 59);
		records.sweep(118);
		expect(records.get("second")).to.equal(2);
		records.sweep(178);
		assertSame([records.get("first"), records.get("second")], []);
	});

	it("keeps in-memory stores apart from the real ones, a frame away and silent while idle", () => {
		const { world, server, stored } = setUp({}, { studio: "noApiAccess" });
		const store = createMemoryDataStores(server.platform).GetDataStore(KEY.store);
		server.run(() => store.SetAsync(KEY.key, 1));
		expect(world.now()).to.be.near(1 / 60);
		const { resumes } = server.counters;
		world.advance(HOUR);
		assertSame([server.counters.resumes, stored()], [resumes]);
		expect(server.run(() => addOne(store))).to.equal(2);
	});
};
