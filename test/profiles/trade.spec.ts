import { t } from "@rbxts/t";
import type { Profile } from "../../src";
import { createWorld, WorldSettings } from "../../src/testing";
import { JOURNAL_STORE } from "../../src/shared/journalFormat";
import { assertMentions, assertSame, errorOf, times, valueOf } from "../support/harness";
import { addGame, commitsTo, Data, earn, setUpGames } from "./support";

type Game = ReturnType<typeof addGame>;

const JOURNAL = { store: JOURNAL_STORE, method: "UpdateAsync" } as const;

function hold({ run, profiles }: Game, key: number): Profile<Data> {
	return valueOf(run(() => profiles.load(key)));
}

function movePet(from: Data, to: Data): void {
	to.pet = from.pet;
	from.pet = undefined;
}

/** Alice has the pet, and Bob has not. Server A holds both. */
function setUpTraders(settings: Partial<WorldSettings> = {}) {
	const games = setUpGames(settings, { schema: { coins: t.integer } });
	const { world, a } = games;
	const [alice, bob] = [hold(a, 1), hold(a, 2)];
	alice.edit((data) => (data.pet = "cat"));
	valueOf(a.run(() => alice.save()));
	world.advance(5);
	const owners = () => {
		const host = addGame(world);
		return [1, 2].filter((key) => hold(host, key).get().pet !== undefined);
	};
	return { ...games, alice, bob, owners, swap: () => a.library.trade([alice, bob], movePet) };
}

