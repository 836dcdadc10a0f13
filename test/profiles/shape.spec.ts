import { t } from "@rbxts/t";
import type { Migration, ProfilesOptions } from "../../src";
import { createWorld, World } from "../../src/testing";
import { addServer, assertMentions, assertSame, assertThrows, errorOf, setUp, valueOf } from "../support/harness";
import { ADDRESS, earn, setUpGames } from "./support";

function replace(data: object, fields: object): void {
	for (const [name, value] of pairs(fields)) (data as Map<unknown, unknown>).set(name, value);
}

/** One visit to a server that runs this version of the game. */
function visit(world: World, options: ProfilesOptions<object>, leaveWith?: object) {
	const { library, run } = addServer(world);
	return run(() => {
		const loaded = library.getProfiles("Players", options).load(1);
		if (!loaded.ok) return loaded;
		const value = loaded.value.get();
		valueOf(
			loaded.value.update(
				(data) => leaveWith && library.edited<object>(data, (draft) => replace(draft, leaveWith)),
			),
		);
		valueOf(loaded.value.release());
		return { ok: true as const, value };
	});
}

export = () => {
	describe("the template", () => {
		it("fills in new fields at any depth, and leaves the player's own", () => {
			const world = createWorld();
			visit(
				world,
				{ template: { on: true, audio: { music: 1 }, list: [1, 2] } },
				{ on: false, audio: { music: 0 }, list: [9] },
			);
			const template = { on: true, audio: { music: 1, voice: 1 }, list: [1, 2], gems: 3 };
			assertSame(valueOf(visit(world, { template })), {
				on: false,
				audio: { music: 0, voice: 1 },
				list: [9],
				gems: 3,
			});
		});

		it("does not hand out a starter item again once it is gone, even after an older server's visit", () => {
			const world = createWorld();
			const template = { bag: { sword: 1 } };
			visit(world, { template }, { bag: {} });
			visit(world, { template: {} });
			assertSame(valueOf(visit(world, { template })), { bag: {} });
		});

		it("must itself be storable and pass the schema", () => {
			const { library } = setUp();
			assertThrows(
				() => library.getProfiles("Players", { template: { at: new Vector3() } }),
				"in the template, at",
			);
			assertThrows(
				() => library.getProfiles("Players", { template: { a: 0.5 }, schema: t.interface({ a: t.integer }) }),
				"schema",
			);
			assertThrows(() => library.getProfiles("Players", undefined as never), "template must be a table");
		});
	});

	describe("migrations", () => {
		const double = (data: { coins: number }) => ({ coins: data.coins * 2 });
		const template = { coins: 5, gems: 1 };

		it("run once each, in order, and not for a new player", () => {
			const world = createWorld();
			assertSame(valueOf(visit(world, { template, migrations: [double] })), template);
			const addOne = (data: { coins: number }) => {
				data.coins += 1;
				return data;
			};
			for (const _ of $range(1, 2)) {
				assertSame(valueOf(visit(world, { template, migrations: [double, addOne, double] })), {
					coins: 12,
					gems: 1,
				});
			}
		});

		it("change nothing and leave no lock when one fails, or the schema does", () => {
			const world = createWorld();
			visit(world, { template });
			const { version } = world.backend.read(ADDRESS)!;
			const broken: Migration[] = [
				() => error("oops"),
				() => undefined as never,
				() => ({ at: print }),
				() => coroutine.yield(),
			];
			for (const migration of broken)
				errorOf(visit(world, { template, migrations: [double, migration] }), "migrationFailed");
			errorOf(
				visit(world, { template: { coins: "" }, schema: t.interface({ coins: t.string }) }),
				"invalidStoredData",
			);
			expect(world.backend.read(ADDRESS)?.version).to.equal(version);
		});

		it("make an older server refuse newer data, without disturbing its holder", () => {
			const { world, a } = setUpGames({}, { migrations: [double] });
			const profile = a.load();
			errorOf(visit(world, { template }), "newerData");
			world.advance(30);
			expect(profile.isActive()).to.equal(true);
			world.backend.plant(ADDRESS, { safeProfile: 3 });
			assertMentions(errorOf(visit(world, { template }), "newerData").message, "SafeDataStore");
		});
	});

	it("opens a profile stored in format 1", () => {
		const { world, a } = setUpGames();
		world.backend.plant(ADDRESS, {
			safeProfile: 1,
			data: { coins: 5 },
			dataVersion: 0,
			defaults: { coins: [] },
			lock: { server: "gone", session: "gone", writes: 3, interval: 15, at: 1_700_000_000, wanted: true },
			purchases: ["paid"],
			inbox: [{ id: "gift", body: 10 }],
		});
		const profile = a.load();
		valueOf(a.run(() => profile.grant("paid", () => ({ coins: 0 }))));
		assertSame(profile.get(), { coins: 15 });
	});

	describe("without playing", () => {
		it("views a profile and leaves it held", () => {
			const { world, a, b } = setUpGames();
			expect(valueOf(b.run(() => b.profiles.view(1)))).to.equal(undefined);
			const profile = a.load();
			earn(profile, 5);
			a.run(() => profile.save());
			const viewed = valueOf(b.run(() => b.profiles.view(1)))!;
			world.advance(30);
			assertSame([viewed, table.isfrozen(viewed), profile.isActive()], [{ coins: 5 }, true, true]);
		});

		it("restores an earlier version, and keeps the record of purchases", () => {
			const { world, a, b, record } = setUpGames();
			const profile = a.load();
			earn(profile, 5);
			world.advance(3600);
			valueOf(a.run(() => profile.grant("paid", (data) => ({ coins: data.coins + 100 }))));
			world.advance(5);
			const { version } = valueOf(b.run(() => b.profiles.listVersions(1).collect()))[1];
			assertSame(valueOf(b.run(() => b.profiles.view(1, { version }))), { coins: 5 });
			valueOf(b.run(() => b.profiles.restore(1, version)));
			assertSame(
				[record()?.data, record()?.purchases, profile.isActive(), record()?.lock],
				[{ coins: 5 }, ["paid"], false],
			);
		});

		it("erases a player, even one who is online", () => {
			const { world, a, b, record } = setUpGames();
			earn(a.load(), 5);
			valueOf(b.run(() => b.profiles.erase(1)));
			world.advance(60);
			expect(record()).to.equal(undefined);
			expect(a.load().get().coins).to.equal(0);
		});

		it("blanks the profile when the key cannot be removed", () => {
			const { world, a, record } = setUpGames();
			const profile = valueOf(a.run(() => a.profiles.load(1, { userIds: [1] })));
			a.run(() => profile.release());
			a.server.failNext({ method: "RemoveAsync", message: "509: blocked" });
			valueOf(a.run(() => a.profiles.erase(1)));
			assertSame([record(), world.backend.read(ADDRESS)?.userIds], [{ safeProfile: 2, erased: true }, []]);
		});
	});
};
