import { JOURNAL_STORE } from "../../src/shared/journalFormat";
import { Commit, connect, createWorld, World } from "../../src/testing";
import { times, valueOf } from "../../test/support/harness";
import { PATIENCE_SECONDS } from "../careful";
import { LARGE_EXPERIENCE } from "../conditions";
import type { JournalFigures, ProfileLibraryName } from "../figures";
import { spreadOf } from "../spread";
import { openLibrary, persist, STORE, storedProgress } from "./libraries";

interface Input {
	readonly scenario: keyof JournalFigures;
	readonly library: ProfileLibraryName;
	readonly seed: number;
	readonly players: number;
	readonly sets?: number;
	readonly autosaveSeconds?: number;
	readonly awaySeconds?: number;
	/** For a trade: whether nobody else on the server is changing data. */
	readonly isQuiet?: boolean;
}

const JOIN_SECONDS = 60;
const CRASHES = 8;
const REJOIN_SERVERS = 10;
/** Longer than any library takes to answer a load. */
const LONGEST_LOAD_SECONDS = 150;
const COUNTED_MINUTES = 20;

function newWorld({ library, seed }: Input, round = 0): World {
	// On Roblox, an error in one of a peer's own threads would only be logged.
	return createWorld({
		...LARGE_EXPERIENCE,
		seed: seed * 1000 + round,
		logCommits: false,
		rethrowErrors: library === "safe",
	});
}

/** A server whose players join over a minute, and then make a second's progress every second in each set. */
function startPlay(world: World, { library, players, sets = 1, autosaveSeconds }: Input) {
	const server = world.addServer({ players });
	const progress = times(players, () => 0);
	for (const set of $range(1, sets)) {
		const load = openLibrary(library, server, { store: set === 1 ? STORE : `${STORE}${set}`, autosaveSeconds });
		for (const index of $range(0, players - 1)) {
			server.task.delay(world.random() * JOIN_SECONDS, () => {
				const session = load(tostring(index))!;
				while (session.setProgress(session.progress() + 1)) {
					progress[index] = session.progress();
					server.task.wait(1);
				}
			});
		}
	}
	return { server, progress };
}

function crash(input: Input): JournalFigures["crash"] {
	const { library, players, autosaveSeconds, awaySeconds = 0 } = input;
	const worst = { lostSeconds: 0, rejoinSeconds: 0, refused: 0 };
	for (const round of $range(1, CRASHES)) {
		const world = newWorld(input, round);
		const { server, progress } = startPlay(world, input);
		// The crashes are spread over the slowest autosave of the libraries.
		world.advance(300 + (300 * (round - world.random())) / CRASHES);
		server.crash();
		world.advance(awaySeconds);
		const loaders = times(REJOIN_SERVERS, () => {
			const fresh = world.addServer({ players: players / REJOIN_SERVERS });
			return { fresh, load: openLibrary(library, fresh, { autosaveSeconds }) };
		});
		const askedAt = world.now();
		let waiting = players;
		for (const index of $range(0, players - 1)) {
			const { fresh, load } = loaders[index % REJOIN_SERVERS];
			fresh.task.spawn(() => {
				const session = persist(fresh, () => load(tostring(index)), PATIENCE_SECONDS);
				// A library that locks the player out has lost progress too.
				const found = session?.progress() ?? storedProgress(world, tostring(index));
				worst.lostSeconds = math.max(worst.lostSeconds, progress[index] - found);
				if (session === undefined) worst.refused += 1;
				else worst.rejoinSeconds = math.max(worst.rejoinSeconds, world.now() - askedAt);
				waiting -= 1;
			});
		}
		while (waiting > 0 && world.now() < askedAt + LONGEST_LOAD_SECONDS) world.advance(1);
		assert(waiting === 0, "a load has not answered");
	}
	return { ...worst, refused: worst.refused / (players * CRASHES) };
}

function writes(input: Input): JournalFigures["writes"] {
	const world = newWorld(input);
	const { spent } = startPlay(world, input).server.counters;
	world.advance(2 * JOIN_SECONDS);
	const before = spent.StandardWrite;
	world.advance(COUNTED_MINUTES * 60);
	return (spent.StandardWrite - before) / COUNTED_MINUTES / input.players;
}

/** Trades of `players` sides, at random moments, on a server of 20. */
function trade(input: Input): JournalFigures["trade"] {
	const world = createWorld({ ...LARGE_EXPERIENCE, seed: input.seed });
	const server = input.isQuiet
		? world.addServer({ players: 20 })
		: startPlay(world, { ...input, players: 20 }).server;
	const library = connect(server);
	const profiles = library.getProfiles("Traders", { template: { coins: 0 } });
	const sides = server.run(() => times(input.players, (key) => valueOf(profiles.load(key))));
	world.advance(2 * JOIN_SECONDS);
	const waits: number[] = [];
	let mostWrites = 0;
	for (const _ of $range(1, 100)) {
		world.advance(1 + world.random() * 4);
		const startedAt = world.now();
		const { commits } = world.backend;
		const before = commits.size();
		valueOf(server.run(() => library.trade(sides, (...all) => all.forEach((data) => (data.coins += 1)))));
		waits.push(world.now() - startedAt);
		const since = commits.move(before, commits.size() - 1, 0, []) as Commit[];
		mostWrites = math.max(
			mostWrites,
			since.filter(({ sentAt, store }) => sentAt > startedAt && store === JOURNAL_STORE).size(),
		);
	}
	return { writes: mostWrites, wait: spreadOf(waits) };
}

const SCENARIOS = { crash, writes, trade };

export function main(inputs: readonly Input[]): defined[] {
	return inputs.map((input) => SCENARIOS[input.scenario](input));
}
