import { t } from "@rbxts/t";
import {
	addServer,
	assertMentions,
	assertSame,
	assertThrows,
	errorOf,
	requestCount,
	setUp,
	valueOf,
} from "../support/harness";

const KEY = { store: "Store", key: "key" };

export = () => {
	describe("reading and writing", () => {
		it("answers a missing key with ok and no value", () => {
			const { store, run } = setUp();
			assertSame(
				run(() => store.get("key")),
				{ ok: true },
			);
		});

		it("writes a key for the first time, when there is no key info", () => {
			const { store, run, stored } = setUp();
			const result = run(() =>
				store.update("key", (value, info) => ({ sawNothing: value === undefined && info === undefined })),
			);
			assertSame(valueOf(result), { sawNothing: true });
			assertSame(stored(), { sawNothing: true });
		});

		it("stores values as they are, with no envelope, and reads them back", () => {
			const { store, run, stored } = setUp();
			for (const value of [false, 0, "", "é", 1.5, [], { a: [1, { b: "" }], "": true }]) {
				valueOf(run(() => store.set("key", value)));
				assertSame(stored(), value);
				assertSame(valueOf(run(() => store.get("key"))), value);
			}
		});

		it("captures a value when set is called", () => {
			const { world, store, launch, stored } = setUp();
			const value = { items: ["sword"], bytes: buffer.fromstring("a") };
			launch(() => store.set("key", value));
			value.items.push("later");
			buffer.writeu8(value.bytes, 0, 0);
			world.advance(1);
			assertSame((stored() as typeof value).items, ["sword"]);
			expect(buffer.tostring((stored() as typeof value).bytes)).to.equal("a");
		});

		it("takes a whole number for the same key as its digits", () => {
			const { store, run, stored } = setUp();
			valueOf(run(() => store.set(9_007_199_254_740_991, "big")));
			expect(stored("9007199254740991")).to.equal("big");
			valueOf(run(() => store.set("7", "small")));
			expect(valueOf(run(() => store.get(7)))).to.equal("small");
		});

		it("answers a cancel with the current value, and writes nothing", () => {
			const { world, store, run, plant } = setUp();
			plant(5);
			const result = run(() => store.update("key", () => undefined));
			expect(valueOf(result)).to.equal(5);
			expect(result.ok && result.cancelled).to.equal(true);
			expect(world.backend.commits.size()).to.equal(0);
		});

		it("increments by 1 from 0, and refuses what is not a whole number", () => {
			const { store, run, plant, stored } = setUp();
			expect(valueOf(run(() => store.increment("key")))).to.equal(1);
			errorOf(
				run(() => store.increment("key", 1.5)),
				"invalidValue",
			);
			errorOf(
				run(() => store.increment("key", 2 ** 53 - 1)),
				"invalidValue",
			);
			plant("text");
			errorOf(
				run(() => store.increment("key")),
				"invalidStoredData",
			);
			expect(stored()).to.equal("text");
		});

		it("removes a key and answers what it held", () => {
			const { store, run, plant, stored } = setUp();
			plant("old");
			expect(valueOf(run(() => store.remove("key")))).to.equal("old");
			expect(stored()).to.equal(undefined);
			expect(valueOf(run(() => store.remove("key")))).to.equal(undefined);
		});

		it("gives three clear errors for a transform that throws a string, throws a table, or yields", () => {
			const { world, server, store, run } = setUp();
			let runs = 0;
			const attempt = (misbehave: () => void) =>
				errorOf(
					run(() =>
						store.update("key", () => {
							runs += 1;
							misbehave();
							return 1;
						}),
					),
					"transformFailed",
				);
			assertMentions(attempt(() => error("no gold")).message, "Store/key", "threw", "no gold");
			assertMentions(attempt(() => error({ message: "from a table" })).message, "threw", "from a table");
			assertMentions(attempt(() => server.task.wait(1)).message, "yielded");
			world.advance(5);
			expect(runs).to.equal(3);
			expect(world.backend.commits.size()).to.equal(0);
		});

		it("makes no call that a transform tried to make", () => {
			const { world, store, run } = setUp();
			const result = run(() => store.update("key", () => store.set("other", 1).ok));
			assertMentions(errorOf(result, "transformFailed").message, "yielded");
			world.advance(5);
			expect(world.backend.commits.size()).to.equal(0);
		});

		it("refuses a call from a place that cannot yield", () => {
			const { store, run } = setUp();
			const lazy = setmetatable({}, { __index: () => store.set("key", 1) }) as {
				result: ReturnType<typeof store.get>;
			};
			assertMentions(
				errorOf(
					run(() => lazy.result),
					"invalidArgument",
				).message,
				"task.spawn",
			);
		});

		it("survives a caller whose thread was cancelled", () => {
			const { world, server, store, stored } = setUp();
			server.task.cancel(server.task.spawn(() => store.set("key", 1)));
			world.advance(1);
			expect(stored()).to.equal(1);
		});

		it("names the mistake when Luau calls a method with a dot", () => {
			const { library, store, board, run } = setUp();
			const profiles = library.getProfiles("Players", { template: {} });
			const profile = valueOf(run(() => profiles.load(1)));
			const calls: [object, string][] = [
				[store, "get"],
				[board, "set"],
				[store.listKeys(), "nextPage"],
				[profiles, "erase"],
				[profile, "update"],
				[profiles.trackPlayers(), "get"],
			];
			for (const [handle, name] of calls) {
				assertThrows(() => (handle as Record<string, Callback>)[name]("key"), `:${name}(`);
			}
		});
	});

	describe("the cache", () => {
		it("is bypassed unless cached is set", () => {
			const { server, store, run, plant } = setUp();
			plant(1);
			run(() => store.get("key"));
			plant(2);
			expect(valueOf(run(() => store.get("key", { cached: true })))).to.equal(1);
			expect(server.counters.spent.StandardRead).to.equal(1);
			expect(valueOf(run(() => store.get("key")))).to.equal(2);
		});

		it("never hides a write of this server whose reply was lost", () => {
			const { server, store, run, plant } = setUp();
			plant(1);
			run(() => store.get("key", { cached: true }));
			server.failNext({ method: "UpdateAsync", fault: "lostReply" });
			valueOf(run(() => store.set("key", 2)));
			expect(valueOf(run(() => store.get("key", { cached: true })))).to.equal(2);
		});
	});

	describe("user IDs and metadata", () => {
		it("survive every write that does not replace them, and the trail stays hidden", () => {
			const { world, store, run } = setUp();
			world.backend.plant(KEY, 1, { userIds: [7], metadata: { tier: "gold" } });
			run(() => store.update("key", () => 2));
			run(() => store.increment("key"));
			run(() => store.set("key", 9));
			const result = run(() => store.get("key"));
			assertSame(result.ok && [result.info?.userIds, result.info?.metadata], [[7], { tier: "gold" }]);
			expect(result.ok && result.info?.version).to.equal(world.backend.read(KEY)?.version);
		});

		it("are replaced one at a time", () => {
			const { world, store, run } = setUp();
			world.backend.plant(KEY, 1, { userIds: [7], metadata: { tier: "gold" } });
			const first = run(() => store.set("key", 2, { userIds: [] }));
			assertSame(first.ok && [first.info?.userIds, first.info?.metadata], [[], { tier: "gold" }]);
			const second = run(() => store.set("key", 2, { metadata: { level: 3 } }));
			assertSame(second.ok && second.info?.metadata, { level: 3 });
		});

		it("can come from a transform that returns them, as for UpdateAsync", () => {
			const { world, store, run } = setUp();
			world.backend.plant(KEY, 1, { userIds: [7], metadata: { tier: "gold" } });
			const result = run(() => store.update("key", () => $tuple(2, undefined, { tier: "iron" })));
			assertSame(result.ok && [result.value, result.info?.userIds, result.info?.metadata], [
				2,
				[7],
				{ tier: "iron" },
			]);
			errorOf(
				run(() => store.update("key", () => $tuple(3, [1, 2, 3, 4, 5]))),
				"invalidArgument",
			);
		});

		it("keep first claim on the 300 bytes, with one warning", () => {
			const { world, server, store, run } = setUp();
			const metadata = { a: "x".rep(250), b: "y".rep(35) };
			valueOf(run(() => store.set("key", 1, { metadata })));
			valueOf(run(() => store.set("key", 2)));
			assertSame(world.backend.read(KEY)?.metadata, metadata);
			expect(server.warnings.size()).to.equal(1);
		});
	});

	describe("scopes", () => {
		it("keep keys apart, and allScopes reaches them in call order", () => {
			const { world, library, launch, run } = setUp();
			const scoped = library.getStore<string>("Store", { scope: "a" });
			const all = library.getStore<string>("Store", { allScopes: true });
			launch(() => scoped.set("key", "1"));
			launch(() => all.update("a/key", (old) => `${old}2`));
			launch(() => scoped.update("key", (old) => `${old}3`));
			world.advance(5);
			expect(valueOf(run(() => all.get("a/key")))).to.equal("123");
			expect(valueOf(run(() => all.get("global/key")))).to.equal(undefined);
			assertSame(valueOf(run(() => all.listKeys().collect())), ["a/key"]);
			expect(
				errorOf(
					run(() => all.get("key")),
					"invalidKey",
				).code,
			).to.equal(518);
		});
	});

	describe("a schema", () => {
		it("refuses a bad write, and reports bad stored data without touching it", () => {
			const { server, library, run, plant, stored } = setUp();
			const coins = library.getStore("Store", { schema: t.integer });
			errorOf(
				run(() => coins.set("key", 1.5)),
				"invalidValue",
			);
			expect(requestCount(server)).to.equal(0);
			errorOf(
				run(() => coins.update("key", () => 1.5)),
				"invalidValue",
			);
			plant("text");
			errorOf(
				run(() => coins.get("key")),
				"invalidStoredData",
			);
			errorOf(
				run(() => coins.update("key", () => 1)),
				"invalidStoredData",
			);
			expect(stored()).to.equal("text");
		});

		it("passes on its reason, and cannot make a call throw", () => {
			const { library, run } = setUp();
			const picky = library.getStore("Store", { schema: () => $tuple(false, "too poor") });
			assertMentions(
				errorOf(
					run(() => picky.set("key", 1)),
					"invalidValue",
				).message,
				"too poor",
			);
			const broken = library.getStore("Store", { schema: () => error("oops") });
			assertMentions(
				errorOf(
					run(() => broken.set("key", 1)),
					"invalidValue",
				).message,
				"oops",
			);
		});
	});

	describe("versions", () => {
		it("are listed, and read by id or by time", () => {
			const { world, server, store, run } = setUp();
			run(() => store.set("key", "first"));
			world.advance(3600);
			const between = math.floor(server.platform.unixTime() * 1000) - 60_000;
			run(() => store.set("key", "second"));
			world.advance(5);
			const versions = valueOf(run(() => store.listVersions("key").collect()));
			expect(versions.size()).to.equal(2);
			expect(valueOf(run(() => store.getVersion("key", versions[1].version)))).to.equal("first");
			expect(valueOf(run(() => store.getVersionAt("key", between)))).to.equal("first");
			errorOf(
				run(() => store.getVersion("key", "nonsense")),
				"invalidArgument",
			);
		});
	});

	describe("failing reads", () => {
		it("give the value, unaided, after two 502s", () => {
			const { server, store, run, plant } = setUp();
			plant(5);
			server.failNext({
				times: 2,
				message: "502: API Services rejected request with error. HTTP 500 (Internal Server Error)",
			});
			expect(valueOf(run(() => store.get("key")))).to.equal(5);
		});

		it("give an error by the deadline, never a missing key", () => {
			const { world, store, run, plant } = setUp();
			plant(5);
			world.startOutage();
			const failure = errorOf(
				run(() => store.get("key")),
				"timeout",
			);
			expect(world.now()).to.be.near(60, 0.05);
			expect(failure.retryable).to.equal(true);
			expect(failure.cause).to.be.a("string");
		});

		it("answer by the deadline when the engine never does", () => {
			const { world, store, run } = setUp();
			world.setFaults({ reads: { hang: 1 } });
			errorOf(
				run(() => store.get("key", { timeout: 3 })),
				"timeout",
			);
			expect(world.now()).to.be.near(3, 0.05);
		});

		it("succeed on a backend that takes longer than the usual patience", () => {
			const { world, plant } = setUp({ latency: 12, latencyJitter: 0 });
			const { store, run } = addServer(world);
			plant(5);
			expect(valueOf(run(() => store.get("key")))).to.equal(5);
		});

		it("are not retried when no retry can help", () => {
			const { server, store, run } = setUp();
			server.failNext({ message: "DatastoreDeleted: The data store is deleted." });
			errorOf(
				run(() => store.get("key")),
				"notFound",
			);
			expect(requestCount(server)).to.equal(1);
		});
	});
};
