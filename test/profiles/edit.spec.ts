import { t } from "@rbxts/t";
import type { ProfilesOptions } from "../../src";
import { assertMentions, assertSame, assertThrows, errorOf, setUp, valueOf } from "../support/harness";

interface Pets {
	coins: number;
	gems?: number;
	muted: boolean;
	settings: { music: number; voice?: number };
	pets: Record<string, { xp: number } | undefined>;
	log: { text: string }[];
}

const TEMPLATE: Pets = {
	coins: 0,
	gems: 3,
	muted: true,
	settings: { music: 1, voice: 1 },
	pets: { cat: { xp: 0 }, dog: { xp: 0 } },
	log: [{ text: "first" }, { text: "second" }],
};

function setUpPets(options: Partial<ProfilesOptions<Pets>> = {}) {
	const place = setUp();
	const profiles = place.library.getProfiles<Pets>("Players", { template: TEMPLATE, ...options });
	const load = (key: number) => valueOf(place.run(() => profiles.load(key)));
	return { ...place, profiles, load, profile: load(1) };
}

export = () => {
	describe("edit", () => {
		it("changes ordinary tables, ignores what it returns, and keeps the identity of all that is untouched", () => {
			const { profile } = setUpPets();
			const before = profile.get();
			valueOf(profile.edit((data) => (data.muted = false)));
			valueOf(profile.edit((data) => data.log.unshift({ text: "new" })));
			valueOf(profile.edit(["pets", "cat"], (pet) => (pet.xp += 1)));
			valueOf(profile.edit(["log", 1], (line) => (line.text = "newest")));
			const after = profile.get();
			assertSame(
				[after.muted, after.pets.cat, after.log[0], before],
				[false, { xp: 1 }, { text: "newest" }, TEMPLATE],
			);
			for (const [a, b] of [
				[after.settings, before.settings],
				[after.pets.dog!, before.pets.dog!],
				[after.log[2], before.log[1]],
			]) {
				expect(a).to.equal(b);
			}
			expect(valueOf(profile.edit(() => {}))).to.equal(after);
		});

		it("cannot be reached later through a table that the callback kept", () => {
			const { profile } = setUpPets();
			const fox = { xp: 1 };
			let kept: Pets["pets"] | undefined;
			valueOf(profile.edit(["pets"], (pets) => ((kept = pets).fox = fox)));
			fox.xp = 99;
			kept!.cat!.xp = 99;
			assertSame(profile.get().pets, { ...TEMPLATE.pets, fox: { xp: 1 } });
			expect(table.isfrozen(profile.get().pets.fox!)).to.equal(true);
		});

		it("changes nothing on a throw, a yield, a bad value or a wrong path, and says which", () => {
			const { profile, server } = setUpPets();
			const before = profile.get();
			errorOf(
				profile.edit((data) => [(data.coins = 1), error("oops")]),
				"transformFailed",
			);
			errorOf(
				profile.edit((data) => [(data.coins = 1), server.task.wait()]),
				"transformFailed",
			);
			expect(
				errorOf(
					profile.edit(["pets", "cat"], (pet) => (pet.xp = math.huge)),
					"invalidValue",
				).path,
			).to.equal("pets.cat.xp");
			assertMentions(
				errorOf(
					profile.edit(["pets", "fox"], () => {}),
					"invalidArgument",
				).message,
				"pets.fox does not exist",
			);
			assertMentions(
				errorOf(
					profile.edit(["log", 0], () => {}),
					"invalidArgument",
				).message,
				"count from 1",
			);
			assertMentions(
				errorOf(
					profile.edit(["coins"] as never, () => {}),
					"invalidArgument",
				).message,
				"coins is a number",
			);
			assertMentions(
				errorOf(
					profile.edit("pets" as never, () => {}),
					"invalidArgument",
				).message,
				"the path",
			);
			assertMentions(errorOf(profile.edit(["pets"] as never), "invalidArgument").message, "a function");
			expect(profile.get()).to.equal(before);
		});
	});

	it("refuses a change that leaves out a field of the template, at any depth, unless it is an edit", () => {
		const { profile, run, library } = setUpPets();
		const drops = {
			gems: { ...TEMPLATE, gems: undefined },
			"settings.voice": { ...TEMPLATE, settings: { music: 0 } },
		};
		for (const [path, data] of pairs(drops)) {
			expect(
				errorOf(
					profile.update(() => data),
					"invalidValue",
				).path,
			).to.equal(path);
			errorOf(
				run(() => profile.grant("paid", () => data)),
				"invalidValue",
			);
		}
		valueOf(profile.edit((data) => delete data.gems));
		valueOf(
			run(() => profile.grant("paid", (data) => library.edited(data, (draft) => delete draft.settings.voice))),
		);
		valueOf(profile.update((data) => ({ ...data, coins: 1 })));
		assertSame(profile.get(), { ...TEMPLATE, coins: 1, gems: undefined, settings: { music: 1 } });
	});

	it("runs only the checks of the fields that changed, and names the one that fails", () => {
		const ran: string[] = [];
		const check = (name: string, test: (value: unknown) => boolean) => (value: unknown) =>
			ran.push(name) > 0 && test(value);
		const { profile } = setUpPets({
			schema: { coins: check("coins", t.integer), gems: check("gems", t.number), pets: check("pets", t.table) },
		});
		ran.clear();
		valueOf(profile.edit((data) => (data.coins += 1)));
		valueOf(profile.edit(["settings"], (settings) => (settings.music = 0)));
		assertSame(ran, ["coins"]);
		expect(
			errorOf(
				profile.edit((data) => (data.coins = 0.5)),
				"invalidValue",
			).path,
		).to.equal("coins");
		expect(
			errorOf(
				profile.edit((data) => delete data.gems),
				"invalidValue",
			).path,
		).to.equal("gems");
		assertThrows(() => setUpPets({ schema: { coins: t.string as never } }), "in the template");
	});

	describe("listeners", () => {
		it("see every change once and in order, whatever made it", () => {
			const { world, run, library, profile, profiles, load } = setUpPets({
				onMessage: (data) => ({ ...data, coins: data.coins + 1 }),
			});
			const [changes, coins, xp]: [number[][], number[], number[]] = [[], [], []];
			profile.onChanged((data, previous) => changes.push([previous.coins, data.coins]));
			profile.observe(["coins"], (value) => coins.push(value));
			profile.observe(["pets", "cat", "xp"], (value) => xp.push(value ?? -1));
			assertSame([coins, xp], [[0], [0]]);
			profile.update((data) => ({ ...data, coins: 1 }));
			profile.edit((data) => (data.coins = 2));
			profile.edit(["pets", "cat"], (pet) => (pet.xp = 7));
			run(() => profile.grant("paid", (data) => ({ ...data, coins: 3 })));
			run(() => profiles.send(1, true));
			world.advance(1);
			const other = load(2);
			valueOf(run(() => library.trade([profile, other], (a) => [(a.coins = 5), delete a.pets.cat])));
			assertSame(changes, [
				[0, 1],
				[1, 2],
				[2, 2],
				[2, 3],
				[3, 4],
				[4, 5],
			]);
			assertSame(
				[coins, xp],
				[
					[0, 1, 2, 3, 4, 5],
					[0, 7, -1],
				],
			);
		});

		it("follow an array position as items move, and pass over a change that leaves it equal", () => {
			const { world, profile } = setUpPets();
			const seen: string[] = [];
			profile.observe(["log", 2, "text"], (text) => seen.push(text ?? "none"));
			profile.edit(["log"], (log) => log.push({ text: "third" }));
			profile.edit(["log"], (log) => log.shift());
			profile.edit(["log"], (log) => log.clear());
			world.advance(0);
			assertSame(seen, ["second", "third", "none"]);
		});

		it("harm nothing by throwing, yielding or editing without end", () => {
			const { world, server, profile } = setUpPets();
			const seen: number[] = [];
			profile.onChanged(() => error("oops"));
			profile.onChanged(() => coroutine.yield());
			const stop = profile.onChanged(() => valueOf(profile.edit((data) => (data.coins += 1))));
			profile.onChanged(({ coins }) => seen.push(coins));
			profile.edit((data) => (data.coins = 1));
			world.advance(3);
			stop();
			world.advance(1);
			expect(
				seen.size() > 100 &&
					seen.size() === profile.get().coins &&
					seen.every((coins, index) => coins === index + 1),
			).to.equal(true);
			expect(server.warnings.size()).to.equal(1);
		});

		it("get the last changes, and are not kept after the release", () => {
			const { world, run, profile } = setUpPets();
			const seen: number[] = [];
			const kept = setmetatable(new Set<object>(), { __mode: "k" });
			const listen = () => {
				const own = [0];
				kept.add(own);
				profile.onChanged(({ coins }) => seen.push(coins + own[0]));
				profile.observe(["muted"], () => own);
				profile.onReleased(() => own);
			};
			coroutine.wrap(listen)();
			run(() => [profile.edit((data) => (data.coins = 5)), profile.release()]);
			world.runUntilIdle();
			for (let tries = 0; !kept.isEmpty() && tries < 200_000; tries++) buffer.create(4096);
			assertSame([seen, kept.isEmpty(), profile.get().coins], [[5], true, 5]);
		});
	});
};
