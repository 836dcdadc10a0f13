import type { ProfilesOptions } from "../../src";
import { digest } from "../../src/profiles/import/digest";
import { assertMentions, assertSame, errorOf, ROUGH, times, valueOf } from "../support/harness";
import { Diary, OLD_STORE } from "../support/oldGames";
import { CAN_LOAD_ON_SERVERS, loadPeer } from "../support/peers";
import { add, OLD_KEY, setUpRollout, withEntry } from "./rollout";
import { commitsTo } from "./support";

interface Renamed {
	log: string[];
	gems: number;
}

export = () => {
	if (!CAN_LOAD_ON_SERVERS) SKIP();

	for (const library of ["ProfileStore", "ProfileService"] as const) {
		describe(`${library}'s mail`, () => {
			it("arrives once: before the first load, offline, and while we hold the player", () => {
				const { world, addOld, addNew } = setUpRollout(library);
				const [old, a] = [addOld(), addNew()];
				const send = (entry: string) => old.run(() => old.game.send!("1", entry));
				send("never played");
				a.visit();
				send("offline");
				const profile = a.load();
				send("online");
				world.advance(library === "ProfileStore" ? 3 : 31);
				const entries = ["never played", "offline", "online"];
				assertSame(profile.get().entries, entries);
				a.run(() => profile.release());
				assertSame([old.visit(), old.visit(), a.visit()], [entries, entries, entries]);
			});

			it("stays for the old release if the game does not open it", () => {
				const { addOld, addNew } = setUpRollout(library);
				const [old, a] = [addOld(), addNew({}, { onMessage: () => undefined })];
				old.run(() => old.game.send!("1", "gift"));
				assertSame([a.visit(), old.visit()], [[], ["gift"]]);
			});

			for (const goesTo of ["old", "new"] as const) {
				it(`arrives once after a crash, when the player goes to a ${goesTo} server`, () => {
					const { world, addOld, addNew } = setUpRollout(library);
					const [old, a, b] = [addOld(), addNew(), addNew()];
					old.run(() => old.game.send!("1", "gift"));
					a.load();
					world.advance(3);
					a.server.crash();
					if (goesTo === "new") b.visit();
					assertSame([old.visit(), b.visit()], [["gift"], ["gift"]]);
				});
			}
		});
	}

	for (const library of ["ProfileStore", "Lapis"] as const) {
		it(`does again what a ${library} server played on without: a receipt, a message, and no gift`, () => {
			const { world, addOld, addNew, crash } = setUpRollout(library);
			const a = addNew();
			const players = a.profiles.trackPlayers();
			a.server.MarketplaceService.ProcessReceipt = players.receipts((data) =>
				withEntry(data, "paid"),
			).processReceipt;
			const player = a.server.join(1);
			const profile = valueOf(a.run(() => players.waitFor(player)));
			a.server.failNext({ store: OLD_STORE, times: 1000 });
			a.server.buy(1, 7);
			valueOf(a.run(() => a.profiles.send(1, { entry: "message" })));
			valueOf(a.run(() => profile.give(2, { entry: "gift" }, (data) => withEntry(data, "cost"))));
			world.advance(60);
			assertSame([...profile.get().entries].sort(), ["cost", "message", "paid"]);
			crash(a);
			addOld().visit("old");

			const b = addNew();
			const later = b.profiles.trackPlayers();
			b.server.MarketplaceService.ProcessReceipt = later.receipts((data) =>
				withEntry(data, "paid"),
			).processReceipt;
			const [giver, receiver] = [b.server.join(1), b.server.join(2)];
			world.advance(60);
			assertSame(
				b.events.mapFiltered((event) => (event.kind === "diverged" ? event.replaced : undefined)),
				[true],
			);
			assertSame(
				[later.get(giver)!.get().entries, later.get(receiver)!.get().entries],
				[["old", "message", "paid"], []],
			);
		});
	}

	it("sends a gift once the old key has its cost, and writes both sides of a trade back at once", () => {
		const { world, addNew, stored } = setUpRollout("ProfileStore");
		const a = addNew();
		const [giver, receiver] = [a.load(1), a.load(2)];
		valueOf(a.run(() => giver.give(2, { entry: "gift" }, (data) => withEntry(data, "cost"))));
		world.advance(1);
		assertSame([stored(1).entries, receiver.get().entries], [["cost"], ["gift"]]);
		valueOf(
			a.run(() =>
				a.library.trade([giver, receiver], (...sides) => sides.forEach(({ entries }) => entries.push("trade"))),
			),
		);
		world.advance(1);
		assertSame(
			[stored(1).entries, stored(2).entries],
			[
				["cost", "trade"],
				["gift", "trade"],
			],
		);
	});

	it("opens a full inbox of large messages without outgrowing the record", () => {
		const { world, addNew } = setUpRollout("ProfileStore");
		const a = addNew();
		for (const index of $range(1, 100))
			valueOf(a.run(() => a.profiles.send(1, { entry: `${index}`, padding: "x".rep(2000) })));
		const profile = a.load();
		expect(profile.get().entries.size() < 30).to.equal(true);
		world.advance(30);
		assertSame(
			profile.get().entries,
			times(100, (index) => `${index}`),
		);
	});

	it("makes its last write-back at a shutdown, however long the earlier ones had been failing", () => {
		const { world, addNew, stored } = setUpRollout("ProfileStore");
		const a = addNew();
		const profile = a.load();
		a.server.failNext({ store: OLD_STORE, method: "UpdateAsync", message: "509: blocked", times: 6 });
		add(profile, "saved");
		a.run(() => profile.save());
		const failures = () => a.events.filter(({ kind }) => kind === "failed").size();
		while (failures() < 6 && world.now() < 100) world.advance(0.1);
		expect(failures()).to.equal(6);
		a.server.shutdown();
		assertSame(stored(), { entries: ["saved"], isLocked: false });
	});

	for (const converts of [false, true]) {
		describe(`a field that is new in the template, ${converts ? "with" : "without"} a writeBack function`, () => {
			const more = { writeBack: converts ? (data: Diary) => data : undefined };
			const withGems = { template: { entries: [], gems: 3 } as Diary };

			it("is filled in for a player whose first load has to wait for an old server", () => {
				const { addOld, addNew } = setUpRollout("ProfileStore");
				addOld().load().add("unsaved");
				assertSame(addNew(more, withGems).load().get(), { entries: ["unsaved"], gems: 3 });
			});

			it("is filled in until the old key has had it, and not after an old server has removed it", () => {
				const { world, addOld, addNew } = setUpRollout("ProfileStore");
				const old = addOld();
				addNew().visit("one");
				for (const entry of ["two", "three"]) {
					old.visit(entry);
					const crashing = addNew(more, withGems);
					expect("gems" in crashing.load().get()).to.equal(true);
					crashing.server.crash();
				}
				const a = addNew(more, withGems);
				a.visit();
				const session = old.load();
				(session.data() as { gems?: number }).gems = undefined;
				old.run(() => session.release());
				world.advance(5);
				assertSame(a.load().get(), { entries: ["one", "two", "three"] });
			});
		});
	}

	it("writes back and unlocks all of a full server that closes for a revert", () => {
		const { world, addNew, stored } = setUpRollout("ProfileStore");
		const a = addNew();
		const players = a.profiles.trackPlayers();
		const crowd = times(100, (userId) => a.server.join(userId));
		world.advance(60);
		for (const player of crowd) add(players.get(player)!, "last");
		world.setFaults(ROUGH);
		a.server.shutdown();
		assertSame(
			times(100, stored),
			times(100, () => ({ entries: ["last"], isLocked: false })),
		);
	});

	it("lets no late claim take the old key from a later load", () => {
		const { world, addNew, stored } = setUpRollout("ProfileStore");
		const [a, b] = [addNew(), addNew()];
		a.visit();
		const late = a.server.holdNext({ store: OLD_STORE, trip: "read" });
		const loading = a.launch(() => a.profiles.load(1));
		world.advance(1);
		a.server.startOutage("messaging", 60);
		const profile = b.load();
		late.release();
		world.advance(30);
		errorOf(loading.result, "locked");
		add(profile, "later");
		valueOf(b.run(() => profile.release()));
		world.advance(1);
		assertSame(stored(), { entries: ["later"], isLocked: false });
	});

	it("goes on after the profile's key has been removed, or Lapis has dropped the marker", () => {
		const { world, addNew } = setUpRollout("Lapis");
		const a = addNew();
		a.visit("one");
		a.visit("two");
		a.run(() => a.server.DataStoreService.GetDataStore("Players").RemoveAsync("1"));
		assertSame(a.visit("three"), ["one", "two", "three"]);
		world.backend.plant(OLD_KEY, { migrationVersion: 0, data: { entries: ["one", "two"], recentPurchases: [] } });
		assertSame(a.visit(), ["one", "two"]);
	});

	it("takes up an edit that support made through the old library", () => {
		const { world, addOld, addNew } = setUpRollout("ProfileStore");
		const [old, a] = [addOld(), addNew()];
		a.visit("one");
		old.run(() => {
			const viewed = loadPeer(old.server, "profile-store").New<Diary>(OLD_STORE, { entries: [] }).GetAsync("1")!;
			viewed.Data.entries.push("refund");
			viewed.SetAsync();
		});
		world.advance(5);
		assertSame(a.visit(), ["one", "refund"]);
	});

	describe("a writeBack function", () => {
		const renaming = {
			template: { log: [], gems: 0 },
			migrations: [({ entries }: Diary) => ({ log: entries, gems: 0 })],
			onMessage: undefined,
		} as unknown as Partial<ProfilesOptions<Diary>>;

		for (const library of ["ProfileStore", "Lapis"] as const) {
			it(`undoes a migration for ${library}, and what the old format has no place for is kept`, () => {
				const { addOld, addNew } = setUpRollout(library);
				const old = addOld();
				const writeBack = ({ log }: Renamed) => ({ entries: log, recentPurchases: [] });
				const a = addNew({ writeBack, oldMigrations: 0 }, renaming);
				old.visit("old");
				const profile = a.load();
				valueOf(profile.update(() => ({ log: ["old", "new"], gems: 9 }) as never));
				a.run(() => profile.release());
				assertSame(old.visit("old again"), ["old", "new", "old again"]);
				assertSame(a.load().get(), { log: ["old", "new", "old again"], gems: 9 });
			});
		}

		it("that throws costs the profile nothing, is reported, and is tried again", () => {
			const { world, addNew, stored } = setUpRollout("ProfileStore");
			let isBroken = false;
			const a = addNew({ writeBack: (data: Diary) => (isBroken ? error("a bug") : data) });
			a.visit("one");
			isBroken = true;
			a.visit("two");
			world.advance(60);
			assertSame(stored(), { entries: ["one"], isLocked: false });
			assertMentions(a.server.warnings[0], "write-back", "a bug");
			assertSame(a.visit("three"), ["one", "two", "three"]);
			isBroken = false;
			world.advance(10);
			assertSame(stored(), { entries: ["one", "two", "three"], isLocked: false });
		});
	});

	it("runs a backwards compatible migration once, however often the player goes back", () => {
		const { addOld, addNew } = setUpRollout("ProfileStore");
		const migrations = [{ migrate: (data: Diary) => withEntry(data, "migrated"), backwardsCompatible: true }];
		const [old, a] = [addOld(), addNew({}, { migrations })];
		old.visit("old");
		a.visit();
		old.visit("old again");
		assertSame(a.visit(), ["old", "migrated", "old again"]);
	});

	describe("the end of a rollout", () => {
		it("takes up a last visit to an old server, with its mail, and then leaves the old key alone", () => {
			const { world, addOld, addNew } = setUpRollout("ProfileStore");
			const [old, a, finished] = [addOld(), addNew(), addNew({ writeBack: false })];
			a.visit("new");
			old.visit("old");
			old.run(() => old.game.send!("1", "gift"));
			const entries = ["new", "old", "gift", "finished"];
			assertSame([finished.visit("finished"), finished.visit()], [entries, entries]);
			expect(commitsTo(world, OLD_STORE).some(({ server }) => server === finished.server.id)).to.equal(false);
			// A server of the release before takes up the work again.
			assertSame([a.visit(), old.visit()], [entries, entries]);
		});

		for (const how of ["writeBack false", "no importFrom"]) {
			it(`never lets the old key replace play with ${how}`, () => {
				const { addOld, addNew, stored } = setUpRollout("ProfileStore");
				const [old, a] = [addOld(), addNew()];
				a.visit("new");
				const alone = addNew({ writeBack: false });
				const profiles = alone.library.getProfiles<Diary>("Players", { template: { entries: [] } });
				const profile = how === "no importFrom" ? valueOf(alone.run(() => profiles.load(1))) : alone.load();
				add(profile, "alone");
				alone.run(() => profile.release());
				old.visit("old");
				assertSame(
					[a.visit("again"), stored().entries],
					[
						["new", "alone", "again"],
						["new", "old"],
					],
				);
				expect(a.events.filter(({ kind }) => kind === "diverged").size()).to.equal(1);
			});
		}
	});

	describe("a profile that was imported in format 1", () => {
		const plant = ({ world }: ReturnType<typeof setUpRollout>) => {
			const GlobalUpdates = [1, [[1, { entry: "gift" }]]];
			world.backend.plant(OLD_KEY, {
				Data: { entries: ["old"] },
				MetaData: { SessionLoadCount: 1 },
				GlobalUpdates,
			});
			world.advance(5);
			world.backend.plant(
				{ store: "Players", key: 1 },
				{ safeProfile: 1, data: { entries: ["old", "gift", "new"] } },
			);
			world.advance(5);
		};

		it("is brought into step, and gets no message twice", () => {
			const rollout = setUpRollout("ProfileStore");
			plant(rollout);
			const entries = ["old", "gift", "new"];
			assertSame([rollout.addNew().visit(), rollout.addOld().visit()], [entries, entries]);
		});

		it("is kept, as is its old key, if an old server has been there since", () => {
			const rollout = setUpRollout("ProfileStore");
			plant(rollout);
			const before = [...rollout.addOld().visit("meanwhile")];
			const a = rollout.addNew();
			assertSame([a.visit(), rollout.stored().entries], [["old", "gift", "new"], before]);
			assertMentions(a.server.warnings[0], "Old/1", "Both are kept");
		});
	});

	it("has a digest that is fixed, and that tells apart values which are nearly the same", () => {
		expect(digest({ coins: 5, pets: ["cat", true], ratio: 0.5 })).to.equal("07593a47373e17c7");
		const values = [
			{ a: 1, b: 2 },
			{ a: 2, b: 1 },
			{ a: "1", b: 2 },
			[1, 2],
			[2, 1],
			[[1], 2],
			[[1, 2]],
			["ab", "c"],
			["a", "bc"],
			{},
			[{}],
			[false],
		];
		expect(new Set(values.map(digest)).size()).to.equal(values.size());
	});
};
