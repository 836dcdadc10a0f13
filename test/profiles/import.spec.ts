import { t } from "@rbxts/t";
import type { ImportOptions } from "../../src";
import { createWorld, World } from "../../src/testing";
import { addServer, assertMentions, assertSame, assertThrows, errorOf, valueOf } from "../support/harness";
import { CAN_LOAD_ON_SERVERS, loadDataStore2 } from "../support/peers";
import { addGame, commitsTo, earn } from "./support";

const OLD = { store: "Old", key: 1 };

function profileStore(data: object, MetaTags: object = {}) {
	return { Data: { coins: 5, ...data }, MetaData: { MetaTags }, GlobalUpdates: [0, []] };
}

function lapis(data: object) {
	return { data: { coins: 5, ...data }, migrationVersion: 0 };
}

function importing(world: World, library: ImportOptions["library"], more: Partial<ImportOptions> = {}) {
	return addGame(world, { importFrom: { library, store: "Old", ...more } });
}

export = () => {
	it("keeps meta tags and receipt IDs", () => {
		const world = createWorld();
		const Data = { coins: 5, PurchaseIdCache: ["paid"] };
		world.backend.plant(OLD, {
			Data,
			MetaData: { MetaTags: { vip: true } },
			GlobalUpdates: [1, [[1, 1, false, 10]]],
		});
		const { load, run } = importing(world, "ProfileService");
		const profile = load();
		valueOf(run(() => profile.grant("paid", () => ({ coins: 0 }))));
		assertSame(profile.get(), { ...Data, coins: 15, MetaTags: { vip: true } });
	});

	it("continues DocumentService's migrations, after its lock", () => {
		const world = createWorld();
		const lock = { isLocked: true, lockTimestamp: world.settings.startTime - 570 };
		world.backend.plant(OLD, {
			data: { coins: 5 },
			documentServiceSchemaVersion: 0,
			dataSchemaVersion: 1,
			...lock,
		});
		const migrations = [() => error("already run"), ({ coins }: { coins: number }) => ({ coins: coins + 1 })];
		const { load } = addGame(world, { migrations, importFrom: { library: "DocumentService", store: "Old" } });
		expect(load().get().coins).to.equal(6);
		expect(world.now() >= 30).to.equal(true);
	});

	it("converts a plain value under another scope and key, once", () => {
		const world = createWorld();
		const old = { store: "Old", scope: "v1", key: "Player_1" };
		world.backend.plant(old, 5);
		const place = { scope: "v1", key: (key: string) => `Player_${key}` };
		const unconverted = importing(world, "plain", place);
		assertMentions(
			errorOf(
				unconverted.run(() => unconverted.profiles.load(1)),
				"migrationFailed",
			).message,
			"convert",
		);

		const { load, run } = importing(world, "plain", { ...place, convert: (coins: number) => ({ coins }) });
		const profile = load();
		earn(profile, 1);
		run(() => profile.release());
		world.backend.plant(old, 99);
		expect(load().get().coins).to.equal(6);
	});

	it("never starts from the template when the old key cannot be read or understood", () => {
		const world = createWorld();
		world.backend.plant(OLD, { coins: 5 });
		const { server, profiles, run } = importing(world, "ProfileStore");
		errorOf(
			run(() => profiles.load(1)),
			"migrationFailed",
		);
		server.failNext({ store: "Old", times: 1000 });
		errorOf(
			run(() => profiles.load(1)),
			"timeout",
		);
		expect(world.backend.commits.size()).to.equal(0);
	});

	describe("an open receipt that the old game had granted", () => {
		const cases: [name: string, options: Partial<ImportOptions>, value: object][] = [
			["in Data.PurchaseIdCache", { library: "ProfileStore" }, profileStore({ PurchaseIdCache: ["paid"] })],
			["in the meta tags", { library: "ProfileService" }, profileStore({}, { ProfilePurchaseIds: ["paid"] })],
			["in recentPurchases", { library: "Lapis" }, lapis({ recentPurchases: ["paid"] })],
			["as a set", { library: "plain" }, { coins: 5, recentPurchases: { paid: 1700000000 } }],
			[
				"in a place that the game names",
				{ library: "Lapis", purchaseIds: ["shop", "seen"] },
				lapis({ shop: { seen: { paid: true } } }),
			],
			[
				"in a meta tag that the game names, and that convert drops",
				{ library: "ProfileService", purchaseIds: ["MetaTags", "Seen"], convert: () => ({ coins: 5 }) },
				profileStore({}, { Seen: ["paid"] }),
			],
		];
		for (const [name, options, value] of cases) {
			it(`is not granted again: ${name}`, () => {
				const world = createWorld();
				world.backend.plant(OLD, value);
				const { load, run } = importing(world, options.library!, options);
				const profile = load();
				for (const id of ["paid", "new"])
					valueOf(run(() => profile.grant(id, (data) => ({ ...data, coins: data.coins + 100 }))));
				expect(profile.get().coins).to.equal(105);
			});
		}
	});

	describe("a field of the template that the old data lacks", () => {
		const template = { coins: 0, gems: 3, items: { sword: true } };
		const loadWith = (library: ImportOptions["library"], value: object, schema?: Callback) => {
			const world = createWorld();
			world.backend.plant(OLD, value);
			const { library: module, run } = addServer(world);
			const profiles = module.getProfiles("Players", { template, schema, importFrom: { library, store: "Old" } });
			const first = valueOf(run(() => profiles.load(1)));
			run(() => first.release());
			return valueOf(run(() => profiles.load(1))).get();
		};

		it("stays sold where the library never filled anything in, and a new top-level one is filled", () => {
			const expected = { coins: 5, gems: 3, items: {} };
			assertSame(loadWith("Lapis", lapis({ items: {} })), expected);
			assertSame(loadWith("plain", { coins: 5, items: {} }), expected);
		});

		it("is filled where Reconcile would have, or where the schema needs it", () => {
			assertSame(loadWith("ProfileStore", profileStore({ items: {} })), { ...template, coins: 5 });
			const schema = t.interface({ items: t.interface({ sword: t.boolean }) });
			assertSame(loadWith("Lapis", lapis({ items: {} }), schema), { ...template, coins: 5 });
		});
	});

	describe("whatever the old library could leave in a key", () => {
		for (const writeBack of [true, false]) {
			it(`is repaired, and each repair is reported once, with writeBack ${writeBack}`, () => {
				const world = createWorld();
				const slots = ["axe", undefined, "bow"];
				const Data = { bestTime: math.huge, debt: { low: -math.huge }, ratio: 0 / 0, slots };
				world.backend.plant(OLD, profileStore(Data, { score: math.huge }));
				const { load, run, events, server } = importing(world, "ProfileStore", { writeBack });
				const profile = load();
				const most = 1.7976931348623157e308;
				const mended = { bestTime: most, debt: { low: -most }, ratio: 0, slots: ["axe", false, "bow"] };
				assertSame(profile.get(), { ...mended, coins: 5, MetaTags: { score: most } });
				run(() => profile.release());
				load();
				world.advance(5);
				const reports = events.mapFiltered((event) =>
					event.kind === "repaired" ? [...event.paths].sort() : undefined,
				);
				assertSame(reports, [["MetaTags.score", "bestTime", "debt.low", "ratio", "slots[2]"]]);
				assertMentions(server.warnings[0], "Players/1", "bestTime");
				expect(events.some(({ kind }) => kind === "diverged")).to.equal(false);
			});
		}

		const cases: [name: string, library: ImportOptions["library"], value: object, coins: number][] = [
			["a profile with no LastUpdate", "ProfileService", profileStore({}), 5],
			["only mail", "ProfileService", { GlobalUpdates: [2, [[2, 1, true, 7]]] }, 7],
			[
				"an empty Data",
				"ProfileStore",
				{ Data: [], MetaData: [], GlobalUpdates: [0, []], WasOverwritten: true },
				0,
			],
			["a message that holds NaN", "ProfileStore", { ...profileStore({}), GlobalUpdates: [1, [[1, 0 / 0]]] }, 5],
			["a document from before 0.2.8", "Lapis", { ...lapis({}), compressionScheme: "None" }, 5],
			["a document with no data", "Lapis", { migrationVersion: 0 }, 0],
			[
				"a compatible newer document",
				"Lapis",
				{ ...lapis({}), migrationVersion: 2, lastCompatibleVersion: 0 },
				5,
			],
		];
		for (const [name, library, value, coins] of cases) {
			it(`loads, twice: ${name}`, () => {
				const world = createWorld();
				world.backend.plant(OLD, value);
				const { load, run } = importing(world, library);
				for (const _ of $range(1, 2)) {
					const profile = load();
					expect(profile.get().coins).to.equal(coins);
					valueOf(run(() => profile.release()));
				}
			});
		}
	});

	describe("DataStore2", () => {
		if (!CAN_LOAD_ON_SERVERS) SKIP();

		for (const method of ["OrderedBackups", "Standard"] as const) {
			it(`is imported from its newest save, and erased with every backup: ${method}`, () => {
				const world = createWorld();
				const old = world.addServer({ players: 10 });
				const saver = old.run(() => loadDataStore2(old, method, "Old", 1), 5);
				for (const coins of $range(1, 12)) old.run(() => saver.Set({ coins }).await(), 60);
				old.crash();
				world.advance(60);
				const { load, run, profiles } = importing(world, "DataStore2");
				expect(valueOf(run(() => profiles.view(1)))?.coins).to.equal(12);
				expect(load().get().coins).to.equal(12);
				valueOf(run(() => profiles.erase(1)));
				const kept = world.backend.commits.filter(
					(commit) => commit.store.sub(1, 3) === "Old" && world.backend.read(commit)?.value !== undefined,
				);
				assertSame(kept, []);
			});
		}

		it("never starts from the template when its index cannot be listed", () => {
			const { server, profiles, run } = importing(createWorld(), "DataStore2");
			server.failNext({ method: "GetSortedAsync", times: 1000 });
			errorOf(
				run(() => profiles.load(1)),
				"timeout",
			);
		});
	});

	it("views a player who is not imported yet as a load would give them, and writes nothing", () => {
		const world = createWorld();
		world.backend.plant(OLD, { ...lapis({ best: math.huge }), lockId: "held" });
		const migrations = [({ coins }: { coins: number }) => ({ coins: coins + 1 })];
		const { profiles, run } = addGame(world, { migrations, importFrom: { library: "Lapis", store: "Old" } });
		assertSame([valueOf(run(() => profiles.view(1))), valueOf(run(() => profiles.view(2)))], [{ coins: 6 }]);
		expect(world.backend.commits.size()).to.equal(0);
	});

	describe("erase", () => {
		it("erases the old key too, and does not import what a late save puts there", () => {
			const world = createWorld();
			world.backend.plant(OLD, { coins: 5 });
			const { profiles, run, load } = importing(world, "plain");
			valueOf(run(() => profiles.erase(1)));
			expect(world.backend.read(OLD)?.value).to.equal(undefined);
			world.backend.plant(OLD, { coins: 5 });
			expect(load().get().coins).to.equal(0);
		});

		it("says so when the old key could not be erased", () => {
			const world = createWorld();
			world.backend.plant(OLD, lapis({}));
			const { server, profiles, run, load } = importing(world, "Lapis");
			server.failNext({ method: "RemoveAsync", message: "509: blocked" });
			const erased = run(() => profiles.erase(1));
			assertMentions(erased.ok ? "" : erased.error.message, "Erase it again", "Old/1");
			expect(load().get().coins).to.equal(0);
		});
	});

	describe("an old key that is not kept in step", () => {
		const changes: [name: string, value: object][] = [
			["data", profileStore({ coins: 9 })],
			["mail", { ...profileStore({}), GlobalUpdates: [1, [[1, 7]]] }],
		];
		for (const [name, value] of changes) {
			it(`is left alone, and reported once its ${name} has changed`, () => {
				const world = createWorld();
				world.backend.plant(OLD, profileStore({}));
				const { load, run, events } = importing(world, "ProfileStore", { writeBack: false });
				const visit = () => {
					const profile = load();
					earn(profile, 1);
					run(() => profile.release());
					world.advance(10);
					return [profile.get().coins, events.filter(({ kind }) => kind === "diverged").size()];
				};
				assertSame(
					[visit(), visit()],
					[
						[6, 0],
						[7, 0],
					],
				);
				world.backend.plant(OLD, value);
				assertSame([visit(), commitsTo(world, "Old")], [[8, 1], []]);
			});
		}

		it("is what a conversion with no way back gets, with a warning that says so", () => {
			const world = createWorld();
			world.backend.plant(OLD, profileStore({}));
			const migrations = [({ coins }: { coins: number }) => ({ coins: coins * 2 })];
			const { load, server } = addGame(world, {
				migrations,
				importFrom: { library: "ProfileStore", store: "Old" },
			});
			assertSame([load().get(), commitsTo(world, "Old")], [{ coins: 10 }, []]);
			assertMentions(server.warnings[0], "writeBack", "a migration");
		});
	});

	it("refuses options that cannot work, and names the cause", () => {
		const world = createWorld();
		assertThrows(() => importing(world, "Lapis", { store: "Players" }), "new store name");
		assertThrows(() => importing(world, "DataStore2", { writeBack: () => 1 }), "not possible for DataStore2");
		assertThrows(() => importing(world, "Lapis", { writeBack: true, convert: () => ({}) }), "must be a function");
		assertThrows(() => importing(world, "Lapis", { writeBack: () => 1, dataVersion: 0 }), "oldMigrations");
		assertThrows(() => importing(world, "Lapis", { purchaseIds: [] }), "importFrom.purchaseIds");
		const { profiles, run } = importing(world, "Lapis", { store: "Players", key: (key) => key });
		const loaded = run(() => profiles.load(1));
		assertMentions(errorOf(loaded, "migrationFailed").message, "new store name");
	});
};
