import type { Profile, ProfilesOptions } from "../../src";
import { JOURNAL_STORE } from "../../src/shared/journalFormat";
import { createWorld, World } from "../../src/testing";
import { assertSame, requestCount, times, valueOf } from "../support/harness";
import { addGame, commitsTo, Data, earn, journals, setUpGames } from "./support";

/** A server whose players `first` onwards are tracked. */
function addCrowd(world: World, first: number, count: number, options: Partial<ProfilesOptions<Data>> = {}) {
	const host = addGame(world, options, {});
	const held = new Map<number, Profile<Data>>();
	host.profiles.trackPlayers({ onLoaded: ({ UserId }, profile) => held.set(UserId, profile), onLost: () => {} });
	for (const userId of $range(first, first + count - 1)) host.server.join(userId);
	/** Each active player for whom `isBusy` holds earns a coin every second. */
	const play = (isBusy = (_userId: number) => true) =>
		host.launch(() => {
			do for (const [userId, profile] of held) if (profile.isActive() && isBusy(userId)) earn(profile, 1);
			while (host.server.task.wait(1) > 0);
		});
	return { ...host, held, play };
}

type Crowd = ReturnType<typeof addCrowd>;

/** The coins that each player of `from` lacks on the server of `to` where they are now. */
function losses(from: readonly Crowd[], to: readonly Crowd[]): number[] {
	const lost: number[] = [];
	for (const { held } of from) {
		for (const [userId, old] of held) {
			const profile = to.mapFiltered((crowd) => crowd.held.get(userId))[0];
			assert(profile, `player ${userId} did not get in`);
			lost.push(old.get().coins - profile.get().coins);
		}
	}
	return lost;
}

function worst(amounts: readonly number[]): number {
	return amounts.reduce((most, amount) => math.max(most, math.abs(amount)), 0);
}

function large(bytes: number): Partial<ProfilesOptions<Data>> {
	return { template: { coins: 0, pet: "x".rep(bytes) } };
}

