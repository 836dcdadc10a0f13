import { createWorld, Fault, WorldSettings } from "../../src/testing";
import { assertMentions, assertThrows, errorOf, requestCount, ROUGH, times, valueOf } from "../support/harness";
import { addCounting, PLACE, shardIn, totalIn, visit } from "./support";

function setUp(settings: Partial<WorldSettings> = {}) {
	const world = createWorld(settings);
	return { world, ...addCounting(world) };
}

/** A server whose write has landed, and that was cut off before the reply came. */
function cutOffAfterCommit() {
	const host = setUp();
	const hold = host.server.holdNext({ key: "shard0", at: "afterCommit" });
	host.kills.add(100);
	while (!hold.isHeld()) host.world.advance(0.05);
	host.server.startOutage();
	hold.release();
	return host;
}

export = () => {
	describe("add", () => {
		it("takes any whole number without yielding, and sends them in one write", () => {
			const { world, server, kills } = setUp();
			valueOf(kills.add());
			for (const delta of [2 ** 40, -7, 0]) valueOf(kills.add(delta));
			expect(requestCount(server)).to.equal(0);
			world.advance(15);
			expect(server.counters.requests.UpdateAsync).to.equal(1);
			expect(totalIn(world)).to.equal(2 ** 40 - 6);
			assert(world.runUntilIdle(), "an idle counter keeps a timer going");
		});

		for (const fault of ["failBefore", "lostReply", "lateCommit", "hang", "hangAfterCommit", "repeat"] as Fault[]) {
			it(`counts once through ${fault}`, () => {
				const { world, server, kills } = setUp();
				server.failNext({ key: "shard0", fault, times: 2 });
				kills.add(5);
				world.advance(13);
				kills.add(2);
				world.advance(120);
				expect(server.counters.faults).to.equal(2);
				expect(totalIn(world)).to.equal(7);
			});
		}

		it("counts once after a lost reply, when the trail has long overflowed", () => {
			const { world, server } = cutOffAfterCommit();
			for (const _ of $range(1, 60)) {
				visit(world);
				world.advance(20);
			}
			server.endOutage();
			world.advance(90);
			expect(totalIn(world)).to.equal(160);
		});

		it("says so, and does not send again, when even its receipt is gone", () => {
			const { world, server, events, kills, run } = cutOffAfterCommit();
			for (const _ of $range(1, 60)) {
				visit(world);
				world.advance(90);
			}
			server.endOutage();
			valueOf(run(() => kills.flush()));
			expect(totalIn(world)).to.equal(160);
			assert(
				events.some((it) => it.kind === "unknown" && it.error.message.find("receipt is gone")[0] !== undefined),
			);
		});

		it("keeps adds through an outage of hours", () => {
			const { world, kills } = setUp();
			world.startOutage();
			for (const _ of $range(1, 12)) {
				kills.add();
				world.advance(600);
			}
			world.endOutage();
			world.advance(30);
			expect(totalIn(world)).to.equal(12);
		});

		it("is stored by a shutdown, also when it is made as the players leave", () => {
			const { world, server, kills } = setUp({ faults: ROUGH, playersLeave: "afterClose" });
			server.Players.PlayerRemoving.Connect(() => kills.add());
			kills.add(100);
			assert(server.shutdown() < 15);
			expect(totalIn(world)).to.equal(110);
		});

		it("is named when a shutdown cannot store it, and refused afterwards", () => {
			const { world, server, library, kills, launch } = setUp();
			world.startOutage();
			kills.add();
			server.platform.bindToClose(() => server.task.wait(30));
			const late = launch(() => {
				server.task.wait(29.5);
				return kills.add();
			});
			server.shutdown();
			assertMentions(server.warnings.join("\n"), "at shutdown: Kills/counter/shard0");
			expect(library.getStats().unsaved.size()).to.equal(1);
			errorOf(late.result, "shutdown");
		});

		for (const ownerPassesThrough of ["both", "coroutine", "event"] as const) {
			it(`outlives the scripts that called it, with ownership passing through ${ownerPassesThrough}`, () => {
				const { world, server, kills } = setUp({ ownerPassesThrough });
				for (const seconds of [0, 0.1, 0.3]) {
					const caller = server.addScript(() => {
						kills.add();
						server.task.spawn(() => kills.get());
						kills.flush();
					});
					world.advance(seconds);
					caller.destroy();
					world.advance(100);
				}
				expect(shardIn(world).amounts.get("sum")).to.equal(3);
				visit(world);
				world.advance(20);
				expect(valueOf(server.run(() => kills.get()))).to.equal(4);
			});
		}
	});

	describe("get", () => {
		it("has this server's adds at every moment, once each", () => {
			const { server, kills, run } = setUp({ faults: ROUGH });
			run(() => {
				for (const total of $range(1, 1500)) {
					kills.add();
					expect(valueOf(kills.get())).to.equal(total);
					server.task.wait(0.2);
				}
			});
		});

		it("shares one fetch among its callers, and then answers from the cache", () => {
			const { world, server, kills, launch } = setUp();
			visit(world);
			const calls = times(20, () => launch(() => kills.get()));
			world.advance(5);
			for (const { result } of calls) expect(valueOf(result)).to.equal(1);
			expect(requestCount(server)).to.equal(4);
			expect(valueOf(launch(() => kills.get()).result)).to.equal(1);
			expect(requestCount(server)).to.equal(4);
		});

		it("waits for the sum that another server is making, rather than answer an old one", () => {
			const { world } = setUp();
			expect(totalIn(world)).to.equal(0);
			visit(world);
			world.advance(86_400);
			const calls = times(5, () => addCounting(world)).map(({ kills, launch }) => launch(() => kills.get()));
			world.advance(5);
			for (const { result } of calls) expect(valueOf(result)).to.equal(1);
		});

		it("answers the last good total through an outage, or fails by its deadline if there is none", () => {
			const { world, kills, run } = setUp();
			visit(world);
			valueOf(run(() => kills.get()));
			world.startOutage();
			world.advance(300);
			expect(valueOf(run(() => kills.get()))).to.equal(1);
			const cold = addCounting(world);
			const askedAt = world.now();
			errorOf(
				cold.run(() => cold.kills.get({ timeout: 3 })),
				"timeout",
			);
			expect(world.now() - askedAt).to.be.near(3, 0.1);
		});

		it("follows the others while this server cannot write, and with a clock that is an hour off", () => {
			for (const clockOffset of [-3600, 3600]) {
				const world = createWorld();
				const { server, kills, run } = addCounting(world, { clockOffset });
				for (const total of $range(1, 4)) {
					if (total === 3) server.setFaults({ writes: { failBefore: 1 } });
					visit(world);
					world.advance(15);
					expect(valueOf(run(() => kills.get()))).to.equal(total);
				}
			}
		});
	});

	describe("bad input", () => {
		it("gets the stores' errors, and changes nothing", () => {
			const { world, library, kills, run } = setUp();
			for (const delta of [1.5, 0 / 0, math.huge, 2 ** 53, "1" as never])
				errorOf(kills.add(delta), "invalidValue");
			errorOf(
				run(() => kills.get({ timeout: 0 })),
				"invalidArgument",
			);
			errorOf(
				run(() => kills.flush({ cached: true } as never)),
				"invalidArgument",
			);
			assertThrows(() => library.getCounter(""), "SafeDataStore.getCounter: the counter name is empty");
			assertThrows(() => (kills as unknown as { add: (delta: number) => void }).add(1), "counter:add");
			expect(totalIn(world)).to.equal(0);
		});

		it("refuses a total that would lose digits", () => {
			const { world, kills, run } = setUp();
			valueOf(kills.add(2 ** 52));
			errorOf(kills.add(2 ** 52), "invalidValue");
			world.advance(15);
			valueOf(kills.add(2 ** 52));
			errorOf(
				run(() => kills.get()),
				"invalidStoredData",
			);
		});

		it("leaves a damaged shard as it is, and keeps its adds until that is repaired", () => {
			const { world, kills, run } = setUp();
			world.backend.plant({ ...PLACE, key: "shard0" }, "text");
			kills.add(3);
			errorOf(
				run(() => kills.flush()),
				"invalidStoredData",
				"unknown",
			);
			errorOf(
				run(() => kills.get()),
				"invalidStoredData",
			);
			world.backend.remove({ ...PLACE, key: "shard0" });
			world.advance(15);
			expect(totalIn(world)).to.equal(3);
		});
	});
};
