import { readFileSync } from "node:fs";
import { program } from "commander";
import { systemClock } from "../cloud/src/http/clock";
import { buildSpecs } from "./build/compile";
import { rojoBuild } from "./build/rojo";
import { Failure, runCommand } from "./command";
import { numberFlag } from "./flags";
import { fromRoot } from "./paths";
import { cloudEngine, openPlace } from "./roblox/cloud";
import type { Engine, PlaceIds } from "./roblox/engine";
import { runOnEngine } from "./roblox/runOnEngine";
import { studioEngine } from "./roblox/studio";

const id = numberFlag("whole number", 1, Number.MAX_SAFE_INTEGER);
const { universe, place, cloud } = program
	.name("npm run test:roblox --")
	.description(
		"Runs the specs on Roblox. With both IDs, the live specs and probes use that experience's data stores.",
	)
	.argument("[filter...]", "run only the specs and probes whose full name contains this text")
	.option("--universe <id>", "a test experience", id)
	.option("--place <id>", "a place of that experience", id)
	.option("--cloud", "PUBLISH OVER that place, and run there through Open Cloud, with the key in ROBLOX_API_KEY")
	.parse()
	.opts<Partial<PlaceIds> & { cloud?: boolean }>();
if ((universe === undefined) !== (place === undefined)) program.error("error: give both --universe and --place");

function buildPlace(): string {
	buildSpecs();
	return rojoBuild("specs.project.json", fromRoot("build/specs.rbxl"));
}

function publishTo(ids: PlaceIds | undefined): Promise<Engine> {
	if (ids === undefined) {
		throw new Failure("--cloud publishes over a place, so it must be told which: give --universe and --place.");
	}
	const target = openPlace(ids, process.env, systemClock, console.log);
	console.log(
		`This PUBLISHES the test place OVER place ${ids.place} of universe ${ids.universe}, and writes to that ` +
			"experience's data stores.\nNothing is sent until the place is built: press Ctrl+C to stop.",
	);
	return cloudEngine(target, ids, readFileSync(buildPlace()));
}

runCommand(async () => {
	const ids = universe === undefined || place === undefined ? undefined : { universe, place };
	const engine = cloud ? await publishTo(ids) : studioEngine(buildPlace(), ids);
	return runOnEngine(engine, program.args.join(" "), console.log);
});
