import { createWorld } from "../../src/testing";
import { PATIENCE_SECONDS } from "../careful";
import { FIFTH_OF_WRITES_FAIL } from "../conditions";
import type { Outage, ProfileFigures, ProfileLibraryName } from "../figures";
import { openLibrary } from "./libraries";
import { PLAYERS, Stage, summarize, Visitor } from "./stage";

interface Input {
	readonly scenario: keyof ProfileFigures;
	readonly library: ProfileLibraryName;
	readonly seed: number;
	readonly outage: Outage;
	readonly changing: boolean;
	/** Whether the old server releases before the new one asks. */
	readonly releasesFirst?: boolean;
}

/** Between the new server's asking and the old one's releasing, whichever is first. */
const LEAD_SECONDS = 0.5;

const OUTAGES: Record<Outage, (stage: Stage) => void> = {
	short: ({ world }) => world.startOutage("all", 45),
	long: ({ world }) => world.startOutage("all", 300),
	holder: ({ first }) => first.startOutage("dataStores", 45),
	holderCutOff: ({ first }) => first.startOutage("all", 45),
	messaging: ({ world }) => world.startOutage("messaging"),
};

/** Moves every player, each at a random moment of the next `seconds`. */
function moveAll(stage: Stage, seconds: number, persistSeconds = PATIENCE_SECONDS, releasesFirst = false): Visitor[] {
	for (const visitor of stage.visitors) {
		const at = stage.world.random() * seconds;
		stage.arrive(visitor, at + (releasesFirst ? LEAD_SECONDS : 0), persistSeconds);
		stage.first.task.delay(at + (releasesFirst ? 0 : LEAD_SECONDS), visitor.leave);
	}
	return stage.finish();
}

/** Repeats a scenario in fresh worlds until it has seen `players` players. */
function gather({ library, seed }: Input, players: number, joinSeconds: number, run: (stage: Stage) => Visitor[]) {
	const visitors: Visitor[] = [];
	for (const round of $range(1, players / PLAYERS)) {
		for (const visitor of run(new Stage(library, seed * 1000 + round, joinSeconds))) visitors.push(visitor);
	}
	return visitors;
}

function handOver(input: Input): ProfileFigures["handOver"] {
	return summarize(gather(input, 200, 15, (stage) => moveAll(stage, PLAYERS, PATIENCE_SECONDS, input.releasesFirst)));
}

function roughMoves(input: Input): ProfileFigures["roughMoves"] {
	const visitors = gather(input, 3000, 5, (stage) => {
		stage.world.setFaults(FIFTH_OF_WRITES_FAIL);
		return moveAll(stage, PLAYERS / 2);
	});
	return summarize(visitors);
}

function outage(input: Input): ProfileFigures["outage"] {
	const visitors = gather(input, PLAYERS, 15, (stage) => {
		stage.world.advance(30);
		OUTAGES[input.outage](stage);
		return moveAll(stage, 30, 420);
	});
	return summarize(visitors);
}

function requests({ library, seed, changing }: Input): ProfileFigures["requests"] {
	const world = createWorld({ seed });
	const server = world.addServer({ players: 1 });
	const load = openLibrary(library, server);
	server.run(() => {
		const session = load("1")!;
		for (const second of $range(1, 30 * 60)) {
			if (changing) session.setProgress(second);
			server.task.wait(1);
		}
		session.release();
	});
	world.advance(10);
	return server.counters.spent.StandardRead + server.counters.spent.StandardWrite;
}

const SCENARIOS = { handOver, roughMoves, outage, requests };

export function main(inputs: readonly Input[]): defined[] {
	return inputs.map((input) => SCENARIOS[input.scenario](input));
}
