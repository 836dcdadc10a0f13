import { scopeOf } from "../../src/leaderboards/periods";
import { assertMentions, assertThrows, errorOf, requestCount, ROUGH, valueOf } from "../support/harness";
import { addBoard, setUp } from "./support";

/** Sunday 31 January 2027, 23:59 UTC. */
const MONTH_END = 1_801_439_940;

export = () => {
	describe("submit", () => {
		for (const [keep, first, second] of [
			["highest", 9, 9],
			["lowest", 2, 2],
			["latest", 4, 7],
		] as const) {
			it(`folds a key's scores into one write, and keeps the ${keep}`, () => {
				const { world, server, best, stored } = setUp({ keep });
				for (const score of [5, 9, 2, 4]) valueOf(best.submit(7, score));
				expect(requestCount(server)).to.equal(0);
				world.advance(2);
				expect(stored(7)).to.equal(first);
				expect(server.counters.spent.OrderedWrite).to.equal(1);
				best.submit("7", 7);
				world.advance(20);
				expect(stored(7)).to.equal(second);
			});
		}

		it("spends no write on a score that would change nothing, even one from another server", () => {
			const { world, best, flush } = setUp();
			best.submit("ann", 50);
			flush();
			const other = addBoard(world);
			other.best.submit("ann", 50);
			other.flush();
			expect(other.server.counters.spent.OrderedWrite).to.equal(0);
		});

		it("stays inside the ordered budget when every player scores every second", () => {
			const { world, server, best, stored } = setUp({}, { startingBudgets: { OrderedWrite: 2 } }, 50);
			for (const second of $range(1, 120)) {
				for (const player of $range(1, 50)) best.submit(player, second);
				world.advance(1);
			}
			world.advance(30);
			for (const player of $range(1, 50)) expect(stored(player)).to.equal(120);
			assert(server.counters.spent.OrderedWrite <= 500);
			expect(server.counters.queued).to.equal(0);
		});

		it("takes more keys than the queues hold, without failing a call", () => {
			const { library, best, flush, stored } = setUp({}, {}, 100);
			for (const key of $range(1, 1500)) best.submit(key, key);
			flush();
			for (const key of $range(1, 1500)) expect(stored(key)).to.equal(key);
			expect(library.getStats().failed + library.getStats().unknown).to.equal(0);
		});

		it("gives every key its turn when the scores never stop and the budget is too small for them", () => {
			const { world, best, stored } = setUp({}, { startingBudgets: { OrderedWrite: 2 } }, 2);
			for (const round of $range(1, 40)) {
				for (const key of $range(1, 100)) best.submit(key, round);
				world.advance(5);
			}
			for (const key of $range(1, 100)) expect(stored(key)).to.be.ok();
		});

		it("does not let a late write undo the latest score", () => {
			const { world, server, best, flush, stored } = setUp({ keep: "latest" });
			best.submit("ann", 1);
			flush();
			const hold = server.holdNext({ key: "ann", method: "UpdateAsync" });
			best.submit("ann", 2);
			while (!hold.isHeld()) world.advance(0.05);
			server.startOutage("all", 70);
			best.submit("ann", 1);
			flush();
			hold.release();
			world.advance(1);
			expect(stored("ann")).to.equal(1);
		});

		it("is stored by a shutdown, or named", () => {
			const saved = setUp({}, { faults: ROUGH });
			saved.server.Players.PlayerRemoving.Connect((player) => saved.best.submit(player.UserId, 3));
			const players = saved.server.Players.GetPlayers().map((player) => player.UserId);
			saved.server.shutdown();
			for (const userId of players) expect(saved.stored(userId)).to.equal(3);

			const lost = setUp();
			lost.world.startOutage();
			for (const key of $range(1, 40)) lost.best.submit(key, 3);
			lost.server.shutdown();
			expect(lost.library.getStats().unsaved.size()).to.equal(40);
			assertMentions(lost.server.warnings.join("\n"), "Best/board/40");
		});

		it("outlives the script that called it", () => {
			const { world, server, best, stored } = setUp();
			server.addScript(() => best.submit("ann", 4)).destroy();
			world.advance(5);
			expect(stored("ann")).to.equal(4);
		});
	});

	describe("top", () => {
		it("ranks equal scores equally, with the lowest first where that is kept", () => {
			for (const [keep, expected] of [
				["highest", "1:ann=30 2:bob=20 2:bob2=20 4:cy=-1"],
				["lowest", "1:cy=-1 2:bob=20 2:bob2=20 4:ann=30"],
			] as const) {
				const { best, flush, lines, run } = setUp({ keep });
				expect(lines()).to.equal("");
				for (const [key, score] of [
					["bob", 20],
					["ann", 30],
					["bob2", 20],
					["cy", -1],
				] as const) {
					best.submit(key, score);
					flush();
				}
				expect(lines()).to.equal(expected);
				expect(valueOf(run(() => best.top(2))).size()).to.equal(2);
			}
		});

		it("lists once a minute, and gives the last good list through an outage", () => {
			const { world, best, flush } = setUp();
			const reader = addBoard(world);
			best.submit("ann", 1);
			flush();
			expect(reader.lines()).to.equal("1:ann=1");
			best.submit("bob", 2);
			flush();
			expect(reader.lines()).to.equal("1:ann=1");
			expect(requestCount(reader.server)).to.equal(1);
			world.startOutage("all", 200);
			world.advance(100);
			expect(reader.lines()).to.equal("1:ann=1");
			world.advance(130);
			reader.lines();
			world.advance(5);
			expect(reader.lines()).to.equal("1:bob=2 2:ann=1");
		});
	});

	describe("remove", () => {
		it("takes the entry off the board and the cached list, with any score that was waiting", () => {
			const { world, best, flush, lines, run, stored } = setUp();
			best.submit("cheat", 900);
			best.submit("ann", 1);
			flush();
			expect(lines()).to.equal("1:cheat=900 2:ann=1");
			best.submit("cheat", 999);
			expect(valueOf(run(() => best.remove("cheat")))).to.equal(900);
			expect(lines()).to.equal("1:ann=1");
			world.advance(60);
			expect(stored("cheat")).to.equal(undefined);
			best.submit("cheat", 5);
			flush();
			expect(stored("cheat")).to.equal(5);
		});

		it("is not undone by a score or a listing that is under way", () => {
			for (const seconds of [0.05, 0.2, 0.4]) {
				const { world, server, best, flush, lines, run, launch, stored } = setUp();
				best.submit("cheat", 1);
				flush();
				const listing = server.holdNext({ method: "GetSortedAsync", at: "afterCommit" });
				launch(() => best.top());
				best.submit("cheat", 2);
				launch(() => best.flush());
				world.advance(seconds);
				valueOf(run(() => best.remove("cheat")));
				listing.release();
				world.advance(30);
				expect(stored("cheat")).to.equal(undefined);
				expect(lines()).to.equal("");
			}
		});
	});

	describe("periods", () => {
		for (const period of ["day", "week", "month"] as const) {
			it(`starts afresh each ${period}, and a score belongs to the one in which it was made`, () => {
				const { world, best, flush, lines, run } = setUp({ period }, { startTime: MONTH_END });
				world.startOutage("all", 90);
				best.submit("ann", 9);
				world.advance(61);
				best.submit("ann", 2);
				flush();
				expect(lines()).to.equal("1:ann=2");
				expect(lines(1)).to.equal("1:ann=9");
				for (const periodsAgo of $range(2, 20)) expect(lines(periodsAgo)).to.equal("");
				expect(valueOf(run(() => best.remove("ann", { periodsAgo: 1 })))).to.equal(9);
				expect(`${lines(1)}|${lines()}`).to.equal("|1:ann=2");
			});
		}

		it("names each by its first day in UTC", () => {
			expect(scopeOf("day", MONTH_END, 31)).to.equal("board-day-2026-12-31");
			expect(scopeOf("week", MONTH_END, 0)).to.equal("board-week-2027-01-25");
			expect(scopeOf("week", MONTH_END + 60, 0)).to.equal("board-week-2027-02-01");
			expect(scopeOf("month", MONTH_END, 1)).to.equal("board-month-2026-12");
		});
	});

	it("gives bad input the stores' errors", () => {
		const { server, library, best, run } = setUp();
		errorOf(best.submit("", 1), "invalidKey");
		errorOf(best.submit(1, 1.5), "invalidValue");
		errorOf(best.submit(1, undefined as never), "invalidValue");
		run(() => {
			errorOf(best.top(101), "invalidArgument");
			errorOf(best.rankOf(0 / 0), "invalidValue");
			errorOf(best.remove({} as never), "invalidKey");
			assertMentions(errorOf(best.top(1, { periodsAgo: 1 }), "invalidArgument").message, "no period");
		});
		assertThrows(() => library.getLeaderboard("Best", { period: "year" as never }), "option period must be one of");
		assertThrows(() => library.getLeaderboard("Best", { keep: "lowest" }), "already keeps the highest");
		expect(requestCount(server)).to.equal(0);
	});
};
