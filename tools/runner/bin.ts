#!/usr/bin/env node
// The command that games install. `tools/buildRunner.ts` packs it, with the model that it takes the simulator from.
import path from "node:path";
import { Command, program } from "commander";
import { readText, type Tree } from "../build/tree";
import { Failure, runCommand } from "../command";
import { numberFlag, vmFlag } from "../flags";
import { fromRoot } from "../paths";
import type { Session } from "../play/play";
import { playAndReport, withSessionFlags } from "../play/playCommand";
import { formatReport } from "../specs/runSpecs";
import type { RunOptions } from "../vm/run";
import { linkTypes } from "./linkTypes";
import { loadGame, type GameOptions } from "./loadGame";
import { testGame } from "./testGame";

const readModel = () => JSON.parse(readText(fromRoot("model.json"))) as Tree;

function gameCommand(name: string, isDefault = false): Command {
	return program
		.command(name, { isDefault })
		.option("--project <file>", "the Rojo project (default: default.project.json)")
		.option("--no-compile", "use a roblox-ts game's output as it is")
		.option("--timeout <seconds>", "real time for each test or run", numberFlag("number", 1, 86400), 300)
		.addOption(vmFlag());
}

/** The instance names of the scripts that the user named, each by that name or by its file. */
function chooseScripts(game: Tree, wanted: readonly string[]): string[] | undefined {
	const names = new Set(game.filter(({ className }) => className === "Script").map((item) => item.path.at(-1)!));
	if (names.size === 0) throw new Failure("The Rojo project has no server script, such as main.server.luau.");
	const chosen = wanted.map((text) => {
		const name = path.basename(text).replace(/(\.server)?\.(luau?|tsx?)$/, "");
		if (names.has(name)) return name;
		throw new Failure(`No server script is named ${name}. There are ${[...names].join(", ")}.`);
	});
	return chosen.length > 0 ? chosen : undefined;
}

program
	.name("safe-datastore-runner")
	.description("Runs the Roblox game in this folder on simulated servers.")
	.showHelpAfterError("Add --help for the flags.");

gameCommand("test", true)
	.description("run the .test modules and TestEZ specs (the default)")
	.argument("[filter...]", "run only the tests whose name contains this text")
	.action((filter: string[], options: GameOptions & RunOptions) =>
		runCommand(async () => {
			const game = loadGame(process.cwd(), options);
			const report = await testGame(readModel(), game, { ...options, filter: filter.join(" ") });
			console.log(formatReport(report));
			return report.failures.length === 0;
		}),
	);

withSessionFlags(gameCommand("play"))
	.description("run the server scripts, with players and failing data stores")
	.argument("[script...]", "start only the scripts with these names")
	.action((scripts: string[], options: GameOptions & RunOptions & Session) =>
		runCommand(async () => {
			const game = loadGame(process.cwd(), options);
			return playAndReport(readModel(), game, { ...options, only: chooseScripts(game, scripts) }, options);
		}),
	);

program
	.command("wally-types")
	.description("make Wally's link to SafeDataStore export its Luau types")
	.action(() =>
		runCommand(async () => {
			console.log(`Wrote the types into ${linkTypes(process.cwd()).join(" and ")}`);
			return true;
		}),
	);

program.parse();