export = () => {
	it("stores ten sides, of two sets, in one write, while play goes on", () => {
		const { world, a } = setUpGames();
		const guild = valueOf(a.run(() => a.library.getProfiles("Guilds", { template: { coins: 0 } }).load(1)));
		const sides = [guild as Profile<Data>, ...times(9, (key) => hold(a, key))];
		const [before, startedAt] = [world.backend.commits.size(), world.now()];
		const traded = a.launch(() =>
			a.library.trade(sides, (...all) => all.forEach((data, index) => (data.coins += index === 0 ? 9 : -1))),
		);
		earn(guild, 1);
		expect(guild.get().coins).to.equal(10);
		world.advance(1);
		valueOf(traded.result);
		assertSame([world.backend.commits.size() - before, traded.at! - startedAt < 0.5], [1, true]);
	});

	it("refuses, and changes nothing, when a side or a result is wrong", () => {
		const { world, a, b, alice, bob } = setUpTraders();
		const [gone, stranger] = [hold(a, 3), hold(b, 4)];
		a.run(() => gone.release());
		const attempt = (sides: unknown, exchange: unknown = movePet) =>
			a.run(() => a.library.trade(sides as never, exchange as never));
		const before = [alice.get(), bob.get(), world.backend.commits.size()];
		assertMentions(errorOf(attempt([alice, gone]), "released").message, "Players/3");
		assertMentions(errorOf(attempt([alice, bob, alice]), "invalidArgument").message, "twice");
		for (const sides of [[alice], [alice, {}], [alice, stranger], alice, undefined])
			errorOf(attempt(sides), "invalidArgument");
		errorOf(attempt([alice, bob], 5), "invalidArgument");
		const spoil = (change: (bob: Data) => unknown) =>
			attempt([alice, bob], (one: Data, two: Data) => [movePet(one, two), change(two)]);
		assertMentions(
			errorOf(
				spoil((data) => (data.coins = 0.5)),
				"invalidValue",
			).message,
			"Players/2",
			"schema",
		);
		errorOf(
			spoil((data) => (data.pet = string.char(255))),
			"invalidValue",
		);
		expect(
			errorOf(
				spoil((data) => (data.pet = "x".rep(300_000))),
				"invalidValue",
			).code,
		).to.equal(105);
		errorOf(
			spoil(() => error("oops")),
			"transformFailed",
		);
		errorOf(
			spoil(() => alice.save()),
			"transformFailed",
		);
		errorOf(
			spoil(() => valueOf(bob.edit((data) => (data.coins = 9)))),
			"transformFailed",
		);
		world.advance(5);
		assertSame([alice.get(), bob.get(), world.backend.commits.size()], before);
	});

	for (const fault of ["none", "failBefore", "lostReply", "lateCommit", "hang"] as const) {
		it(`leaves one owner after a crash at any moment, whatever the sides do next (${fault})`, () => {
			for (const seconds of [0, 0.1, 0.2, 0.26, 0.35, 0.5, 0.7, 1.5, 5]) {
				for (const after of ["nothing", "save", "release"] as const) {
					const { world, a, alice, bob, swap, owners } = setUpTraders();
					if (fault !== "none") a.server.failNext({ ...JOURNAL, fault });
					const traded = a.launch(swap);
					if (after !== "nothing") a.launch(() => (seconds < 0.3 ? alice : bob)[after]());
					world.advance(seconds);
					a.server.crash();
					const found = owners();
					expect(found.size()).to.equal(1);
					if (traded.result?.ok) assertSame(found, [2]);
				}
			}
		});
	}

	it("is on no side when the server was taken for dead first, and the other players play on", () => {
		const { world, a, b, alice, bob, swap, owners } = setUpTraders();
		const carol = hold(a, 3);
		a.server.startOutage("all", 20);
		earn(bob, 5);
		const traded = a.launch(swap);
		earn(carol, 7);
		const taken = hold(b, 1);
		world.advance(30);
		errorOf(traded.result, "released");
		assertSame(
			[taken.get().pet, alice.isActive(), bob.isActive(), bob.get(), carol.isActive()],
			["cat", false, false, { coins: 5 }, true],
		);

		const dave = hold(a, 4);
		valueOf(a.run(() => a.library.trade([carol, dave], (from, to) => [(from.coins -= 1), (to.coins += 1)])));
		a.server.crash();
		assertSame([owners(), [2, 3, 4].map((key) => hold(b, key).get().coins)], [[1], [5, 6, 1]]);
	});

	it("answers ok when its write landed unseen just before the seal", () => {
		const { world, a, b, swap, owners } = setUpTraders();
		a.server.failNext({ ...JOURNAL, fault: "lostReply" });
		const traded = a.launch(swap);
		world.advance(0.29);
		a.server.startOutage("all", 20);
		hold(b, 1);
		world.advance(30);
		valueOf(traded.result);
		assertSame(owners(), [2]);
	});

	it("waits until the locks of a sealed journal's survivors name the new one", () => {
		const { world, a, b, alice, bob, swap } = setUpTraders();
		hold(a, 3);
		a.server.startOutage("all", 10);
		hold(b, 3);
		world.advance(10);
		a.server.failNext({ store: "Players", method: "UpdateAsync", fault: "hang", times: 2 });
		for (const profile of [alice, bob]) earn(profile, 1);
		world.advance(2);
		expect(errorOf(a.run(swap), "unavailable").retryable).to.equal(true);
		world.advance(15);
		valueOf(a.run(swap));
	});

	it("says unknown at its deadline, and goes on", () => {
		const { world, a, alice, bob, owners } = setUpTraders();
		world.startOutage("all", 70);
		errorOf(
			a.run(() => a.library.trade([alice, bob], movePet)),
			"timeout",
			"unknown",
		);
		world.advance(15);
		a.server.crash();
		assertSame(owners(), [2]);
	});

	it("commits between two large changes that fit in no journal", () => {
		const { world, a, alice, swap, owners } = setUpTraders();
		valueOf(alice.edit((data) => (data.items = ["x".rep(900_000)])));
		const traded = a.launch(swap);
		valueOf(alice.edit((data) => (data.items = ["y".rep(900_000)])));
		world.advance(3);
		valueOf(traded.result);
		expect(commitsTo(world, JOURNAL_STORE).every(({ json }) => json!.size() < 1000)).to.equal(true);
		a.server.crash();
		assertSame(owners(), [2]);
	});

	it("keeps a guild's bank whole with ten servers paying into it and crashing", () => {
		for (const seed of $range(1, 4)) {
			const world = createWorld({ seed });
			const guildsOf = ({ library }: Game) => library.getProfiles("Guilds", { template: { coins: 0 } });
			let paid = 0;
			times(10, (key) => {
				const host = addGame(world);
				const guilds = guildsOf(host);
				if (key <= 5) world.task.delay(world.random() * 30, () => host.server.crash());
				return host.launch(() => {
					const player = valueOf(host.profiles.load(key));
					for (const _ of $range(1, 3)) {
						const guild = valueOf(guilds.load("bank", { timeout: 200 }));
						if (host.library.trade([player, guild], (from, to) => [(from.coins -= 1), (to.coins += 1)]).ok)
							paid += 1;
						guild.release();
					}
				});
			});
			world.advance(300);
			const judge = addGame(world);
			const bank = valueOf(judge.run(() => guildsOf(judge).load("bank"))).get().coins;
			const spent = times(10, (key) => -hold(judge, key).get().coins).reduce((sum, coins) => sum + coins, 0);
			assertSame([bank, bank >= paid, paid >= 15], [spent, true, true]);
		}
	});
};
