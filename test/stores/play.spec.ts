import { createLibrary } from "../../src/library";
import { createWorld } from "../../src/testing";
import {
	addServer,
	assertMentions,
	assertSame,
	assertThrows,
	errorOf,
	requestCount,
	setUp,
	times,
	valueOf,
} from "../support/harness";
import { CAN_LOAD_ON_SERVERS, loadEntryModule } from "../support/peers";

const KEY_THROTTLED = "KeyThrottled: The request rate exceeds the allowed maximum for the key.";
const BAD_REQUEST = "502: API Services rejected request with error. HTTP 400 (Bad Request)";

export = () => {
	describe("what the game is handed", () => {
		it("cannot steer a write through an event or an error", () => {
			const { world, server, library, store, run, stored } = setUp();
			let changes = 0;
			library.onEvent((event) => {
				const { address, error: failure } = event as unknown as Record<
					string,
					Record<string, string> | undefined
				>;
				if (pcall(() => (address!.key = "other"))[0]) changes += 1;
				if (pcall(() => (failure!.outcome = "notApplied"))[0]) changes += 1;
			});
			server.failNext({ method: "UpdateAsync" });
			valueOf(run(() => store.set("key", 1)));
			server.failNext({ method: "UpdateAsync", fault: "hangAfterCommit" });
			const failed = run(() => store.set("key", 2, { timeout: 1 }));
			world.advance(1);
			errorOf(failed, "timeout", "unknown");
			assertSame([changes, stored(), stored("other")], [0, 2]);
		});

		it("cannot steer a listing through its items", () => {
			const { server, board, run, plantRank } = setUp();
			times(4, (value) => plantRank(value, `key${value}`));
			const listing = board.listSorted({ pageSize: 2 });
			(valueOf(run(() => listing.nextPage()))[1] as { value: number }).value = 0;
			server.failNext({ method: "GetSortedAsync", fault: "hang" });
			assertSame(
				valueOf(run(() => listing.collect())).map(({ value }) => value),
				[2, 1],
			);
		});
	});

	describe("a key's throughput", () => {
		for (const bytes of [2_100_000, 3_500_000]) {
			it(`does not count ${bytes} bytes that Roblox refused, and writes when the key is free`, () => {
				const { world, store, run } = setUp();
				const other = addServer(world);
				valueOf(other.run(() => other.store.set("key", "x".rep(bytes))));
				world.advance(56);
				valueOf(run(() => store.set("key", "y".rep(bytes))));
				expect(world.now() < 67).to.equal(true);
			});
		}

		it("does not count a write that failed on its way", () => {
			const { world, server, store, run } = setUp();
			server.failNext({ method: "UpdateAsync", times: 2 });
			valueOf(run(() => store.set("key", "x".rep(3_000_000))));
			expect(world.now() < 3).to.equal(true);
		});

		it("does not count cached reads", () => {
			for (const isOwnWrite of [false, true]) {
				const { world, server, store, run, plant } = setUp();
				if (isOwnWrite) run(() => store.set("key", "x".rep(1_000_000)));
				else plant("x".rep(1_000_000));
				run(() => times(30, () => valueOf(store.get("key", { cached: true }))!));
				assertSame([world.now() < 1.5, server.counters.requests.GetAsync], [true, 1]);
			}
		});
	});

	describe("a request that was given up on inside the engine", () => {
		for (const seconds of [25, 100]) {
			it(`holds the key's writes until a removal returns, after ${seconds} s`, () => {
				const { world, server, store, launch, plant, stored } = setUp();
				plant(1);
				const slow = server.holdNext({ method: "RemoveAsync" });
				launch(() => store.remove("key", { timeout: 5 }));
				const written = launch(() => store.set("key", 2, { timeout: 200 }));
				world.advance(seconds);
				slow.release();
				world.advance(2);
				valueOf(written.result);
				expect(stored()).to.equal(2);
			});
		}

		it("holds them for 120 s at most", () => {
			const { world, server, store, run, launch, plant } = setUp();
			plant(1);
			server.failNext({ method: "RemoveAsync", fault: "hang" });
			launch(() => store.remove("key", { timeout: 5 }));
			valueOf(run(() => store.set("key", 2, { timeout: 200 })));
			expect(world.now()).to.be.near(121, 1);
		});

		it("holds a removal until a first write returns", () => {
			const { world, server, store, launch, stored } = setUp();
			const slow = server.holdNext({ method: "UpdateAsync" });
			launch(() => store.set("key", 1));
			const removed = launch(() => store.remove("key", { timeout: 200 }));
			world.advance(80);
			slow.release();
			world.advance(30);
			assertSame([valueOf(removed.result), stored()], [1]);
		});
	});

	describe("a refusal that met the engine's own repeat of a committed write", () => {
		for (const message of [KEY_THROTTLED, BAD_REQUEST, "StandardWriteExperienceThrottled: too many"]) {
			it(`is never called notApplied: ${message}`, () => {
				for (const timeout of [0.5, 1, 60]) {
					const { server, store, run, stored } = setUp();
					server.failNext({ method: "UpdateAsync", fault: "lostReply", message });
					let result = run(() => store.increment("key", 1, { timeout }));
					if (!result.ok) {
						const doubt = errorOf(result, "timeout", "unknown");
						result = run(() => store.resolve(doubt)) as typeof result;
					}
					assertSame([valueOf(result), stored()], [1, 1]);
				}
			});
		}
	});

	it("does not retry a missing key or a call from the parallel phase", () => {
		for (const [message, kind] of [
			[
				"502: API Services rejected request with error. Error code: 11 Reason: The requested key does not exist.",
				"notFound",
			],
			["Function GlobalDataStore.GetAsync is not safe to call in parallel", "invalidArgument"],
		] as const) {
			const { server, store, run } = setUp();
			server.failNext({ message });
			errorOf(
				run(() => store.get("key")),
				kind,
			);
			expect(requestCount(server)).to.equal(1);
		}
	});

	it("shows getMany no write that was made after it", () => {
		const { world, server, board, launch, plantRank } = setUp();
		plantRank(1);
		const slow = server.holdNext({ method: "BatchGetAsync" });
		const read = launch(() => board.getMany(["key", "missing"]));
		for (const key of ["key", "missing"]) launch(() => board.set(key, 2));
		world.advance(2);
		slow.release();
		world.advance(1);
		assertSame(valueOf(read.result), { key: 1 });
	});

	it("shows a get no keepHighest that was made after it, when a lost reply has them redone", () => {
		const { world, server, board, launch } = setUp();
		server.failNext({ method: "UpdateAsync", fault: "lostReply" });
		launch(() => board.keepHighest("key", 5));
		const read = launch(() => board.get("key"));
		launch(() => board.keepHighest("key", 9));
		world.advance(5);
		expect(valueOf(read.result)).to.equal(5);
	});

	for (const seconds of [0.2, 2.5]) {
		it(`saves what PlayerRemoving writes after ${seconds} s, when the players left just before the shutdown`, () => {
			const { world, server, store, stored } = setUp({}, { players: [1] });
			server.Players.PlayerRemoving.Connect(() => {
				server.task.wait(seconds);
				store.set("key", 1);
				server.task.wait(0.2);
				store.set("other", 2);
			});
			server.leave(1);
			world.advance(0.05);
			server.shutdown();
			assertSame([stored(), stored("other")], [1, 2]);
		});
	}

	it("sets a rate limit again only when it changes, or when a closing server is short of that budget", () => {
		for (const keys of [1, 400]) {
			const server = createWorld({ otherUsers: 1000 }).addServer();
			const real = server.DataStoreService;
			const set: string[] = [];
			const SetRateLimitForRequestType = (
				_: unknown,
				item: Enum.DataStoreRequestType,
				base: number,
				more: number,
			) => {
				set.push(item.Name);
				real.SetRateLimitForRequestType(item, base, more);
			};
			const service = setmetatable({ SetRateLimitForRequestType }, { __index: real as never });
			const library = createLibrary({
				...server.platform,
				dataStoreService: () => service as unknown as DataStoreService,
			});
			const store = library.getStore("Store");
			set.clear();
			for (const _ of $range(1, 2)) library.start({ rateLimits: { OrderedWrite: { base: 1, perPlayer: 2 } } });
			times(keys, (key) => server.task.spawn(() => valueOf(store.set(key, 1))));
			server.shutdown();
			set.sort();
			assertSame(set, keys === 1 ? ["OrderedWrite"] : ["OrderedWrite", "StandardRead", "StandardWrite"]);
		}
	});

	it("works in the command bar of Team Create, and refuses a real client", () => {
		const world = createWorld();
		const server = world.addServer({ studio: "teamCreate" });
		const library = CAN_LOAD_ON_SERVERS ? loadEntryModule(server) : createLibrary(server.platform);
		valueOf(server.run(() => library.getStore("Store").set("key", 1)));
		assertSame([world.backend.commits.size(), server.warnings], [1, []]);
		assertThrows(
			() => createLibrary({ ...server.platform, role: "client" }).getStore("Store"),
			"only on the server",
		);
	});

	it("says how to discard mail when an inbox is full, and lets the game do so", () => {
		const { world, library, run, launch } = setUp();
		let discards = false;
		const profiles = library.getProfiles("Players", {
			template: {},
			onMessage: (data) => (discards ? data : undefined),
		});
		times(100, () => launch(() => profiles.send(1, "spam")));
		const profile = valueOf(run(() => profiles.load(1)));
		assertMentions(
			errorOf(
				run(() => profiles.send(1, "gift")),
				"inboxFull",
			).message,
			"return the data unchanged",
		);
		discards = true;
		valueOf(run(() => profile.save()));
		world.advance(20);
		valueOf(run(() => profiles.send(1, "gift")));
	});
};
