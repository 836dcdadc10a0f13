import { SERVER_LIMITS } from "../../src/shared/limits";
import { createLibrary } from "../../src/library";
import { createWorld } from "../../src/testing";
import { addServer, assertMentions, assertSame, errorOf, setUp, times, valueOf } from "../support/harness";

const EMPTY = { StandardRead: 0, StandardWrite: 0, StandardRemove: 0, OrderedRead: 0, OrderedWrite: 0, OrderedList: 0 };

/** A library whose DataStoreService has some of its methods replaced. */
function withService(overrides: object) {
	const server = createWorld().addServer({ players: 5 });
	const service = setmetatable(overrides, { __index: server.DataStoreService as never }) as DataStoreService;
	return { server, library: createLibrary({ ...server.platform, dataStoreService: () => service }) };
}

export = () => {
	describe("rate limits", () => {
		it("are set once for each type by the first use, and again by a later start", () => {
			const calls: [string, number, number][] = [];
			const { library } = withService({
				SetRateLimitForRequestType: (_: unknown, item: EnumItem, base: number, perPlayer: number) =>
					calls.push([item.Name, base, perPlayer]),
			});
			const latest = () => new Map(calls.map(([name, base, perPlayer]) => [name, { base, perPlayer }]));
			library.getStore("A");
			library.getOrderedStore("B");
			expect(calls.size()).to.equal(8);
			assertSame(latest(), SERVER_LIMITS);
			const OrderedWrite = { base: 1, perPlayer: 2 };
			library.start({ rateLimits: { OrderedWrite } });
			assertSame(latest(), { ...SERVER_LIMITS, OrderedWrite });
		});

		it("cannot stop the module by throwing, and neither can the budget", () => {
			const broken = () => error("not today");
			const { server, library } = withService({
				SetRateLimitForRequestType: broken,
				GetRequestBudgetForRequestType: broken,
			});
			expect(valueOf(server.run(() => library.getStore("A").increment("key")))).to.equal(1);
			expect(server.warnings.size()).to.equal(1);
		});
	});

	describe("the budget", () => {
		it("covers 100 updates at the end of a match, high priority first, with nothing in the engine's queue", () => {
			const { world, server, store, launch } = setUp(
				{ startingBudgets: EMPTY, otherUsers: 100 },
				{ players: 50 },
			);
			const calls = times(100, (key) =>
				launch(() => store.increment(key, 1, { priority: key > 90 ? "high" : "normal" })),
			);
			server.Players.GetPlayers().forEach((player, index) =>
				world.task.delay(index / 10, () => server.leave(player.UserId)),
			);
			world.advance(60);
			for (const call of calls) valueOf(call.result);
			expect(calls[99].at! < calls[20].at!).to.equal(true);
			expect(calls[20].at! < calls[60].at!).to.equal(true);
			expect(server.counters.queued).to.equal(0);
		});

		it("does not starve a save behind 300 reads, nor reads behind saves", () => {
			const { world, store, launch } = setUp({ startingBudgets: EMPTY }, { players: 1 });
			times(300, (key) => launch(() => store.get(key)));
			const save = launch(() => store.set("save", 1));
			world.advance(4);
			valueOf(save.result);

			const busy = setUp({ startingBudgets: EMPTY }, { players: 1 });
			times(300, (key) => busy.launch(() => busy.store.set(key, 1)));
			const read = busy.launch(() => busy.store.get("read"));
			busy.world.advance(4);
			valueOf(read.result);
		});

		it("lends a high priority to the calls ahead on its key", () => {
			const { world, store, launch } = setUp({ startingBudgets: EMPTY }, { players: 1 });
			times(50, (key) => launch(() => store.set(key, 1)));
			launch(() => store.set("key", 1, { priority: "low" }));
			launch(() => store.set("key", 2));
			const urgent = launch(() => store.set("key", 3, { priority: "high" }));
			world.advance(3);
			valueOf(urgent.result);
		});

		it("allows for what other scripts spend", () => {
			const { world, server, store, launch } = setUp({ startingBudgets: { StandardWrite: 10 } }, { players: 1 });
			times(10, (key) => launch(() => server.DataStoreService.GetDataStore("Plain").SetAsync(`${key}`, 1)));
			const calls = times(10, (key) => launch(() => store.set(key, 1)));
			world.advance(30);
			for (const call of calls) valueOf(call.result);
			expect(server.counters.queued).to.equal(0);
		});

		it("keeps enough in hand for updates that were given up on and wake later", () => {
			const { world, server, store, launch } = setUp({ startingBudgets: { StandardWrite: 8 } }, {});
			const reads = times(3, () => server.holdNext({ method: "UpdateAsync", trip: "read" }));
			times(100, (key) => launch(() => store.set(key, 1)));
			world.advance(20);
			for (const read of reads) read.release();
			world.advance(5);
			expect(server.counters.queued).to.equal(0);
		});

		it("is not held up by a slow key", () => {
			const { server, store, run, launch, world } = setUp();
			server.failNext({ key: "slow", fault: "hang" });
			launch(() => store.set("slow", 1));
			valueOf(run(() => store.set("quick", 1)));
			expect(world.now() < 1).to.equal(true);
		});

		it("goes to calls that can still finish, when more arrive than it can ever serve", () => {
			const { world, library, store, launch } = setUp({ startingBudgets: EMPTY }, { players: 1 });
			const calls = times(3000, (key) => {
				world.advance(0.1);
				return launch(() => store.set(key, 1));
			});
			world.advance(60);
			// Six minutes at 100 a minute.
			expect(calls.filter((call) => call.result!.ok).size() > 570).to.equal(true);
			expect(library.getStats().unknown).to.equal(0);
		});

		it("says what a call that timed out was waiting for", () => {
			const { store, run } = setUp({ startingBudgets: EMPTY }, {}, { timeout: 0.5 });
			assertMentions(
				errorOf(
					run(() => store.set("key", 1)),
					"timeout",
				).message,
				"StandardWrite budget",
			);
		});
	});

	describe("a full queue", () => {
		it("refuses at once with the engine's code for each method, and leaves the other queues open", () => {
			const { world, library, store, board, launch } = setUp({ startingBudgets: EMPTY }, {}, { queueLimit: 30 });
			const codeOf = (call: () => ReturnType<typeof store.get>) => errorOf(launch(call).result, "queueFull").code;
			times(30, (key) => launch(() => store.get(key)));
			expect(codeOf(() => store.get("key"))).to.equal(301);
			times(30, (key) => launch(() => store.set(key, 1)));
			expect(codeOf(() => store.set("key", 1))).to.equal(302);
			expect(codeOf(() => store.increment("key"))).to.equal(303);
			expect(codeOf(() => store.update("key", () => 1))).to.equal(304);
			expect(codeOf(() => store.remove("key"))).to.equal(306);
			times(30, (key) => launch(() => board.get(key)));
			expect(codeOf(() => board.listSorted().nextPage())).to.equal(305);
			assertSame(library.getStats().queues, { get: 30, set: 30, orderedGet: 30, orderedSet: 0 });
			world.advance(120);
			assertSame(library.getStats().queues, { get: 0, set: 0, orderedGet: 0, orderedSet: 0 });
		});
	});

	describe("throttling", () => {
		it("waits for a key's write and read throughput rather than being refused", () => {
			const { world, server, store, run } = setUp();
			for (const index of $range(1, 6))
				valueOf(run(() => store.set("key", `${index}`.rep(900_000), { timeout: 120 })));
			expect(world.now() > 60).to.equal(true);
			for (const _ of $range(1, 30)) valueOf(run(() => store.get("key", { timeout: 120 })));
			expect(server.counters.throttled.key).to.equal(0);
		});

		it("backs off a whole store when the store is throttled, and no other", () => {
			const { world, server, library, store, launch } = setUp();
			server.failNext({
				message: "DatastoreThrottled: The request rate exceeds the allowed maximum for the datastore.",
			});
			launch(() => store.get("first"));
			world.advance(0.25);
			const [same, other] = [store, library.getStore("Other")].map((each) => launch(() => each.get("second")));
			world.advance(5);
			expect(other.at! < 0.5 && same.at! > 0.7).to.equal(true);
			expect(library.getStats().throttles.store).to.equal(1);
		});

		it("narrows to what the experience allows, and finishes the work", () => {
			const world = createWorld({ experienceLimits: { StandardWrite: { base: 300, perPlayer: 0 } } });
			const { server, store, launch } = addServer(world, { players: 50 });
			const calls = times(700, (key) => launch(() => store.set(key, 1, { timeout: 200 })));
			world.advance(100);
			for (const call of calls) valueOf(call.result);
			expect(server.counters.throttled.experience < 150).to.equal(true);
		});
	});

	it("runs no code once it has gone quiet", () => {
		const { world, server, store, run } = setUp();
		const atStart = server.counters.resumes;
		world.advance(1);
		expect(server.counters.resumes).to.equal(atStart);
		run(() => store.set("key", 1));
		const before = server.counters.resumes;
		expect(world.runUntilIdle(130)).to.equal(true);
		// Two timers forget the key's throughput, and the patrol looks in on each and on the call's deadline.
		expect(server.counters.resumes - before <= 6).to.equal(true);
	});
};
