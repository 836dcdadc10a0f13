import { t } from "@rbxts/t";
import { JOURNAL_STORE } from "../../src/shared/journalFormat";
import { meter } from "../../src/validation/copy";
import { assertMentions, assertSame, errorOf, requestCount, times, valueOf } from "../support/harness";
import { commitsTo, Data, earn, journals, setUpGames } from "./support";

export = () => {
	describe("update", () => {
		it("gives frozen data that the game's own tables cannot reach", () => {
			const profile = setUpGames().a.load();
			const items = ["sword"];
			valueOf(profile.update((data) => ({ ...data, items })));
			items.push("later");
			assertSame(profile.get().items, ["sword"]);
			expect(table.isfrozen(profile.get()) && table.isfrozen(profile.get().items!)).to.equal(true);
		});

		it("refuses a bad name when it is set, so the gift before it is still saved", () => {
			const { a, record } = setUpGames({}, { template: { coins: 0, items: ["sword"] } });
			const profile = a.load();
			valueOf(profile.update((data) => ({ ...data, items: [] })));
			expect(
				errorOf(
					profile.update((data) => ({ ...data, pet: string.char(255) })),
					"invalidValue",
				).path,
			).to.equal("pet");
			valueOf(a.run(() => profile.release()));
			assertSame(record()?.data, { coins: 0, items: [] });
		});

		it("refuses whatever would block a save, and keeps the data", () => {
			const { a } = setUpGames({}, { schema: t.interface({ coins: t.integer }) });
			const profile = a.load();
			const half = ["x".rep(1_900_000)];
			valueOf(profile.update((data) => ({ ...data, items: half })));
			const before = profile.get();
			expect(
				errorOf(
					profile.update((data) => ({ ...data, again: data.items })),
					"invalidValue",
				).code,
			).to.equal(105);
			expect(
				errorOf(
					profile.update((data) => ({ ...data, pet: "\0".rep(400_000) })),
					"invalidValue",
				).code,
			).to.equal(105);
			errorOf(
				profile.update(() => ({ coins: 0.5 })),
				"invalidValue",
			);
			errorOf(
				profile.update(() => 5 as never),
				"invalidValue",
			);
			errorOf(
				profile.update(() => error("oops")),
				"transformFailed",
			);
			errorOf(
				profile.update((data) => ({ coins: ((data as Data).coins = 9) })),
				"transformFailed",
			);
			valueOf(
				profile.update(
					(data) =>
						errorOf(
							profile.update(() => ({ coins: 9 })),
							"transformFailed",
						) && data,
				),
			);
			expect(profile.get()).to.equal(before);
		});

		it("neither copies nor checks unchanged subtrees again", () => {
			const profile = setUpGames().a.load();
			valueOf(profile.update((data) => ({ ...data, items: times(10_000, tostring) })));
			const { items } = profile.get();
			const before = meter.visited;
			earn(profile, 1);
			expect(profile.get().items).to.equal(items);
			expect(meter.visited - before < 10).to.equal(true);
		});
	});

	describe("autosave", () => {
		it("makes no request while nothing changes, and stores the first change at once", () => {
			const { world, a, viewCoins } = setUpGames();
			const profile = a.load();
			world.advance(1800);
			expect(requestCount(a.server)).to.equal(1);
			earn(profile, 1);
			world.advance(0.5);
			a.server.crash();
			expect(viewCoins()).to.equal(1);
		});

		for (const [autosaveSeconds, writes] of [
			[undefined, 21],
			[60, 6],
		]) {
			it(`writes once an interval while the data keeps changing (${autosaveSeconds ?? "default"})`, () => {
				const { world, a } = setUpGames({}, { autosaveSeconds }, { players: 1 });
				const profile = a.load();
				for (const _ of $range(1, 305)) {
					earn(profile, 1);
					world.advance(1);
				}
				expect(commitsTo(world, JOURNAL_STORE).size()).to.equal(writes);
				// The load, and one save.
				expect(commitsTo(world, "Players").size()).to.equal(2);
			});
		}

		it("leaves no journal behind when its holder closes while the next server cannot read the profile", () => {
			const { world, a, b } = setUpGames();
			earn(a.load(), 5);
			world.advance(3);
			const loading = b.launch(() => b.profiles.load(1));
			world.advance(0.2);
			b.server.failNext({ store: "Players", times: 9 });
			a.server.shutdown();
			world.advance(70);
			expect(valueOf(loading.result).get().coins).to.equal(5);
			assertSame(journals(world), []);
		});

		it("ends unlocked with the newest data when the release follows a slow autosave", () => {
			const { world, a, record, storedCoins } = setUpGames();
			const profile = a.load();
			const autosave = a.server.holdNext({ method: "UpdateAsync", store: "Players" });
			earn(profile, 1);
			world.advance(46);
			expect(autosave.isHeld()).to.equal(true);
			earn(profile, 1);
			const released = a.launch(() => profile.release());
			world.advance(15);
			autosave.release();
			world.advance(5);
			valueOf(released.result);
			assertSame([storedCoins(), record()?.lock], [2]);
		});

		for (const bytes of [300_000, 990_000, 1_900_000]) {
			it(`leaves a ${bytes}-byte profile room for its final save`, () => {
				for (const playSeconds of [65, 100, 123]) {
					const { world, a } = setUpGames();
					const profile = a.load();
					valueOf(profile.update((data) => ({ ...data, pet: "x".rep(bytes) })));
					for (const _ of $range(1, playSeconds)) {
						earn(profile, 1);
						world.advance(1);
					}
					valueOf(a.run(() => profile.release({ timeout: 2 })));
					expect(a.server.counters.throttled.key).to.equal(0);
				}
			});
		}

		it("is not kept from a large profile by the polls of the server that waits for it", () => {
			const { world, a, b } = setUpGames();
			const profile = a.load();
			valueOf(profile.update((data) => ({ ...data, pet: "x".rep(990_000) })));
			a.run(() => profile.save());
			a.server.startOutage("dataStores", 45);
			const loading = b.launch(() => b.profiles.load(1));
			world.advance(60);
			valueOf(loading.result);
			expect(a.server.counters.throttled.key).to.equal(0);
		});

		it("is not starved by a game that always has other writes waiting", () => {
			const { world, a, viewCoins, storedCoins } = setUpGames({ otherUsers: 100 });
			const profile = a.load();
			times(50, (key) =>
				a.launch(() => {
					while (world.now() < 200) a.store.increment(key);
				}),
			);
			world.advance(100);
			earn(profile, 5);
			world.advance(2);
			expect(viewCoins()).to.equal(5);
			world.advance(70);
			expect(storedCoins()).to.equal(5);
		});

		it("gets through a full queue, and an error that no retry cures", () => {
			const { a, storedCoins } = setUpGames();
			const profile = a.load();
			a.library.start({ queueLimit: 1 });
			a.server.failNext({ key: "slow", fault: "hang", times: 9 });
			times(2, () => a.launch(() => a.store.set("slow", 1)));
			a.server.failNext({ key: 1, message: "509: Data store operations are blocked" });
			earn(profile, 5);
			valueOf(a.run(() => profile.save()));
			assertMentions(a.server.warnings.join(), "a save of Players/1 failed (accessDenied");
			expect(storedCoins()).to.equal(5);
		});
	});

	describe("shutdown", () => {
		it("saves and unlocks every profile, with the changes of the game's own BindToClose", () => {
			const { a, record, storedCoins } = setUpGames();
			const profile = a.load();
			a.server.platform.bindToClose(() => {
				earn(profile, 5);
				errorOf(a.profiles.load(2), "shutdown");
			});
			expect(a.server.shutdown() < 6).to.equal(true);
			assertSame([storedCoins(), record()?.lock], [5]);
		});

		it("names a profile that it could not save", () => {
			const { world, a } = setUpGames();
			earn(a.load(), 5);
			world.startOutage();
			a.server.shutdown();
			assertMentions(a.server.warnings.join(), "at shutdown: Players/1");
		});
	});
};
