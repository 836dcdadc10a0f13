import type { Result } from "../../src";
import { makeAddress } from "../../src/engine/address";
import { Threads } from "../../src/engine/threads";
import { RANKS } from "../../src/scheduler/call";
import { Runtime } from "../../src/stores/runtime";
import { stepOn } from "../../src/stores/submit";
import { createWorld, Server, World } from "../../src/testing";
import { write } from "../../src/writes/step";
import { addServer, errorOf, setUp, times, valueOf } from "../support/harness";

const KEY = { store: "Store", key: "key" };
const KEY_THROTTLED =
	"502: API Services rejected request with error. Error code: 8 Reason: The request rate exceeds the allowed maximum for the key.";

/** Writes the key so often, for `seconds`, that every other write loses. It keeps the trail, as the module would. */
function crowd(world: World, seconds: number): void {
	const endsAt = world.now() + seconds;
	world.task.spawn(() => {
		for (; world.now() < endsAt; world.task.wait(0.05))
			world.backend.plant(KEY, 0, { metadata: world.backend.read(KEY)?.metadata });
	});
}

/** A server that has just won the key after a long race, and that another has written since. */
function afterLongRace() {
	const winner = setUp();
	crowd(winner.world, 6);
	valueOf(winner.run(() => winner.store.increment("key")));
	winner.plant(0);
	return winner;
}

function secondsFor(server: Server, call: () => Result<unknown>): number {
	const madeAt = server.platform.clock();
	valueOf(server.run(call));
	return server.platform.clock() - madeAt;
}

export = () => {
	it("answers every increment of 50 servers on one key, 99 in 100 within 20 s", () => {
		const world = createWorld({ otherUsers: 10_000 });
		const waits: number[] = [];
		for (const { server, store } of times(50, () => addServer(world))) {
			const increment = () => {
				const madeAt = world.now();
				valueOf(store.increment("key"));
				waits.push(world.now() - madeAt);
			};
			const offset = world.random();
			for (const second of $range(0, 89)) server.task.delay(offset + second, increment);
		}
		world.runUntilIdle();
		waits.sort();
		expect(world.backend.read(KEY)?.value).to.equal(4500);
		assert(waits[4454] <= 20, `the p99 is ${waits[4454]} s`);
	});

	it("rests after a long race, and folds the calls that come meanwhile", () => {
		const { world, server, store, launch, stored } = afterLongRace();
		const before = server.counters.requests.UpdateAsync;
		for (const _ of $range(1, 4)) {
			launch(() => store.increment("key"));
			world.advance(1);
		}
		expect(server.counters.requests.UpdateAsync).to.equal(before);
		world.advance(10);
		expect(server.counters.requests.UpdateAsync).to.equal(before + 1);
		expect(stored()).to.equal(4);
	});

	it("does not rest on a key that nobody else writes, nor once the others have gone", () => {
		const { server, store } = afterLongRace();
		const waits = times(4, () => secondsFor(server, () => store.increment("key")));
		assert(waits[0] > 4 && waits[3] < 0.5, waits.join(", "));
		for (const _ of $range(1, 3)) assert(secondsFor(server, () => store.increment("quiet")) < 0.5);
	});

	it("holds up neither a read, nor a call with a short timeout, nor a shutdown", () => {
		const reading = afterLongRace();
		assert(secondsFor(reading.server, () => reading.store.get("key")) < 0.5);
		assert(secondsFor(reading.server, () => reading.store.increment("key", 1, { timeout: 2 })) < 2);

		const queued = afterLongRace();
		queued.launch(() => queued.store.increment("key"));
		assert(secondsFor(queued.server, () => queued.store.increment("key", 1, { timeout: 2 })) < 0.5);

		const closing = afterLongRace();
		const call = closing.launch(() => closing.store.increment("key"));
		const closingAt = closing.world.now();
		closing.server.shutdown();
		expect(valueOf(call.result)).to.equal(1);
		assert(call.at! - closingAt < 0.5);
	});

	it("never makes the module's own writes rest", () => {
		const world = createWorld();
		const server = world.addServer({ players: 10 });
		const runtime = new Runtime(server.platform, new Threads(server.platform));
		const address = makeAddress("Store", "global", false, "key");
		const answeredAt: number[] = [];
		const submit = () =>
			stepOn(runtime, address, () => write({ value: 1 })).submit({ rank: RANKS.normal }, () => {
				if (answeredAt.push(world.now()) === 1) submit();
			});
		crowd(world, 6);
		submit();
		world.advance(30);
		assert(answeredAt[0] > 6 && answeredAt[1] - answeredAt[0] < 0.5, answeredAt.join(", "));
	});

	it("fails only the step that throws, when others are folded with it", () => {
		const world = createWorld();
		const server = world.addServer({ players: 10 });
		const runtime = new Runtime(server.platform, new Threads(server.platform));
		const address = makeAddress("Store", "global", false, "key");
		const answers: string[] = [];
		for (const step of [() => write({ value: 1 }), () => error("broken"), () => write({ value: 2 })]) {
			stepOn(runtime, address, step).submit({ rank: RANKS.normal }, (result) => {
				answers.push(result.ok ? "ok" : result.error.kind);
			});
		}
		world.advance(5);
		expect(answers.join(",")).to.equal("ok,transformFailed,ok");
		expect(server.counters.requests.UpdateAsync).to.equal(1);
	});

	it("answers notApplied, never unknown, to writes that lose until their time is up", () => {
		const { world, store, launch } = setUp();
		crowd(world, 60);
		const calls = times(100, () => {
			world.advance(0.23);
			return launch(() => store.increment("key", 1, { timeout: 10 }));
		});
		world.advance(20);
		for (const { result } of calls) errorOf(result, "timeout");
	});

	it("answers notApplied to writes that the key's throughput refuses until their time is up", () => {
		const { world, server, store, launch } = setUp();
		server.failNext({ message: KEY_THROTTLED, method: "UpdateAsync", times: math.huge });
		const calls = times(60, () => {
			world.advance(0.37);
			return launch(() => store.increment("key", 1, { timeout: 20 }));
		});
		world.advance(30);
		for (const { result } of calls) errorOf(result, "timeout");
	});
};
