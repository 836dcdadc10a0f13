import { REQUEST_TYPES, RequestType } from "../../src/shared/limits";
import { addOne, assertSame, assertThrows, countFailures, KEY, setUp, start, startMany } from "./support";

const { StandardRead, StandardWrite, OrderedRead, OrderedList, UpdateAsync, GetAsync } = Enum.DataStoreRequestType;
const NO_WRITES = { startingBudgets: { StandardWrite: 0 } };

export = () => {
	describe("a server's budget", () => {
		it("refills with its players, up to three minutes' worth", () => {
			const { world, service } = setUp(NO_WRITES, { players: 3 });
			world.advance(30);
			expect(service.GetRequestBudgetForRequestType(StandardWrite)).to.equal(90);
			world.advance(3600);
			expect(service.GetRequestBudgetForRequestType(StandardWrite)).to.equal(540);
		});

		it("falls with its ceiling when players leave, unless told otherwise", () => {
			for (const clampBudgets of [true, false]) {
				const { server, service } = setUp({ clampBudgets }, { players: [1, 2] });
				server.leave(1);
				server.leave(2);
				expect(service.GetRequestBudgetForRequestType(StandardRead)).to.equal(clampBudgets ? 180 : 300);
			}
		});

		it("follows a new rate limit from the moment it is set", () => {
			const { world, service } = setUp(NO_WRITES, { players: 1 });
			world.advance(60);
			service.SetRateLimitForRequestType(StandardWrite, 500, 100);
			world.advance(60);
			expect(service.GetRequestBudgetForRequestType(StandardWrite)).to.equal(700);
			assertThrows(() => service.SetRateLimitForRequestType(StandardWrite, 10_001, 0), "out of range");
			assertThrows(() => service.SetRateLimitForRequestType(UpdateAsync, 1, 1), "cannot be set");
		});

		it("answers for the legacy types, and can read 0 for ordered listings", () => {
			const { server, service } = setUp({ startingBudgets: { StandardWrite: 7 }, orderedListReadsZero: true });
			const types = [GetAsync, UpdateAsync, OrderedList];
			assertSame(
				types.map((item) => service.GetRequestBudgetForRequestType(item)),
				[300, 7, 0],
			);
			server.run(() => service.GetOrderedDataStore("Top").GetSortedAsync(true, 1));
			expect(server.counters.queued).to.equal(0);
		});

		it("starts the legacy budgets of OnUpdate and of versions at 20 to 35", () => {
			const { service } = setUp();
			const { OnUpdate, GetVersionAsync, RemoveVersionAsync } = Enum.DataStoreRequestType;
			for (const item of [OnUpdate, GetVersionAsync, RemoveVersionAsync]) {
				expect(service.GetRequestBudgetForRequestType(item)).to.be.near(27.5, 7.5);
			}
		});

		it("takes a request type by its number", () => {
			const startingBudgets: Partial<Record<RequestType, number>> = {};
			REQUEST_TYPES.forEach((name, index) => (startingBudgets[name] = 30 + index));
			const { service } = setUp({ startingBudgets });
			const budgetOf = (given: unknown) => service.GetRequestBudgetForRequestType(given as typeof GetAsync);
			for (const item of Enum.DataStoreRequestType.GetEnumItems()) {
				expect(budgetOf(item.Value)).to.equal(budgetOf(item));
			}
			assertThrows(() => budgetOf(99), "99 is not the number of an item");
			assertThrows(() => budgetOf("Read"), "Read is not a DataStoreRequestType");
		});

		it("charges an update's read at once, and its write after the transform", () => {
			const { world, server, store } = setUp();
			const { spent } = server.counters;
			start(server, () => addOne(store));
			assertSame([spent.StandardRead, spent.StandardWrite], [1, 0]);
			world.runUntilIdle();
			assertSame([spent.StandardRead, spent.StandardWrite, server.counters.requests.UpdateAsync], [1, 1, 1]);
		});

		it("charges for cancels and re-runs as the settings say", () => {
			for (const isCharged of [true, false]) {
				const { world, server, store } = setUp({ chargeCancels: isCharged, chargeReruns: isCharged });
				start(server, () => store.UpdateAsync("other", () => $tuple(undefined)));
				startMany(server, 2, () => addOne(store));
				world.runUntilIdle();
				const { spent, conflicts } = server.counters;
				assertSame([conflicts, spent.StandardRead, spent.StandardWrite], isCharged ? [1, 4, 4] : [1, 3, 2]);
			}
		});

		it("charges a batch by its keys, and a cache hit not at all", () => {
			const { server, service, store } = setUp();
			server.run(() => {
				service.GetOrderedDataStore("Top").BatchGetAsync(["a", "b", "c"]);
				store.GetAsync(KEY.key);
				store.GetAsync(KEY.key);
			});
			expect(service.GetRequestBudgetForRequestType(OrderedRead)).to.equal(297);
			assertSame([server.counters.spent.StandardRead, server.counters.cacheHits], [1, 1]);
		});
	});

	describe("the engine's queues", () => {
		it("hold 30 requests in order, and drop the rest", () => {
			const { world, server, store } = setUp(NO_WRITES);
			const calls = startMany(server, 35, (key) => store.SetAsync(key, 1));
			const read = start(server, () => store.GetAsync(KEY.key));
			world.runUntilIdle();
			expect(countFailures(calls, "302: SetAsync request dropped.")).to.equal(5);
			assertSame([server.counters.queued, server.counters.dropped], [30, 5]);
			world.backend.commits.forEach((commit, index) => expect(commit.key).to.equal(`key${index + 1}`));
			expect(calls[29].endedAt).to.be.near(30.15, 0.05);
			expect(read.endedAt).to.be.near(0.15, 0.02);
		});

		it("move again when a limit of 0 is raised", () => {
			const { world, server, service, store, stored } = setUp(NO_WRITES);
			service.SetRateLimitForRequestType(StandardWrite, 0, 0);
			start(server, () => addOne(store));
			world.advance(600);
			expect(stored()).to.equal(undefined);
			service.SetRateLimitForRequestType(StandardWrite, 600, 0);
			world.advance(1);
			expect(stored()).to.equal(1);
		});
	});

	describe("the backend's limits", () => {
		it("share the experience's budget among servers, and raise it for other users", () => {
			for (const experienceLimiter of ["bucket", "window"] as const) {
				const { world, server } = setUp({ experienceLimiter, otherUsers: 2 }, { players: 1 });
				const calls = [server, world.addServer()].map((each) =>
					startMany(each, 200, (key) => each.DataStoreService.GetDataStore(KEY.store).SetAsync(key, 1)),
				);
				world.runUntilIdle();
				expect(world.backend.commits.size()).to.equal(360);
				expect(countFailures(calls[1], "StandardWriteExperienceThrottled: ")).to.equal(40);
				expect(world.servers[1].counters.throttled.experience).to.equal(40);
			}
		});

		it("let one key take 4 MB of writes in any minute", () => {
			const { server, store } = setUp();
			const large = "x".rep(1_500_000);
			server.run(() => {
				store.SetAsync(KEY.key, large);
				server.task.wait(30);
				store.SetAsync(KEY.key, large);
				assertThrows(() => store.SetAsync(KEY.key, large), "Error code: 8 ");
				store.SetAsync("other", large);
				server.task.wait(30);
				store.SetAsync(KEY.key, large);
			});
			expect(server.counters.throttled.key).to.equal(1);
		});

		it("let one key give 25 MB of reads in any minute", () => {
			const { world, server, store } = setUp();
			world.backend.plant(KEY, "x".rep(4_100_000));
			const calls = startMany(server, 8, () => store.GetAsync(KEY.key));
			world.runUntilIdle();
			expect(countFailures(calls, "Error code: 8 ")).to.equal(2);
		});
	});
};
