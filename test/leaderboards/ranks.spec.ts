import type { LeaderboardOptions } from "../../src";
import { bandOf } from "../../src/leaderboards/bands";
import { MAX_INTEGER } from "../../src/shared/limits";
import { requestCount, ROUGH, times, valueOf } from "../support/harness";
import { addBoard, setUp } from "./support";

const SIZE = 1500;

function fill(draw: (random: () => number) => number, options?: LeaderboardOptions) {
	const host = setUp(options, { startingBudgets: { OrderedWrite: 2000 } }, 150);
	const scores = times(SIZE, () => math.floor(draw(host.world.random)));
	scores.forEach((score, key) => host.best.submit(key, score));
	host.flush();
	scores.sort((a, b) => (options?.keep === "lowest" ? a < b : a > b));
	return { ...host, scores };
}

const SHAPES: [string, (random: () => number) => number, LeaderboardOptions?][] = [
	["evenly spread", (random) => random() * 1e6],
	["on both sides of 0, lowest first", (random) => (random() - 0.5) * 1e5, { keep: "lowest" }],
	["all in one band", (random) => 1e9 + random() * 1e4],
	["mostly tied in the middle of a band", (random) => (random() < 0.8 ? 50_500 : 50_000 + random() * 1000)],
];

export = () => {
	for (const [name, draw, options] of SHAPES) {
		it(`is exact in the top 100, and within 2% beyond, for scores ${name}`, () => {
			const { world, scores } = fill(draw, options);
			for (const place of [1, 50, 100, 101, 140, 300, 700, 1100, 1400, SIZE]) {
				const { server, rankOf } = addBoard(world, options);
				const score = scores[place - 1];
				const truth = scores.indexOf(score) + 1;
				const { rank, exact } = rankOf(score);
				expect(exact).to.equal(truth <= 100);
				expect(rank).to.be.near(truth, exact ? 0 : 0.02 * truth);
				assert(requestCount(server) <= 20);
			}
		});
	}

	it("is exact for any score on a board of under 100 entries", () => {
		const { best, flush, rankOf } = setUp();
		for (const key of $range(1, 30)) best.submit(key, key);
		flush();
		expect(rankOf(-5).rank).to.equal(31);
		expect(rankOf(-5).exact).to.equal(true);
	});

	it("counts each key once as its score changes and is removed, through lost replies", () => {
		const { world, best, flush, run } = setUp({}, { faults: ROUGH }, 100);
		for (const round of $range(1, 3)) {
			for (const key of $range(1, 200)) best.submit(key, 20 * round + (key % 20));
			flush();
		}
		world.setFaults({});
		for (const key of $range(1, 20)) valueOf(run(() => best.remove(key)));
		flush();
		const { rankOf } = addBoard(world);
		expect(rankOf(0).rank).to.equal(181);
		expect(rankOf(60).rank).to.equal(172);
	});

	it("answers a repeated question from the cache, and estimates without listings once they run short", () => {
		const { world, scores } = fill((random) => random() * 1e6);
		const { server, rankOf } = addBoard(world, {}, 1);
		rankOf(scores[200]);
		const requests = requestCount(server);
		rankOf(scores[200]);
		expect(requestCount(server)).to.equal(requests);
		const askedAt = world.now();
		for (const place of $range(201, 500)) expect(rankOf(scores[place - 1]).rank).to.be.near(place, 10);
		assert(world.now() - askedAt < 10);
		assert(server.DataStoreService.GetRequestBudgetForRequestType(Enum.DataStoreRequestType.OrderedList) >= 2);
	});

	it("puts every score in one narrow band", () => {
		for (const size of [0, 99, 100, 199, 200, 499, 500, 999, 1000, 123_456_789, MAX_INTEGER]) {
			for (const score of [size, -size]) {
				const { low, high } = bandOf(score);
				assert(low <= score && score <= high && high - low <= 0.025 * size, `${score}: ${low} to ${high}`);
				expect(bandOf(low).high).to.equal(high);
				expect(bandOf(high).low).to.equal(low);
			}
		}
	});
};
