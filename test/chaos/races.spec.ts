import { addServer, errorOf, setUp, valueOf } from "../support/harness";

export = () => {
	describe("when the engine gives a transform its cached value", () => {
		function withStaleCache() {
			const place = setUp({ transformSeesCache: true });
			place.run(() => place.store.set("key", 1));
			place.plant(2);
			return place;
		}

		it("does not let an update cancel on it", () => {
			const { run, store } = withStaleCache();
			expect(valueOf(run(() => store.update("key", (value) => (value === 2 ? 3 : undefined))))).to.equal(3);
		});

		it("does not give it to a get that is folded behind a cancel", () => {
			const { world, launch, store } = withStaleCache();
			launch(() => store.update("key", () => undefined));
			const read = launch(() => store.get("key"));
			world.advance(5);
			expect(valueOf(read.result)).to.equal(2);
		});

		it("does not take it for proof that an ordered set has landed", () => {
			const { server, run, board, plantRank, ranked } = setUp({ transformSeesCache: true });
			run(() => board.set("key", 5));
			plantRank(7);
			const conflict = server.holdNext({ method: "UpdateAsync", trip: "read" });
			server.task.delay(0.5, () => {
				server.failNext({ method: "UpdateAsync" });
				conflict.release();
			});
			valueOf(run(() => board.set("key", 5)));
			expect(ranked()).to.equal(5);
		});

		it("keeps a profile's lock, though the cached value has none", () => {
			const { world, server, library, run } = setUp({ transformSeesCache: true });
			const profiles = library.getProfiles("Players", { template: { coins: 0 } });
			run(() => profiles.view(1));
			server.failNext({ fault: "repeat", method: "UpdateAsync" });
			const profile = valueOf(run(() => profiles.load(1)));
			profile.update(() => ({ coins: 5 }));
			valueOf(run(() => profile.release()));
			const other = addServer(world);
			const viewed = other.run(() => other.library.getProfiles("Players", { template: { coins: 0 } }).view(1));
			expect(valueOf(viewed)?.coins).to.equal(5);
		});
	});

	it("does not show a get a later write, when the write ahead of it times out in doubt", () => {
		const { world, server, launch, store } = setUp();
		server.failNext({ fault: "hangAfterCommit", method: "UpdateAsync" });
		launch(() => store.set("key", 1, { timeout: 1 }));
		const read = launch(() => store.get("key"));
		launch(() => store.set("key", 2));
		world.advance(20);
		expect(valueOf(read.result)).to.equal(1);
	});

	it("does not let resolve bring back a first write that was made before a removal", () => {
		const { server, run, store, stored } = setUp();
		server.failNext({ fault: "hang", method: "UpdateAsync" });
		const doubt = errorOf(
			run(() => store.set("key", 1, { timeout: 1 })),
			"timeout",
			"unknown",
		);
		valueOf(run(() => store.remove("key", { timeout: 130 })));
		errorOf(
			run(() => store.resolve(doubt)),
			"unconfirmed",
			"unknown",
		);
		expect(stored()).to.equal(undefined);
	});

	it("does not give a cached get the reply that an abandoned call left in the cache", () => {
		const { world, server, run, store } = setUp();
		const slow = server.holdNext({ method: "UpdateAsync", at: "afterCommit" });
		valueOf(run(() => store.set("key", 1)));
		valueOf(run(() => store.set("key", 2)));
		world.advance(10);
		slow.release();
		world.advance(1);
		expect(valueOf(run(() => store.get("key", { cached: true })))).to.equal(2);
	});

	it("does not let resolve resend a first write that Roblox refused, along with calls that were told so", () => {
		const { world, server, run, launch, store, stored } = setUp();
		server.failNext({
			method: "UpdateAsync",
			message: "502: API Services rejected request with error. HTTP 400 (Bad Request)",
		});
		const hasty = launch(() => store.increment("key", 1, { timeout: 0.25 }));
		const patient = launch(() => store.increment("key", 10));
		world.advance(5);
		errorOf(patient.result, "invalidArgument");
		const doubt = errorOf(hasty.result, "timeout", "unknown");
		errorOf(
			run(() => store.resolve(doubt)),
			"unavailable",
		);
		expect(stored()).to.equal(undefined);
	});

	it("does not give a cached get the value from before a write that was found landed", () => {
		const { world, server, run, launch, store } = setUp();
		server.failNext({ fault: "lateCommit", method: "UpdateAsync", delay: 3 });
		const written = launch(() => store.set("key", 1));
		world.advance(0.35);
		server.failNext({ method: "GetAsync", fault: "hang", delay: 2 });
		server.failNext({ method: "UpdateAsync", trip: "read", fault: "hang", delay: 2 });
		while (written.result === undefined) world.advance(0.05);
		expect(valueOf(run(() => store.get("key", { cached: true })))).to.equal(1);
	});

	it("spends no write on a resolve that has already timed out", () => {
		const { world, server, run, store, plant } = setUp();
		plant(1);
		server.failNext({ fault: "hang", method: "UpdateAsync" });
		const doubt = errorOf(
			run(() => store.set("key", 2, { timeout: 1 })),
			"timeout",
			"unknown",
		);
		world.advance(20);
		errorOf(
			run(() => store.resolve(doubt, { timeout: 0.05 })),
			"timeout",
			"unknown",
		);
		world.advance(5);
		expect(world.backend.commits.size()).to.equal(0);
	});

	it("does not answer a get from a read that is older than it, when the write behind it fails", () => {
		const { world, server, launch, board, plantRank } = setUp();
		const slow = server.holdNext({ method: "UpdateAsync", trip: "read", at: "afterCommit" });
		server.failNext({ method: "UpdateAsync" });
		launch(() => board.update("key", () => undefined));
		world.advance(1);
		plantRank(7);
		const read = launch(() => board.get("key"));
		launch(() => board.increment("key"));
		slow.release();
		world.advance(5);
		errorOf(read.result, "unavailable");
	});

	it("writes an ordered set once when the engine repeats it", () => {
		const { world, server, run, board } = setUp();
		server.failNext({ fault: "repeat", method: "UpdateAsync" });
		valueOf(run(() => board.set("key", 5)));
		expect(world.backend.commits.size()).to.equal(1);
	});
};
