import type { ReleaseReason } from "../../src";
import { assertSame, errorOf, times, valueOf } from "../support/harness";
import { ADDRESS, addGame, commitsTo, earn, setUpGames } from "./support";

const UPDATE = { method: "UpdateAsync" } as const;

export = () => {
	describe("taking the lock", () => {
		for (const fault of ["lostReply", "lateCommit", "hangAfterCommit"] as const) {
			it(`succeeds, and knows its own lock, after ${fault}`, () => {
				const { world, a, record, storedCoins } = setUpGames();
				a.server.failNext({ ...UPDATE, fault });
				const profile = a.load();
				earn(profile, 5);
				valueOf(a.run(() => profile.release()));
				world.advance(30);
				assertSame([storedCoins(), record()?.lock], [5]);
			});
		}

		it("fails in an outage, and never saves the template over real data", () => {
			const { world, a, b, storedCoins } = setUpGames();
			const profile = a.load();
			earn(profile, 5);
			a.run(() => profile.release());
			b.server.startOutage("all", 70);
			errorOf(
				b.run(() => b.profiles.load(1)),
				"timeout",
			);
			expect(world.runUntilIdle()).to.equal(true);
			expect(storedCoins()).to.equal(5);
			expect(commitsTo(world, "Players").size()).to.equal(2);
		});

		it("leaves alone a key that holds something else", () => {
			for (const value of [5, { coins: 5 }, { safeProfile: 1, lock: "x" }]) {
				const { world, a } = setUpGames();
				world.backend.plant(ADDRESS, value);
				errorOf(
					a.run(() => a.profiles.load(1)),
					"invalidStoredData",
				);
				errorOf(
					a.run(() => a.profiles.send(1, 5)),
					"invalidStoredData",
				);
				expect(world.backend.commits.size()).to.equal(0);
			}
		});

		it("takes a dead server's lock within 20 s", () => {
			const { world, a, b } = setUpGames();
			const profile = a.load();
			earn(profile, 5);
			a.run(() => profile.save());
			a.server.crash();
			const askedAt = world.now();
			expect(b.load().get().coins).to.equal(5);
			expect(world.now() - askedAt < 20).to.equal(true);
		});

		it("takes a dead server's lock through a steady trickle of errors", () => {
			const { world, a, b } = setUpGames();
			a.load();
			a.server.crash();
			for (const seconds of $range(5, 60, 6))
				world.task.delay(seconds, () => b.server.failNext({ trip: "read" }));
			b.load();
			expect(world.now() < 30).to.equal(true);
		});

		it("refuses a second load on the server that holds it, but waits for its release", () => {
			const { a } = setUpGames();
			const profile = a.load();
			errorOf(
				a.run(() => a.profiles.load(1)),
				"locked",
			);
			earn(profile, 5);
			a.server.failNext({ ...UPDATE, times: 3 });
			a.launch(() => profile.release());
			expect(a.load().get().coins).to.equal(5);
		});

		it("leaves no lock when it is given up at any moment, in any way", () => {
			for (const way of ["cancelIf", "timeout", "task.cancel"]) {
				for (const seconds of [0.05, 0.2, 0.28, 0.45, 5]) {
					const { world, a, record } = setUpGames({ latencyJitter: 0 });
					a.server.failNext({ ...UPDATE, fault: "hangAfterCommit" });
					const cancelIf = () => way === "cancelIf" && world.now() >= seconds;
					const timeout = way === "timeout" ? seconds : 60;
					const thread = a.server.task.spawn(() => assert(!a.profiles.load(1, { cancelIf, timeout }).ok));
					if (way === "task.cancel") a.server.task.delay(seconds, () => a.server.task.cancel(thread));
					expect(world.runUntilIdle()).to.equal(true);
					expect(record()?.lock).to.equal(undefined);
				}
			}
		});
	});

	describe("a hand-over", () => {
		it("gives the new server the old one's last changes, and the old one can never write again", () => {
			const { world, a, b, storedCoins } = setUpGames();
			const old = a.load();
			const reasons: ReleaseReason[] = [];
			old.onReleased((reason) => reasons.push(reason));
			earn(old, 5);
			const fresh = b.load();
			expect(fresh.get().coins).to.equal(5);
			expect(world.now() < 4).to.equal(true);
			earn(fresh, 1);
			b.run(() => fresh.release());

			expect(old.isActive()).to.equal(false);
			errorOf(
				old.update(() => ({ coins: 99 })),
				"released",
			);
			a.run(() => old.save());
			old.onReleased((reason) => reasons.push(reason));
			world.advance(60);
			assertSame([storedCoins(), reasons], [6, ["handedOver", "handedOver"]]);
		});

		it("tells a holder that was taken over while cut off, at its first change", () => {
			const { world, a, b, storedCoins } = setUpGames();
			const old = a.load();
			a.server.startOutage("messaging");
			const fresh = b.load();
			b.run(() => fresh.release());
			let reason: ReleaseReason | undefined;
			old.onReleased((given) => (reason = given));
			earn(old, 99);
			world.advance(1);
			errorOf(
				a.run(() => old.save()),
				"released",
			);
			assertSame([storedCoins(), reason], [0, "lockLost"]);
		});

		it("loses nothing with messaging down and a holder that keeps changing", () => {
			const { world, a, b } = setUpGames();
			world.startOutage("messaging");
			const old = a.load();
			a.launch(() => {
				while (old.isActive()) {
					earn(old, 1);
					a.server.task.wait(0.5);
				}
			});
			world.advance(3);
			expect(b.load().get().coins).to.equal(old.get().coins);
		});

		for (const [seconds, scope] of [
			[45, "world"],
			[300, "world"],
			[45, "holder"],
			[300, "holder"],
		] as const) {
			it(`loses nothing in a ${seconds} s outage of the ${scope} that begins as the player leaves`, () => {
				const { world, a, b } = setUpGames();
				const old = a.load();
				earn(old, 5);
				if (scope === "world") world.startOutage("all", seconds);
				else a.server.startOutage("dataStores", seconds);
				const released = a.launch(() => old.release({ timeout: 10 }));
				expect(valueOf(b.run(() => b.profiles.load(1, { timeout: 400 }))).get().coins).to.equal(5);
				errorOf(released.result, "timeout", "unknown");
			});
		}

		it("loses nothing when 200 players leave a holder that cannot save, within the limits of messaging", () => {
			const { world, a, b } = setUpGames({ otherUsers: 1000 }, {}, { players: 200 });
			const held = times(200, (key) => a.launch(() => a.profiles.load(key)));
			world.advance(5);
			a.server.startOutage("dataStores", 45);
			const loads = held.map(({ result }, index) => {
				earn(valueOf(result), 5);
				world.advance(0.02);
				return b.launch(() => b.profiles.load(index + 1));
			});
			world.advance(60);
			for (const { result } of loads) expect(valueOf(result).get().coins).to.equal(5);
		});

		it("lets one of three servers hold the key at a time, and answers each by its deadline", () => {
			const { world, a, b, storedCoins } = setUpGames();
			let holders: { isActive(): boolean }[] = [];
			const loads = [a, b, addGame(world)].map(({ profiles, launch }) =>
				launch(() => {
					const profile = valueOf(profiles.load(1));
					holders = holders.filter((holder) => holder.isActive());
					earn(profile, 1);
					return holders.push(profile);
				}),
			);
			world.advance(70);
			assertSame(
				loads.map(({ result }) => result!),
				[1, 1, 1],
			);
			expect(storedCoins()).to.equal(3);
		});

		it("says locked when a living holder cannot save in time", () => {
			const { a, b } = setUpGames();
			a.load();
			a.server.startOutage("dataStores");
			errorOf(
				b.run(() => b.profiles.load(1)),
				"locked",
			);
		});
	});
};
