import { statSync } from "node:fs";
import path from "node:path";
import { Option, program } from "commander";
import { buildModel } from "./build/compile";
import { Failure, runCommand } from "./command";
import { numberFlag } from "./flags";
import { coinsGame, compare } from "./play/comparison";
import { luauPlace } from "./play/luauPlace";
import { DEFAULT_SESSION, play, type Session } from "./play/play";
import { describeOutcome, describeSession } from "./play/report";
import { typescriptPlace } from "./play/typescriptPlace";

const { seed, servers, players, faultRate, seconds } = DEFAULT_SESSION;
const session = program
	.name("npm start --")
	.description("Runs a server script on simulated Roblox servers whose data stores fail.")
	.argument("[script]", "a .luau, .lua or .ts file; without it, an example game, beside two plain ways to save it")
	.option("--seed <n>", "the same seed gives the same run", numberFlag("whole number", 0, 2 ** 32 - 1), seed)
	.option("--servers <n>", "servers that run the script", numberFlag("whole number", 1, 200), servers)
	.option("--players <n>", "players who join each server", numberFlag("whole number", 0, 700), players)
	.option(
		"--fault-rate <fraction>",
		"writes that fail; reads fail a quarter as often",
		numberFlag("number", 0, 1),
		faultRate,
	)
	.option("--seconds <n>", "simulated time until the servers shut down", numberFlag("number", 1, 86400), seconds)
	.addOption(
		new Option("--studio <kind>", "run as a Studio session").choices(["unpublished", "noApiAccess", "apiAccess"]),
	)
	.showHelpAfterError("Run `npm start -- --help` for the flags.")
	.parse()
	.opts<Session>();

function findScript(name: string): string {
	// npm moves to the package's root, and keeps the directory that the user typed the command in.
	const file = path.resolve(process.env.INIT_CWD ?? "", name);
	if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Failure(`There is no file ${file}.`);
	if (!/\.(luau?|ts)$/i.test(file)) throw new Failure(`${name} is not a .luau, .lua or .ts file.`);
	return file;
}

async function runScript(file: string): Promise<boolean> {
	const model = buildModel();
	const game = /\.ts$/i.test(file) ? typescriptPlace(file) : luauPlace(model, file);
	const outcome = (await play(model, game, [session]))[0]!;
	console.log(`${describeSession(session)}\n\n${describeOutcome(outcome)}`);
	for (const error of outcome.errors) console.error(`\nThe script failed: ${error}`);
	return outcome.errors.length === 0;
}

async function runComparison(): Promise<boolean> {
	const { report, isWhole } = await compare(buildModel(), coinsGame(), session);
	console.log(`${describeSession(session)}\n\n${report}`);
	console.log("\nThe game is in examples/coins. To run your own: npm start -- path/to/script.luau");
	return isWhole;
}

const [script] = program.args;
runCommand(async () => (script === undefined ? runComparison() : runScript(findScript(script))));
