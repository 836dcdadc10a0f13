import { t } from "@rbxts/t";
import type { Migration, ProfilesOptions } from "../../src";
import { createWorld, World } from "../../src/testing";
import { addServer, assertMentions, assertSame, assertThrows, errorOf, setUp, valueOf } from "../support/harness";
import { ADDRESS, setUpGames } from "./support";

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

		it("brings back a field that a migration dropped, in any later release", () => {
			const world = createWorld();
			const migrations = [() => ({ coins: 1 })];
			visit(world, { template: { coins: 0, candy: 0, bag: { hat: 1 } } });
			visit(world, { template: { coins: 0 }, migrations });
			const template = { coins: 0, candy: 3, bag: { hat: 2 } };
			assertSame(valueOf(visit(world, { template, migrations })), { ...template, coins: 1 });
		});

		it("keeps a sold starter item sold, wherever a migration moves or copies its table", () => {
			type Old = { bag: object };
			const ways: Migration[] = [
				({ bag }: Old) => ({ inventory: { tools: bag } }),
				({ bag }: Old) => ({ inventory: { tools: { ...bag } } }),
			];
			for (const migration of ways) {
				const world = createWorld();
				visit(world, { template: { bag: { sword: 1, map: 1 } } }, { bag: { map: 1 } });
				const template = { inventory: { tools: { sword: 1, map: 1, rope: 1 } } };
				for (const _ of $range(1, 2)) {
					assertSame(valueOf(visit(world, { template, migrations: [migration] })), {
						inventory: { tools: { map: 1, rope: 1 } },
					});
				}
			}
		});

		it("fills in a lost field that the schema needs, and no other, rather than lock the player out", () => {
			const world = createWorld();
			const template = { gems: 5, bag: { sword: 1 } };
			world.backend.plant(ADDRESS, {
				safeProfile: 1,
				data: { bag: {} },
				defaults: { gems: {}, bag: { sword: {} } },
			});
			assertSame(valueOf(visit(world, { template, schema: t.interface({ gems: t.number }) })), {
				gems: 5,
				bag: {},
			});
		});

		it("gives each player buffers of their own, from the template or from another player", () => {
			const { library, run } = setUp();
			const profiles = library.getProfiles("Players", { template: { map: { seen: buffer.create(1) } } });
			const load = (key: number) => valueOf(run(() => profiles.load(key)));
			const first = load(1);
			buffer.writeu8(first.get().map.seen, 0, 7);
			const second = load(2);
			expect(buffer.readu8(second.get().map.seen, 0)).to.equal(0);
			valueOf(second.update((data) => ({ ...data, borrowed: first.get().map })));
			buffer.writeu8(first.get().map.seen, 0, 8);
			const { borrowed } = second.get() as unknown as { borrowed: { seen: buffer } };
			expect(buffer.readu8(borrowed.seen, 0)).to.equal(7);
		});

		it("can be a function of the key, called once and only for a new player", () => {
			const world = createWorld();
			const keys: string[] = [];
			const template = (key: string) => ({ pets: { [`starter${keys.push(key)}`]: true } });
			const { library, server, run } = addServer(world);
			server.failNext({ method: "UpdateAsync", times: 2 });
			const profiles = library.getProfiles("Players", { template });
			const loading = server.holdNext({ method: "UpdateAsync" });
			server.task.delay(0.5, () => {
				world.backend.plant(ADDRESS, { safeProfile: 2 });
				loading.release();
			});
			valueOf(run(() => valueOf(profiles.load(1)).release()));
			assertSame([valueOf(visit(world, { template })), keys], [{ pets: { starter1: true } }, ["1"]]);
		});

		it("fails the load, and stores nothing, when it is a function that goes wrong", () => {
			const world = createWorld();
			assertMentions(errorOf(visit(world, { template: () => error("oops") }), "transformFailed").cause, "oops");
			expect(errorOf(visit(world, { template: () => ({ at: print }) }), "invalidValue").path).to.equal("at");
			errorOf(visit(world, { template: () => ({ coins: "" }), schema: { coins: t.number } }), "invalidValue");
			expect(world.backend.commits.size()).to.equal(0);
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

		it("that are backwards compatible let a reverted release load, and do not run again when it returns", () => {
			const world = createWorld();
			const addGems = { migrate: (data: { coins: number }) => ({ ...data, gems: 7 }), backwardsCompatible: true };
			const older = { template: { coins: 5 }, migrations: [double] };
			const newer = { template, migrations: [double, addGems] };
			visit(world, older);
			visit(world, newer, { gems: 9 });
			assertSame(valueOf(visit(world, older, { coins: 6 })), { coins: 5, gems: 9 });
			assertSame(valueOf(visit(world, newer)), { coins: 6, gems: 9 });
			errorOf(visit(world, { template }), "newerData");
			visit(world, { template, migrations: [double, addGems, { migrate: double }] });
			errorOf(visit(world, newer), "newerData");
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
};
