// What `npm start` and the runner's `play` command share.
import { Option, type Command } from "commander";
import type { Tree } from "../build/tree";
import { numberFlag } from "../flags";
import type { RunOptions } from "../vm/run";
import { DEFAULT_SESSION, play, STUDIO_KINDS, type Session } from "./play";
import { describeOutcome, describeSession } from "./report";

/** Adds the flags that make a `Session`. */
export function withSessionFlags(command: Command): Command {
	const { seed, servers, players, faultRate, seconds } = DEFAULT_SESSION;
	const whole = (min: number, max: number) => numberFlag("whole number", min, max);
	return command
		.option("--seed <n>", "the same seed gives the same run", whole(0, 2 ** 32 - 1), seed)
		.option("--servers <n>", "servers that run the game", whole(1, 200), servers)
		.option("--players <n>", "players who join each server", whole(0, 700), players)
		.option(
			"--fault-rate <fraction>",
			"writes and teleports that fail; reads fail a quarter as often",
			numberFlag("number", 0, 1),
			faultRate,
		)
		.option("--seconds <n>", "simulated time until the servers shut down", numberFlag("number", 1, 86400), seconds)
		.option("--buy <productId>", "a developer product that each player buys", whole(1, Number.MAX_SAFE_INTEGER))
		.addOption(new Option("--studio <kind>", "run as a Studio session").choices(STUDIO_KINDS));
}

/** Plays one session and prints what happened. It answers whether every thread ran without an error. */
export async function playAndReport(model: Tree, game: Tree, session: Session, options?: RunOptions): Promise<boolean> {
	const outcome = (await play(model, game, [session], options))[0]!;
	console.log(`${describeSession(session)}\n\n${describeOutcome(outcome)}`);
	for (const error of outcome.errors) console.error(`\nThe script failed: ${error}`);
	return outcome.errors.length === 0;
}
