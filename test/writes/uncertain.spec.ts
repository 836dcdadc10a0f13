import { createWorld } from "../../src/testing";
import { addServer, errorOf, ROUGH, setUp, times, valueOf } from "../support/harness";

const UPDATE = { method: "UpdateAsync" } as const;

export = () => {
	describe("a write whose reply is lost", () => {
		it("adds 100 coins once, as an uncached read shows", () => {
			const { server, library, store, run, plant, stored } = setUp();
			plant(5);
			server.failNext({
				...UPDATE,
				fault: "lostReply",
				message: "502: API Services rejected request with error.",
			});
			expect(valueOf(run(() => store.increment("key", 100)))).to.equal(105);
			expect(stored()).to.equal(105);
			expect(server.counters.requests.GetAsync).to.equal(1);
			expect(library.getStats().reconciled).to.equal(1);
		});

		for (const fault of ["failBefore", "lateCommit", "hang", "hangAfterCommit", "repeat"] as const) {
			it(`runs its transform once and lands once after ${fault}`, () => {
				const { world, server, store, run, plant, stored } = setUp();
				plant(5);
				server.failNext({ ...UPDATE, fault });
				let runs = 0;
				const add = (old: unknown) => {
					runs += 1;
					return (old as number) + 100;
				};
				expect(valueOf(run(() => store.update("key", add)))).to.equal(105);
				world.advance(60);
				expect(stored()).to.equal(105);
				expect(runs).to.equal(1);
			});
		}

		it("starts afresh when another server's write has fenced it off", () => {
			const { world, server, store, launch, stored } = setUp();
			const other = addServer(world);
			server.failNext({ ...UPDATE, fault: "lateCommit" });
			const check = server.holdNext({ method: "GetAsync" });
			const ours = launch(() => store.increment("key", 100));
			world.advance(1);
			valueOf(other.run(() => other.store.increment("key", 1)));
			check.release();
			world.advance(30);
			expect(valueOf(ours.result)).to.equal(101);
			expect(stored()).to.equal(101);
		});

		it("is unknown, and not repeated, when a plain script has erased the evidence", () => {
			const { world, server, store, launch, run, plant, stored, events } = setUp();
			server.failNext({ ...UPDATE, fault: "lostReply" });
			const check = server.holdNext({ method: "GetAsync" });
			const ours = launch(() => store.increment("key", 100));
			world.advance(1);
			plant(7);
			check.release();
			world.advance(30);
			const failure = errorOf(ours.result, "unconfirmed", "unknown");
			expect(failure.retryable).to.equal(false);
			errorOf(
				run(() => store.resolve(failure)),
				"unconfirmed",
				"unknown",
			);
			expect(stored()).to.equal(7);
			expect(events.some((event) => event.kind === "unknown")).to.equal(true);
		});

		it("takes a conflict with a plain script for a conflict", () => {
			const { world, server, store, launch, plant } = setUp();
			const write = server.holdNext(UPDATE);
			const ours = launch(() => store.increment("key", 100));
			world.advance(1);
			plant(7);
			write.release();
			world.advance(5);
			expect(valueOf(ours.result)).to.equal(107);
		});

		it("never writes from a call that was given up on", () => {
			const { world, server, store, run, stored } = setUp();
			const read = server.holdNext({ ...UPDATE, trip: "read" });
			errorOf(
				run(() => store.set("key", "stale", { timeout: 2 })),
				"timeout",
			);
			valueOf(run(() => store.set("key", "fresh")));
			read.release();
			world.advance(5);
			expect(stored()).to.equal("fresh");
		});
	});

	describe("resolve", () => {
		for (const [fault, planted, applied] of [
			["hangAfterCommit", 1, true],
			["lateCommit", 1, false],
			["lateCommit", undefined, true],
		] as const) {
			it(`settles ${fault} on ${planted === undefined ? "a missing" : "an existing"} key for good`, () => {
				const { world, server, store, run, plant, stored } = setUp();
				if (planted !== undefined) plant(planted);
				server.failNext({ ...UPDATE, fault, delay: 15 });
				const failure = errorOf(
					run(() => store.increment("key", 10, { timeout: 0.4 })),
					"timeout",
					"unknown",
				);
				const expected = (planted ?? 0) + (applied ? 10 : 0);
				for (const _ of $range(1, 2)) {
					const result = run(() => store.resolve(failure));
					if (applied) expect(valueOf(result)).to.equal(expected);
					else errorOf(result, "unavailable");
					world.advance(30);
					expect(stored()).to.equal(expected);
				}
			});
		}

		it("stays unknown while it cannot reach the key, or is given something else", () => {
			const { world, server, store, run } = setUp();
			server.failNext({ ...UPDATE, fault: "hang" });
			const failure = errorOf(
				run(() => store.set("key", 1, { timeout: 1 })),
				"timeout",
				"unknown",
			);
			world.startOutage();
			errorOf(
				run(() => store.resolve(failure)),
				"timeout",
				"unknown",
			);
			errorOf(
				run(() => store.resolve(undefined as never)),
				"invalidArgument",
				"unknown",
			);
		});

		it("does not bring back a key that this server has removed since", () => {
			const { server, store, run, stored } = setUp();
			server.failNext({ ...UPDATE, fault: "hangAfterCommit" });
			const failure = errorOf(
				run(() => store.set("key", 1, { timeout: 1 })),
				"timeout",
				"unknown",
			);
			valueOf(run(() => store.remove("key", { timeout: 130 })));
			errorOf(
				run(() => store.resolve(failure)),
				"unconfirmed",
				"unknown",
			);
			expect(stored()).to.equal(undefined);
		});
	});

	describe("removal", () => {
		for (const fault of ["failBefore", "lostReply", "lateCommit"] as const) {
			it(`happens once after ${fault}, and never takes the next write with it`, () => {
				const { world, server, store, launch, plant, stored } = setUp();
				plant("old");
				server.failNext({ method: "RemoveAsync", fault, delay: 15 });
				const removed = launch(() => store.remove("key"));
				const written = launch(() => store.set("key", "new"));
				world.advance(60);
				expect(valueOf(removed.result)).to.equal("old");
				valueOf(written.result);
				expect(stored()).to.equal("new");
				expect(world.backend.commits.size()).to.equal(2);
			});
		}

		it("is not undone by a first write that lands late", () => {
			const { world, server, store, run, stored } = setUp();
			server.failNext({ ...UPDATE, fault: "lateCommit", delay: 15 });
			valueOf(run(() => store.set("key", 1)));
			valueOf(run(() => store.remove("key")));
			world.advance(60);
			expect(stored()).to.equal(undefined);
		});
	});

	describe("many servers while writes fail", () => {
		it("each add their member to one guild", () => {
			for (const seed of $range(1, 20)) {
				const world = createWorld({
					seed,
					faults: { writes: { failBefore: 0.2, lostReply: 0.2, lateCommit: 0.1 } },
				});
				for (const member of $range(1, 5)) {
					const { library, launch } = addServer(world);
					launch(() =>
						library.getStore<number[]>("Guilds").update("guild", (members = []) => [...members, member]),
					);
				}
				world.advance(90);
				const members = world.backend.read({ store: "Guilds", key: "guild" })?.value as number[];
				members.sort();
				expect(members.join()).to.equal("1, 2, 3, 4, 5");
			}
		});

		it("apply 10,000 increments once each, with at most 0.1% unknown and no false answer", () => {
			const world = createWorld({ seed: 2, faults: ROUGH, logCommits: false });
			const keys = 20;
			const confirmed = times(keys, () => 0);
			const unknown = times(keys, () => 0);
			let answered = 0;
			for (const { server, store } of times(8, () => addServer(world, { players: 30 }))) {
				for (const _ of $range(1, 1250)) {
					const key = math.floor(world.random() * keys);
					server.task.delay(world.random() * 300, () => {
						const result = store.increment(key, 1);
						answered += 1;
						assert(result.ok || result.error.outcome === "unknown", "an increment failed");
						(result.ok ? confirmed : unknown)[key] += 1;
					});
				}
			}
			world.advance(400);
			expect(answered).to.equal(10_000);
			for (const key of $range(0, keys - 1)) {
				const unconfirmed = (world.backend.read({ store: "Store", key })?.value as number) - confirmed[key];
				expect(unconfirmed >= 0 && unconfirmed <= unknown[key]).to.equal(true);
			}
			expect(unknown.reduce((sum, count) => sum + count, 0) <= 10).to.equal(true);
		});
	});
};
