import { assertMentions, assertSame, ROUGH, setUp, times, valueOf } from "../support/harness";

export = () => {
	it("counts calls, requests, retries, throttles, waits and bytes by key", () => {
		const { server, library, store, run, events } = setUp();
		server.failNext({ method: "UpdateAsync", message: "KeyThrottled: too hot" });
		run(() => store.set("big", "x".rep(5000)));
		run(() => store.get("big"));
		run(() => store.set("small", 1));
		const { calls, requests, retries, throttles, waits, busiestKeys, budgets } = library.getStats();
		assertSame([calls, requests, retries, throttles.key, waits.count], [3, 4, 1, 1, 3]);
		expect(waits.maxSeconds > 0.5 && waits.totalSeconds > waits.maxSeconds).to.equal(true);
		assertSame(
			busiestKeys.map(({ address, bytesWritten }) => [address.key!, bytesWritten]),
			[
				["big", 6000],
				["small", 1000],
			],
		);
		expect(budgets.StandardList).to.equal(25);
		assertSame(
			events.map(({ kind }) => kind),
			["throttled", "retry"],
		);
	});

	it("signals an outage and its end, once each", () => {
		const { world, library, store, launch, events } = setUp();
		const signals = () =>
			events.map(({ kind }) => kind).filter((kind) => kind === "degraded" || kind === "recovered");
		world.startOutage("all", 20);
		times(10, (key) => launch(() => store.set(key, 1)));
		world.advance(5);
		expect(library.getStats().degraded).to.equal(true);
		world.advance(25);
		assertSame(signals(), ["degraded", "recovered"]);
	});

	it("recovers by itself for a game that has stopped calling", () => {
		const { world, library, store, run } = setUp();
		world.startOutage();
		run(() => store.set("key", 1));
		expect(library.getStats().degraded).to.equal(true);
		world.advance(61);
		expect(library.getStats().degraded).to.equal(false);
	});

	it("does not call ordinary failures degraded", () => {
		const { store, run, events } = setUp({ faults: ROUGH });
		for (const _ of $range(1, 300)) run(() => store.increment("key"));
		expect(events.some(({ kind }) => kind === "retry")).to.equal(true);
		expect(events.some(({ kind }) => kind === "degraded")).to.equal(false);
	});

	it("is unharmed by listeners that throw or yield, and stops calling one that disconnected", () => {
		const { world, server, library, store, run, events } = setUp();
		library.onEvent(() => error("bad listener"));
		library.onEvent(() => server.task.wait(1000));
		let heard = 0;
		library.onEvent(() => (heard += 1))();
		server.failNext({ times: 3 });
		valueOf(run(() => store.set("key", 1)));
		assertSame([events.size(), heard, server.warnings.size(), world.now() < 5], [3, 0, 1, true]);
		assertMentions(server.warnings[0], "bad listener");
	});

	it("warns of failed writes sparingly, and never with stored values", () => {
		const { server, store, run, plant } = setUp();
		plant({ secret: "secret" });
		for (const _ of $range(1, 20)) {
			run(() => store.update("key", (old) => ({ ...(old as object), secret: print })));
			run(() => store.update("key", (old) => error((old as { secret: string }).secret)));
		}
		expect(server.warnings.size()).to.equal(2);
		expect(server.warnings.join().find("secret")[0]).to.equal(undefined);
	});
};
