import { createLibrary } from "../../src/library";
import { connect, createWorld } from "../../src/testing";
import { assertMentions, assertSame, errorOf, ROUGH, setUp, times, valueOf } from "../support/harness";

export = () => {
	it("returns at once with nothing pending, and nobody who has just left", () => {
		const { world, server } = setUp({}, { players: [1] });
		server.leave(1);
		world.advance(5);
		expect(server.shutdown() < 0.1).to.equal(true);
	});

	it("waits for the last player's save that is in flight", () => {
		const { server, store, launch, stored } = setUp({}, { players: 1 });
		server.failNext({ method: "UpdateAsync", times: 3 });
		launch(() => store.set("key", 1));
		expect(server.shutdown() < 5).to.equal(true);
		expect(stored()).to.equal(1);
	});

	for (const playersLeave of ["beforeClose", "afterClose"] as const) {
		it(`saves 300 keys of 100 leaving players once each, with writes failing (${playersLeave})`, () => {
			const { server, store, stored } = setUp(
				{ playersLeave, faults: ROUGH },
				{ players: times(100, (id) => id) },
			);
			server.Players.PlayerRemoving.Connect(({ UserId }) => {
				times(3, (part) => server.task.spawn(() => store.increment(UserId * 3 + part)));
			});
			server.shutdown();
			for (const key of $range(4, 303)) expect(stored(key)).to.equal(1);
		});
	}

	it("accepts the writes of the game's own BindToClose, even after its own has returned", () => {
		const { server, store, stored } = setUp();
		server.platform.bindToClose(() => {
			server.task.wait(3);
			store.set("key", 1);
		});
		server.shutdown();
		expect(stored()).to.equal(1);
	});

	it("works when first used while the server is already closing", () => {
		const world = createWorld();
		const server = world.addServer();
		server.platform.bindToClose(() => valueOf(connect(server).getStore("Store").set("key", 1)));
		server.shutdown();
		expect(world.backend.commits.size()).to.equal(1);
	});

	it("does not take any other failure of BindToClose for a shutdown", () => {
		const world = createWorld();
		const server = world.addServer();
		const store = createLibrary({ ...server.platform, bindToClose: () => error("no") }).getStore("Store");
		world.advance(60);
		valueOf(server.run(() => store.set("key", 1)));
		assertMentions(server.warnings[0], "BindToClose");
	});

	it("returns in time with the backend down, answers every call, and names the unsaved keys", () => {
		const { world, server, library, store, launch, events } = setUp();
		world.startOutage();
		const calls = [
			launch(() => store.set("a", "secret")),
			launch(() => store.set("b", 1)),
			launch(() => store.get("c")),
		];
		expect(server.shutdown() < 30).to.equal(true);
		for (const call of calls) errorOf(call.result, "shutdown");
		const named = events.find((event) => event.kind === "unsaved");
		assertSame(named?.kind === "unsaved" && new Set(named.keys.map(({ key }) => key!)), { a: true, b: true });
		expect(library.getStats().unsaved.size()).to.equal(2);
		assertMentions(server.warnings.join(), "Store/a, Store/b");
	});

	it("sends writes before reads", () => {
		const { server, store, launch } = setUp({ startingBudgets: { StandardRead: 0 } });
		const reads = times(200, (key) => launch(() => store.get(key)));
		const writes = times(50, (key) => launch(() => store.set(`w${key}`, 1)));
		server.shutdown();
		expect(writes[49].at! < reads[100].at!).to.equal(true);
	});
};
