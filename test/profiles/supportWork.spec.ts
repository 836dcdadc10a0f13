import { assertSame, errorOf, valueOf } from "../support/harness";
import { addGame, ADDRESS, commitsTo, earn, journals, setUpGames } from "./support";

/** A profile with 5 coins an hour ago, and a purchase since. */
function withHistory() {
	const games = setUpGames();
	const { world, a, b } = games;
	const profile = a.load();
	earn(profile, 5);
	world.advance(3600);
	valueOf(a.run(() => profile.grant("paid", (data) => ({ coins: data.coins + 100 }))));
	world.advance(5);
	return { ...games, profile, version: valueOf(b.run(() => b.profiles.listVersions(1).collect()))[1].version };
}

const NOT_PROFILES = [5, "text", { coins: 5 }, { safeProfile: 2, lock: "x", data: 7, purchases: ["paid"] }];

export = () => {
	describe("view", () => {
		it("shows a profile with its journal entry, held or crashed, and leaves it held", () => {
			const { world, a, b, storedCoins } = setUpGames();
			expect(valueOf(b.run(() => b.profiles.view(1)))).to.equal(undefined);
			const profile = a.load();
			earn(profile, 5);
			world.advance(1);
			const viewed = valueOf(b.run(() => b.profiles.view(1)))!;
			world.advance(30);
			assertSame(
				[viewed, table.isfrozen(viewed), profile.isActive(), storedCoins()],
				[{ coins: 5 }, true, true, 0],
			);
			a.server.crash();
			assertSame(valueOf(b.run(() => b.profiles.view(1))), { coins: 5 });
		});

		it("never puts an entry on a record that is older than its base", () => {
			const { world, a, b } = setUpGames();
			const profile = a.load();
			const slow = b.server.holdNext({ method: "GetAsync", store: "Players", at: "afterCommit" });
			const viewing = b.launch(() => b.profiles.view(1));
			world.advance(1);
			earn(profile, 5);
			valueOf(a.run(() => profile.save()));
			valueOf(profile.edit((data) => (data.pet = "cat")));
			world.advance(3);
			slow.release();
			world.advance(2);
			assertSame(valueOf(viewing.result), { coins: 5, pet: "cat" });
		});
	});

	describe("restore", () => {
		for (const from of ["a", "b"] as const) {
			it(`puts back a version and keeps the purchases, from ${from === "a" ? "the holder" : "elsewhere"}`, () => {
				const games = withHistory();
				const { record, profile, version } = games;
				const { run, profiles } = games[from];
				assertSame(valueOf(run(() => profiles.view(1, { version }))), { coins: 5 });
				valueOf(run(() => profiles.restore(1, version)));
				assertSame(
					[record()?.data, record()?.purchases, profile.isActive(), record()?.lock],
					[{ coins: 5 }, ["paid"], false],
				);
			});
		}

		it("works on any stored value, and keeps what is sound of it", () => {
			for (const value of NOT_PROFILES) {
				const { world, a, b, profile, version } = withHistory();
				a.run(() => profile.release());
				world.backend.plant(ADDRESS, value);
				valueOf(b.run(() => b.profiles.restore(1, version)));
				const restored = b.load();
				const hadPurchase = value === NOT_PROFILES[3];
				valueOf(b.run(() => restored.grant("paid", (data) => ({ coins: data.coins + 100 }))));
				expect(restored.get().coins).to.equal(hadPurchase ? 5 : 105);
			}
		});

		it("says unknown when its deadline comes with the write in doubt", () => {
			const { world, a, b, profile, version, storedCoins, record } = withHistory();
			a.run(() => profile.release());
			b.server.failNext({ method: "UpdateAsync", fault: "hangAfterCommit" });
			errorOf(
				b.run(() => b.profiles.restore(1, version, { timeout: 2 })),
				"timeout",
				"unknown",
			);
			world.advance(30);
			assertSame([storedCoins(), record()?.lock], [5]);
		});
	});

	describe("erase", () => {
		for (const from of ["a", "b"] as const) {
			it(`erases a player who is online ${from === "a" ? "here" : "elsewhere"}, in the journal too`, () => {
				const games = setUpGames();
				const { world, a, record } = games;
				valueOf(a.load().edit((data) => (data.pet = "secret")));
				world.advance(1);
				expect(journals(world).join().find("secret")[0]).to.be.ok();
				valueOf(games[from].run(() => games[from].profiles.erase(1)));
				assertSame([record(), journals(world).join().find("secret")[0]], []);
				world.advance(60);
				assertSame(a.load().get(), { coins: 0 });
			});
		}

		it("clears the journals of crashed servers, whether the player was held, released or has played since", () => {
			for (const ending of ["held", "released", "playedSince"]) {
				const { world, a, b } = setUpGames();
				const profile = a.load();
				valueOf(profile.edit((data) => (data.pet = "secret")));
				world.advance(1);
				if (ending !== "held") valueOf(a.run(() => profile.release()));
				a.server.crash();
				if (ending === "playedSince") {
					const later = addGame(world);
					later.load();
					later.server.crash();
				}
				valueOf(b.run(() => b.profiles.erase(1)));
				expect(journals(world).join().find("secret")[0]).to.equal(undefined);
			}
		});

		it("works on any stored value", () => {
			for (const value of NOT_PROFILES) {
				const { world, a, record } = setUpGames();
				world.backend.plant(ADDRESS, value);
				valueOf(a.run(() => a.profiles.erase(1)));
				expect(record()).to.equal(undefined);
			}
		});

		it("lets a final save reach the key, though it was asked for before the release", () => {
			const { world, a } = setUpGames();
			const profile = a.load();
			earn(profile, 5);
			a.server.startOutage("dataStores", 10);
			a.launch(() => profile.save());
			world.advance(1);
			const erasing = a.launch(() => a.profiles.erase(1));
			world.advance(1);
			a.launch(() => profile.release());
			world.advance(60);
			valueOf(erasing.result);
			expect(commitsTo(world, "Players").some(({ json }) => json?.match('"coins":5')[0] !== undefined)).to.equal(
				true,
			);
		});

		it("blanks the profile when the key cannot be removed", () => {
			const { world, a, record } = setUpGames();
			const profile = valueOf(a.run(() => a.profiles.load(1, { userIds: [1] })));
			a.run(() => profile.release());
			a.server.failNext({ method: "RemoveAsync", message: "509: blocked" });
			valueOf(a.run(() => a.profiles.erase(1)));
			assertSame(
				[record()?.erased, record()?.data, record()?.lock, world.backend.read(ADDRESS)?.userIds],
				[true, undefined, undefined, []],
			);
		});

		it("keeps the lock while its removal can still land, so that it cannot take a new session's saves", () => {
			const { world, a, b, storedCoins } = setUpGames();
			a.server.failNext({ method: "RemoveAsync", fault: "lateCommit", delay: 15 });
			const erasing = a.launch(() => a.profiles.erase(1, { timeout: 3 }));
			world.advance(4);
			valueOf(erasing.result);
			const profile = b.load();
			earn(profile, 5);
			valueOf(b.run(() => profile.release()));
			world.advance(60);
			expect(storedCoins()).to.equal(5);
		});
	});
};
