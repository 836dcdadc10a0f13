import { connect, createWorld, Server, WorldSettings } from "../../src/testing";
import { addGame, earn, setUpGames } from "../profiles/support";
import { assertSame, setUp, valueOf } from "../support/harness";

/** Runs `work` in a script that is destroyed after `seconds`, or as soon as it waits. */
function briefly(server: Server, work: () => unknown, seconds?: number): void {
	const added = server.addScript(work);
	if (seconds === undefined) added.destroy();
	else server.task.delay(seconds, () => added.destroy());
}

export = () => {
	describe("the simulator's scripts", () => {
		it("take their threads, timers, connections and subscriptions with them", () => {
			const world = createWorld();
			const server = world.addServer();
			const ran: string[] = [];
			const start = (name: string) => () => {
				server.task.spawn(() => server.task.wait(2) > 0 && ran.push(`${name} thread`));
				server.task.delay(3, () => ran.push(`${name} timer`));
				server.Players.PlayerAdded.Connect(() => ran.push(`${name} connection`));
				server.platform.bindToClose(() => ran.push(`${name} close`));
				server.MessagingService.SubscribeAsync("topic", () => ran.push(`${name} subscription`));
			};
			briefly(server, start("gone"), 1);
			server.addScript(start("kept"));
			world.advance(4);
			server.join(1);
			server.run(() => server.MessagingService.PublishAsync("topic", 1));
			world.advance(3);
			server.shutdown();
			assertSame(ran, ["kept thread", "kept timer", "kept connection", "kept subscription", "kept close"]);
		});
	});

	for (const ownerPassesThrough of ["both", "coroutine", "event"] as const) {
		describe(`where the module's ownership passes through ${ownerPassesThrough}`, () => {
			const settings: Partial<WorldSettings> = { ownerPassesThrough };

			it("saves the changes of 300 coins that destroy their own scripts", () => {
				const { world, a, b } = setUpGames(settings);
				const profile = a.load();
				for (const _ of $range(1, 300)) {
					briefly(a.server, () => earn(profile, 1));
					world.advance(0.5);
				}
				world.advance(5);
				a.server.crash();
				expect(b.load().get().coins).to.equal(300);
			});

			it("goes on serving a key whose caller is destroyed at any moment of any call", () => {
				for (const seconds of [undefined, 0.1, 0.2, 0.5]) {
					const { world, server, store, run } = setUp(settings);
					server.failNext({ method: "UpdateAsync", fault: "lostReply" });
					for (const call of [
						() => store.increment("key"),
						() => store.get("key"),
						() => store.remove("other"),
					]) {
						briefly(server, call, seconds);
					}
					world.advance(1);
					expect(valueOf(run(() => store.increment("key")))).to.equal(2);
				}
			});

			it("finishes a save, a trade, a gift and a release, and gives up a load, whose callers are destroyed", () => {
				const { world, a, b, record } = setUpGames(settings);
				const [profile, other] = [a.load(), valueOf(a.run(() => a.profiles.load(2)))];
				earn(profile, 10);
				const calls = [
					() => profile.save(),
					() => a.library.trade([profile, other], (one, two) => [(one.coins -= 1), (two.coins += 1)]),
					() => profile.give(3, 2, ({ coins }) => ({ coins: coins - 2 })),
					() => a.profiles.load(4),
					() => profile.release(),
				];
				for (const call of calls) {
					briefly(a.server, call, 0.1);
					world.advance(15);
				}
				const coinsOf = (key: number) => valueOf(b.run(() => b.profiles.load(key, { timeout: 5 }))).get().coins;
				expect(record()?.lock).to.equal(undefined);
				expect((world.backend.read({ store: "Players", key: 4 })?.value as { lock?: object }).lock).to.equal(
					undefined,
				);
				assertSame([1, 2, 3].map(coinsOf), [7, 1, 2]);
			});

			it("tracks players, hands over and holds a shutdown, though the script that set it all up is gone", () => {
				const world = createWorld(settings);
				const server = world.addServer();
				briefly(server, () =>
					connect(server)
						.getProfiles("Players", { template: { coins: 0 } })
						.trackPlayers({
							onLoaded: (_, profile) => earn(profile, 1),
							onLeaving: (_, profile) => earn(profile, 10),
						}),
				);
				for (const userId of [1, 2]) server.join(userId);
				world.advance(2);
				const other = addGame(world);
				expect(other.load().get().coins).to.equal(11);
				server.shutdown();
				expect(valueOf(other.run(() => other.profiles.load(2, { timeout: 1 }))).get().coins).to.equal(11);
			});
		});
	}

	it("restarts overdue work at the next call, where nothing passes the module's ownership on", () => {
		const { world, a, viewCoins } = setUpGames({ ownerPassesThrough: "neither" });
		const profile = a.load();
		world.advance(200);
		briefly(a.server, () => earn(profile, 1));
		briefly(a.server, () => a.store.increment("key"));
		world.advance(30);
		expect(viewCoins()).to.equal(0);
		expect(valueOf(a.run(() => a.store.increment("key")))).to.equal(2);
		world.advance(2);
		expect(viewCoins()).to.equal(1);
	});
};