export = () => {
	describe("a crash", () => {
		for (const awaySeconds of [0, 60 * 24 * 3600]) {
			it(`costs 20 busy players 2 s, and all are in 10 servers within 6 s, ${awaySeconds} s later`, () => {
				const world = createWorld();
				const old = addCrowd(world, 1, 20);
				old.play();
				world.advance(400.9);
				old.server.crash();
				world.advance(awaySeconds);
				const fresh = times(10, (index) => addCrowd(world, 2 * index - 1, 2));
				world.advance(6);
				expect(worst(losses([old], fresh)) <= 2).to.equal(true);

				world.advance(60);
				const [sealed] = journals(world);
				assertSame([sealed.find('"sealed":true')[0] !== undefined, sealed.find("differences")[0]], [true]);
			});
		}

		it("lets a player in within 20 s when autosaveSeconds is 300", () => {
			const { world, a, b } = setUpGames({}, { autosaveSeconds: 300 });
			const profile = a.load();
			earn(profile, 5);
			world.advance(1);
			a.server.crash();
			assertSame([b.load().get().coins, world.now() < 21.4], [5, true]);
		});

		it("lets a lone player who returns later in within 6 s, whatever the clocks say", () => {
			const { world, a, b } = setUpGames({ clockSkew: 3600 }, {}, { players: 1 });
			earn(a.load(), 5);
			world.advance(1);
			a.server.crash();
			world.advance(30);
			const askedAt = world.now();
			assertSame([b.load().get().coins, world.now() - askedAt < 6], [5, true]);
		});

		for (const ending of ["crash", "shutdown"] as const) {
			it(`costs a 2.1 MB profile what it costs a small one, soon after a save (${ending})`, () => {
				const world = createWorld();
				const old = addCrowd(world, 1, 1, large(2_100_000));
				world.advance(70);
				valueOf(old.run(() => old.held.get(1)!.save()));
				old.play();
				world.advance(15.9);
				old.server[ending]();
				const fresh = addCrowd(world, 1, 1, large(2_100_000));
				world.advance(90);
				assertSame([losses([old], [fresh]), old.library.getStats().unsaved], [[0], []]);
				expect(commitsTo(world, JOURNAL_STORE).every(({ json }) => json!.size() < 400)).to.equal(true);
			});
		}
	});

	it("hands over from a holder that sits on its changes, with messaging down", () => {
		for (const waitSeconds of [1, 7, 100]) {
			const { world, a, b } = setUpGames({}, { autosaveSeconds: 300 });
			world.startOutage("messaging");
			const profile = a.load();
			for (const _ of $range(1, 2)) {
				earn(profile, 5);
				world.advance(waitSeconds);
			}
			const askedAt = world.now();
			assertSame([b.load().get().coins, world.now() - askedAt < 20], [10, true]);
		}
	});

	for (const [changed, allowed] of [
		[900, 3],
		[225, 0],
	]) {
		it(`loses at most ${allowed} s when an update closes 30 servers of 30, ${changed} of them changed`, () => {
			for (const playersLeave of ["beforeClose", "afterClose"] as const) {
				const world = createWorld({ playersLeave, logCommits: false });
				const old = times(30, (index) => addCrowd(world, 30 * index - 29, 30));
				world.advance(5);
				for (const crowd of old) crowd.play((userId) => userId % (900 / changed) === 0);
				world.advance(21.5);
				for (const { server } of old) server.beginShutdown();
				world.advance(40);
				const fresh = times(30, (index) => addCrowd(world, 30 * index - 29, 30));
				world.advance(60);
				expect(worst(losses(old, fresh)) <= allowed).to.equal(true);
			}
		});
	}

	it("rolls back and kicks nobody when a lobby of 500 sends all but one to 25 servers", () => {
		const world = createWorld({ logCommits: false });
		const lobby = addCrowd(world, 1, 500);
		world.advance(20);
		lobby.play();
		world.advance(10.5);
		lobby.held.delete(500);
		const matches = times(25, (index) => addCrowd(world, 20 * index - 19, index === 25 ? 19 : 20));
		for (const userId of $range(1, 499)) lobby.server.leave(userId);
		world.advance(6);
		assertSame([worst(losses([lobby], matches)), matches.every(({ server }) => server.kicks.isEmpty())], [0, true]);
		world.advance(300);
		lobby.server.shutdown();
		assertSame([lobby.server.warnings], [[]]);
	});

	it("rolls back none of 100 who leave in an outage, though messaging returns 2 minutes after the data stores", () => {
		const world = createWorld({ logCommits: false });
		const old = addCrowd(world, 1, 100);
		world.advance(5);
		old.play();
		world.advance(10);
		world.startOutage("dataStores", 45);
		world.startOutage("messaging", 165);
		const fresh = times(5, () => addCrowd(world, 1, 0));
		for (const userId of $range(1, 100)) {
			world.advance(0.4);
			old.server.leave(userId);
			fresh[userId % 5].server.join(userId);
		}
		world.advance(60);
		expect(worst(losses([old], fresh))).to.equal(0);
	});

	for (const bytes of [1_400_000, 3_500_000]) {
		it(`moves a ${bytes}-byte profile under the default deadline`, () => {
			for (const playSeconds of [5, 70]) {
				const world = createWorld({ logCommits: false });
				const old = addCrowd(world, 1, 1, large(bytes));
				old.play();
				world.advance(playSeconds);
				old.server.leave(1);
				const fresh = addCrowd(world, 1, 1, large(bytes));
				world.advance(190);
				assertSame([fresh.server.kicks, losses([old], [fresh])], [[], [0]]);
			}
		});
	}

	describe("the journal", () => {
		it("is not written by idle profiles, is hidden from listStores, and is gone after a clean shutdown", () => {
			const world = createWorld();
			const crowd = addCrowd(world, 1, 20);
			world.advance(600);
			assertSame([requestCount(crowd.server), journals(world)], [20, []]);
			crowd.play();
			world.advance(10);
			expect(journals(world).size()).to.equal(1);
			assertSame(
				valueOf(crowd.run(() => crowd.library.listStores().collect())).map(({ name }) => name),
				["Players"],
			);
			crowd.server.shutdown();
			const locks = commitsTo(world, "Players").filter(({ json }) => json!.find("lock")[0] === undefined);
			assertSame([journals(world), locks.size()], [[], 20]);
		});

		it("stays within its key's throughput when every change is new", () => {
			const world = createWorld();
			const crowd = addCrowd(world, 1, 50);
			for (const second of $range(1, 200)) {
				for (const [, profile] of crowd.held)
					profile.edit((data) => (data.items ??= []).push(`${second}`.rep(60)));
				world.advance(1);
			}
			crowd.server.crash();
			const fresh = addCrowd(world, 1, 50);
			world.advance(10);
			expect(crowd.server.counters.throttled.key).to.equal(0);
			for (const [userId, profile] of crowd.held) {
				expect(profile.get().items!.size() - fresh.held.get(userId)!.get().items!.size() <= 3).to.equal(true);
			}
		});

		it("is right on top of a save in doubt, where a value changed and then changed back", () => {
			for (const fault of ["hang", "hangAfterCommit"] as const) {
				const { world, a, b } = setUpGames();
				const profile = a.load();
				a.server.failNext({ store: "Players", method: "UpdateAsync", fault });
				earn(profile, 5);
				a.launch(() => profile.save());
				world.advance(0.5);
				earn(profile, -5);
				world.advance(4);
				a.server.crash();
				expect(b.load().get().coins).to.equal(0);
			}
		});

		it("gives way to the profiles' own keys when Roblox refuses it for good", () => {
			const { world, a, storedCoins } = setUpGames();
			a.server.failNext({ store: JOURNAL_STORE, message: "DatastoreDeleted: gone", times: math.huge });
			earn(a.load(), 5);
			world.advance(10);
			expect(storedCoins()).to.equal(5);
		});
	});
};
