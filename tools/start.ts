import { statSync } from "node:fs";
import path from "node:path";
import { program } from "commander";
import { buildModel } from "./build/compile";
import { Failure, runCommand } from "./command";
import { coinsGame, compare } from "./play/comparison";
import { luauPlace } from "./play/luauPlace";
import type { Session } from "./play/play";
import { playAndReport, withSessionFlags } from "./play/playCommand";
import { describeSession } from "./play/report";
import { typescriptPlace } from "./play/typescriptPlace";

const session = withSessionFlags(program)
	.name("npm start --")
	.description("Runs a server script on simulated Roblox servers whose data stores fail.")
	.argument("[script]", "a .luau, .lua or .ts file; without it, an example game, beside two plain ways to save it")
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
	return playAndReport(model, game, session);
}

async function runComparison(): Promise<boolean> {
	const { report, isWhole } = await compare(buildModel(), coinsGame(), session);
	console.log(`${describeSession(session)}\n\n${report}`);
	console.log("\nThe game is in examples/coins. To run your own: npm start -- path/to/script.luau");
	return isWhole;
}

const [script] = program.args;
runCommand(async () => (script === undefined ? runComparison() : runScript(findScript(script))));
