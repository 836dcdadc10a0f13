import { createWorld, Faults, ScriptedFault, WorldSettings } from "../../src/simulator";
import { addOne, assertSame, assertThrows, KEY, setUp, startMany } from "./support";

function historyOf(seed: number): unknown {
	const world = createWorld({ seed, faults: { writes: { failBefore: 0.1, lostReply: 0.1, lateCommit: 0.1 } } });
	for (const server of [world.addServer(), world.addServer()]) {
		startMany(server, 20, () => addOne(server.DataStoreService.GetDataStore(KEY.store)));
	}
	world.runUntilIdle();
	return world.backend.commits.map((commit) => `${commit.time} ${commit.server} ${commit.json}`).join();
}

export = () => {
	it("wakes threads on frame boundaries, and ties in the order they were set", () => {
		const { world, server } = setUp();
		const woken: string[] = [];
		const note = (name: string) => woken.push(`${name}@${math.round(world.now() * 60)}`);
		server.task.delay(1, note, "second");
		for (const name of ["a", "b", "c"]) server.task.delay(0.02, note, name);
		server.task.delay(0, note, "next");
		server.task.defer(note, "deferred");
		server.task.spawn(note, "spawned");
		world.advance(1);
		assertSame(woken, ["spawned@0", "deferred@0", "next@1", "a@2", "b@2", "c@2", "second@60"]);
	});

	it("can make a wait of a thirtieth of a second take two or three frames", () => {
		const { server } = setUp({ lateWaitRate: 0.5 });
		const framesOf = (seconds: number) => {
			const seen = new Set<number>();
			for (const _ of $range(1, 30)) seen.add(math.round(server.run(() => server.task.wait(seconds)) * 60));
			return [...seen].sort();
		};
		assertSame([framesOf(1 / 30), framesOf(0.025), framesOf(0)], [[2, 3], [2], [1]]);
	});

	it("runs a function until it returns, and no further", () => {
		const { world, server } = setUp();
		server.task.delay(9000, () => {});
		expect(server.run(() => server.task.wait(7200))).to.equal(7200);
		expect(world.now()).to.equal(7200);
	});

	it("throws the error of the function it runs, or why that cannot return", () => {
		const { world, server } = setUp();
		assertThrows(() => world.run(() => error("mine")), "mine");
		assertThrows(() => world.run(() => coroutine.yield()), "nothing is left that could wake it");
		assertThrows(() => world.run(() => world.task.wait(11), 10), "10 simulated seconds have passed");
		assertThrows(() => world.run(() => world.advance(1)), "cannot move the world's clock");
		server.task.delay(1, () => server.crash());
		assertThrows(() => server.run(() => server.task.wait(2)), "its server stopped");
	});

	it("throws the error of a spawned thread, or keeps it when told to", () => {
		const loud = createWorld();
		loud.task.delay(1, () => error("stray"));
		assertThrows(() => loud.advance(2), "stray");
		const quiet = createWorld({ rethrowErrors: false });
		quiet.task.spawn(() => error("stray"));
		quiet.advance(2);
		expect(quiet.errors.size()).to.equal(1);
	});

	it("stops an endless chain of deferred threads", () => {
		const world = createWorld();
		const again = (): unknown => world.task.defer(again);
		again();
		assertThrows(() => world.advance(1), "Maximum re-entrancy depth");
	});

	it("is idle, with the clock unmoved, when its only timer was cancelled", () => {
		const { world, server } = setUp();
		server.task.cancel(server.task.delay(100, () => error("cancelled")));
		expect(world.runUntilIdle()).to.equal(true);
		assertSame([world.now(), server.counters.resumes], [0, 0]);
	});

	it("says when it did not become idle in time", () => {
		const world = createWorld();
		world.task.delay(100, () => {});
		expect(world.runUntilIdle(10)).to.equal(false);
		expect(world.now()).to.equal(10);
	});

	it("repeats a run from its seed", () => {
		expect(historyOf(7)).to.equal(historyOf(7));
		expect(historyOf(7)).never.to.equal(historyOf(8));
	});

	it("gives each server its own job ID, random numbers and clock error", () => {
		const world = createWorld({ clockSkew: 30 });
		const [a, b] = [world.addServer(), world.addServer()];
		expect(a.jobId).never.to.equal(b.jobId);
		expect(a.platform.random()).never.to.equal(b.platform.random());
		expect(a.platform.unixTime()).never.to.equal(b.platform.unixTime());
		expect(a.platform.unixTime()).to.be.near(world.settings.startTime, 30);
	});

	it("names a misspelt setting or fault", () => {
		const { world, server } = setUp();
		assertThrows(() => createWorld({ sead: 1 } as Partial<WorldSettings>), "no setting named sead");
		assertThrows(() => world.setFaults({ writes: { lost: 1 } } as Faults), "lost is not a fault rate");
		assertThrows(() => server.failNext({ fault: "late" } as unknown as ScriptedFault), "late is not a fault");
	});
};
