import { addAmount, Amounts } from "../../src/counters/tally/amounts";
import { EMPTY_SHARD, shardKey } from "../../src/counters/tally/shard";
import { EMPTY_SUMMARY, movedTo, SUMMARY_KEY } from "../../src/counters/tally/summary";
import { bandName } from "../../src/leaderboards/bands";
import { scopeOf } from "../../src/leaderboards/periods";
import { connect, createWorld, Server, World } from "../../src/testing";
import { requestCount } from "../../test/support/harness";
import { raiseLimit } from "../careful";
import { LARGE_EXPERIENCE } from "../conditions";
import type { FleetFigures, Input, Spreading } from "./figures";
import { STORE } from "./plain";

const SERVERS = 50;
/** Enough for the budget to take every score within minutes. */
const SUBMITTING_PLAYERS = 100;
/** The other scores are put in the backend as `submit` would leave them, which saves minutes of CPU. */
const MOST_SUBMITTED = 10_000;
const PLACE = { store: STORE, scope: scopeOf(undefined, 0, 0) };
const LOOKUPS = 60;
const PAGE_SIZE = 100;

const DRAWS: Record<Spreading, (random: () => number) => number> = {
	even: (random) => math.floor(random() * 1_000_000),
	longTailed: (random) => math.floor(100 / (1 - random()) ** (1 / 1.2)),
	/** Four in five have one of three scores, and the others are spread around them. */
	tied: (random) => (random() < 0.8 ? [0, 1234, 5000][math.floor(random() * 3)] : math.floor(random() * 10_000)),
};

/** Puts the scores from index `first` on in the backend, as `submit` would leave them. Each one's key is its index. */
export function plantScores(world: World, scores: readonly number[], first = 0): void {
	const amounts: Amounts = new Map();
	for (const key of $range(first, scores.size() - 1)) {
		world.backend.plant({ ...PLACE, key, ordered: true }, scores[key]);
		addAmount(amounts, bandName(scores[key]), 1);
	}
	world.backend.plant({ ...PLACE, key: shardKey(0) }, { ...EMPTY_SHARD, amounts });
	// Submitting them all would crowd the first shard, which gives a reader more shards to sum.
	const summary = movedTo(EMPTY_SUMMARY, scores.size() > MOST_SUBMITTED ? 1 : 0, world.settings.startTime);
	world.backend.plant({ ...PLACE, key: SUMMARY_KEY }, summary);
}

function submitAll(world: World, scores: readonly number[]): void {
	const servers = table.create(SERVERS, 0).map(() => world.addServer({ players: SUBMITTING_PLAYERS }));
	const boards = servers.map((server) => connect(server).getLeaderboard(STORE));
	const submitted = math.min(MOST_SUBMITTED, scores.size());
	for (const key of $range(0, submitted - 1)) boards[key % SERVERS].submit(key, scores[key]);
	plantScores(world, scores, submitted);
	assert(world.runUntilIdle(), "the scores were never stored");
}

function rankOf(server: Server, score: number): number {
	const result = connect(server).getLeaderboard(STORE).rankOf(score);
	assert(result.ok, "a rank was refused");
	return result.value.rank;
}

/** Lists only the better scores, in the largest pages, with the server's rate limit raised out of the way. */
function page(server: Server, score: number): number {
	raiseLimit(server, "OrderedList");
	const pages = server.DataStoreService.GetOrderedDataStore(STORE).GetSortedAsync(false, PAGE_SIZE, score + 1);
	let better = pages.GetCurrentPage().size();
	while (!pages.IsFinished) {
		pages.AdvanceToNextPageAsync();
		better += pages.GetCurrentPage().size();
	}
	return better + 1;
}

/** Each lookup is the first call of a new server, long after the one before. */
export function ranks({ contender, seed, size, spreading }: Input): FleetFigures["ranks"] {
	const world = createWorld({ ...LARGE_EXPERIENCE, seed, logCommits: false });
	const scores = table.create(size, 0).map(() => DRAWS[spreading!](world.random));
	if (contender === "safe") submitAll(world, scores);
	else scores.forEach((score, key) => world.backend.plant({ store: STORE, key, ordered: true }, score));
	scores.sort((a, b) => a > b);

	let [worstError, mostRequests, slowest] = [0, 0, 0];
	for (const lookup of $range(1, LOOKUPS)) {
		// Half are spread over the places, and half over their orders of magnitude.
		const place = lookup % 2 === 0 ? (size * lookup) / LOOKUPS : 50 * (size / 50) ** (lookup / LOOKUPS);
		const score = scores[math.floor(place) - 1];
		const truth = scores.indexOf(score) + 1;
		const server = world.addServer({ players: 10 });
		const askedAt = world.now();
		const rank = server.run(() => (contender === "safe" ? rankOf : page)(server, score));
		worstError = math.max(worstError, math.abs(rank - truth) / truth);
		mostRequests = math.max(mostRequests, requestCount(server));
		slowest = math.max(slowest, world.now() - askedAt);
		server.crash();
		world.advance(120);
	}
	return { worstError, mostRequests, slowest };
}
