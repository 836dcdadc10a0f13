import type { Profile, Result, TrackOptions } from "../../src";
import { assertMentions, assertSame, errorOf, valueOf } from "../support/harness";
import { addGame, commitsTo, Data, earn, journals, setUpGames } from "./support";

const BAD_REQUEST = "502: API Services rejected request with error. HTTP 400 (Bad Request)";

/** Player 1 is in play on server A. */
function inPlay(options: TrackOptions<Data> = {}) {
	const games = setUpGames({}, {}, {});
	const { a } = games;
	const players = a.profiles.trackPlayers({ onLost: () => {}, ...options });
	const player = a.server.join(1);
	return { ...games, players, player, profile: valueOf(a.run(() => players.waitFor(player))) };
}

export = () => {
	describe("onLeaving", () => {
		const endings: Record<string, (games: ReturnType<typeof inPlay>) => unknown> = {
			"released, by leaving": ({ a }) => a.server.leave(1),
			"released, by the game": ({ a, profile }) => a.launch(() => profile.release()),
			"handedOver, by a nudge": ({ b }) => b.launch(() => b.profiles.load(1)),
			"released, as the server closes": ({ a }) => a.server.beginShutdown(),
		};
		for (const [ending, bringAbout] of pairs(endings)) {
			for (const seconds of [0, 8]) {
				it(`runs once before the final save: ${ending}, yielding for ${seconds} s`, () => {
					const reasons: string[] = [];
					const games = inPlay({
						onLeaving: (_, profile, reason) => {
							if (seconds > 0) games.a.server.task.wait(seconds);
							valueOf(games.a.store.set("second", 1));
							earn(profile, 5);
							reasons.push(reason);
						},
					});
					bringAbout(games);
					games.world.advance(20);
					games.a.server.leave(1);
					games.world.advance(20);
					assertSame([reasons, games.storedCoins()], [[ending.split(",")[0]], 5]);
				});
			}
		}

		it("holds off a server that cannot hear this one", () => {
			const { world, a, b } = inPlay({
				onLeaving: (_, profile) => a.server.task.wait(9) > 0 && earn(profile, 5),
			});
			world.startOutage("messaging");
			a.server.leave(1);
			expect(b.load().get().coins).to.equal(5);
		});

		it("is waited for 10 s at most, and may throw or release", () => {
			const hooks: ((profile: Profile<Data>) => unknown)[] = [
				() => coroutine.yield(),
				() => error("oops"),
				(profile) => valueOf(profile.release()),
			];
			hooks.forEach((hook, index) => {
				const { world, a, record, storedCoins } = inPlay({
					onLeaving: (_, profile) => {
						earn(profile, 5);
						hook(profile);
					},
				});
				a.server.leave(1);
				world.advance(index === 0 ? 11 : 1);
				assertSame([storedCoins(), a.server.warnings.size(), record()?.lock], [5, index === 2 ? 0 : 1]);
			});
		});
	});

	describe("a shutdown", () => {
		for (const times of [1, 5]) {
			it(`waits for a session whose saves meet ${times} final errors`, () => {
				const { world, a, record, storedCoins } = setUpGames({}, {}, {});
				earn(a.load(), 5);
				a.server.failNext({ method: "UpdateAsync", message: BAD_REQUEST, times });
				a.server.shutdown();
				assertSame([storedCoins(), journals(world), a.library.getStats().unsaved, record()?.lock], [5, [], []]);
			});
		}

		it("lets a PlayerRemoving handler that waits change and release a profile", () => {
			const { world, a, storedCoins } = setUpGames({}, {}, { players: [1] });
			const profile = a.load();
			a.server.Players.PlayerRemoving.Connect(() => {
				a.server.task.wait(2);
				earn(profile, 5);
				profile.release();
			});
			a.server.leave(1);
			world.advance(0.05);
			a.server.shutdown();
			expect(storedCoins()).to.equal(5);
		});

		it("names only keys that lost something", () => {
			const { world, a } = setUpGames();
			const [saved, idle] = [a.load(), valueOf(a.run(() => a.profiles.load(2)))];
			earn(saved, 5);
			a.server.platform.bindToClose(() => {
				errorOf(
					saved.update(() => ({ coins: math.huge })),
					"invalidValue",
				);
				errorOf(a.profiles.load(3), "shutdown");
				a.server.task.wait(1);
				world.startOutage();
				a.server.task.wait(5);
				errorOf(
					idle.update((data) => data),
					"released",
				);
			});
			a.server.shutdown();
			world.endOutage();
			assertSame([a.library.getStats().unsaved, addGame(world).load().get().coins], [[], 5]);
		});
	});

	describe("reload", () => {
		it("gives back a profile that was released for a teleport, to waitFor, onLoaded and a purchase", () => {
			let loads = 0;
			const { world, a, players, player, profile, storedCoins } = inPlay({ onLoaded: () => (loads += 1) });
			a.server.MarketplaceService.ProcessReceipt = players.receipts(({ coins }) => ({
				coins: coins + 100,
			})).processReceipt;
			earn(profile, 5);
			valueOf(a.run(() => profile.release()));
			assertMentions(
				errorOf(
					a.run(() => players.waitFor(player)),
					"released",
				).message,
				"reload",
			);
			a.server.buy(1, 7);
			world.advance(5);

			const reloads = [1, 2].map(() => a.launch(() => players.reload(player)));
			const waited = a.launch(() => players.waitFor(player));
			world.advance(5);
			for (const { result } of [...reloads, waited]) expect(valueOf(result)).to.equal(players.get(player));
			assertSame([storedCoins(), world.unresolvedReceipts(1), loads, a.server.kicks], [105, [], 2, []]);
			expect(valueOf(a.run(() => players.reload(player)))).to.equal(players.get(player));
		});

		it("waits for a release that is still under way", () => {
			const { a, players, player, profile } = inPlay();
			earn(profile, 5);
			a.server.failNext({ method: "UpdateAsync", times: 4 });
			a.launch(() => profile.release());
			expect(valueOf(a.run(() => players.reload(player))).get().coins).to.equal(5);
		});

		it("leaves a purchase to Roblox when the player goes instead", () => {
			const { world, a, players, profile } = inPlay();
			const { processReceipt } = players.receipts((data) => data);
			a.server.MarketplaceService.ProcessReceipt = () => Enum.ProductPurchaseDecision.NotProcessedYet;
			a.run(() => profile.release());
			const answer = a.launch(() => processReceipt(a.server.buy(1, 7)));
			world.advance(5);
			a.server.leave(1);
			expect(answer.result).to.equal(Enum.ProductPurchaseDecision.NotProcessedYet);
		});
	});

	describe("the game learns", () => {
		it("that a release in an outage was lost to a takeover", () => {
			const { world, a, b } = setUpGames();
			const profile = a.load();
			const endings: Result<undefined>[] = [];
			profile.onEnded((result) => endings.push(result));
			a.server.startOutage("all", 60);
			earn(profile, 5);
			errorOf(
				a.run(() => profile.release({ timeout: 1 })),
				"timeout",
				"unknown",
			);
			expect(b.load().get().coins).to.equal(0);
			world.advance(70);
			expect(endings.size()).to.equal(1);
			const failure = errorOf(endings[0], "released");
			expect(a.events.some((event) => event.kind === "failed" && event.error === failure)).to.equal(true);
			assertMentions(a.server.warnings.join(), "the final save of Players/1");
		});

		it("that a final save is stored, also when the next server took it from the journal", () => {
			const { world, a, b } = setUpGames();
			const profile = a.load();
			earn(profile, 5);
			a.server.failNext({ store: "Players", method: "UpdateAsync", fault: "hang" });
			const released = a.launch(() => profile.release());
			expect(b.load().get().coins).to.equal(5);
			expect(world.now() < 4).to.equal(true);
			world.advance(30);
			valueOf(released.result);
			assertSame([a.server.warnings, commitsTo(world, "Players").size()], [[], 2]);
		});

		it("of a load that is locked out and of a save that is unknown, by event, count and warning", () => {
			const { world, a, b } = setUpGames();
			const profile = a.load();
			a.server.startOutage("dataStores");
			errorOf(
				b.run(() => b.profiles.load(1)),
				"locked",
			);
			errorOf(
				a.run(() => profile.save()),
				"timeout",
				"unknown",
			);
			world.advance(0);
			for (const [{ library, events, server }, kind] of [
				[b, "failed"],
				[a, "unknown"],
			] as const) {
				assertSame([library.getStats()[kind], events.filter((event) => event.kind === kind).size()], [1, 1]);
				assertMentions(server.warnings.join(), "Players/1 failed");
			}
		});

		it("the cause, when a migration, a grant or onMessage throws with no caller to tell", () => {
			const { world, a, b, players } = inPlay();
			a.server.MarketplaceService.ProcessReceipt = players.receipts(() =>
				error("no such product"),
			).processReceipt;
			a.server.buy(1, 7);
			b.run(() => b.profiles.send(1, "not a number"));
			world.advance(5);
			a.server.leave(1);
			const newer = addGame(world, { migrations: [() => error("no such field")] }, { players: [1] });
			newer.profiles.trackPlayers();
			world.advance(5);
			assertMentions(a.server.warnings.join(), "no such product", "arithmetic");
			assertMentions(newer.server.warnings.join(), "no such field");
		});
	});

	it("takes a lock that names a living server which has no such session, as after a revert in the Data Stores Manager", () => {
		const { world, a, b, record } = setUpGames();
		const [profile, busy] = [a.load(), valueOf(a.run(() => a.profiles.load(2)))];
		const held = record();
		a.run(() => profile.release());
		world.backend.plant({ store: "Players", key: 1 }, held);
		a.launch(() => {
			while (a.server.task.wait(1) > 0) earn(busy, 1);
		});
		b.load();
		assertSame([world.now() < 15, busy.isActive()], [true, true]);
	});
};
