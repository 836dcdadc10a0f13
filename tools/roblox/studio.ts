import { spawnSync } from "node:child_process";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { Failure } from "../command";
import { missingProgram } from "../programs";
import { scratchDirectory, writeFiles } from "../scratch";
import type { Engine, PlaceIds } from "./engine";

const NEEDS_STUDIO = "Roblox Studio must be installed and signed in, on Windows or macOS. With no Studio, use --cloud.";

/** run-in-roblox exits with 1 after any red line, and the engine prints one even for an error that is caught. */
const NORMAL_EXITS: readonly unknown[] = [0, 1];

/** Runs scripts in Studio's edit mode. A place that is opened from a file has no data stores until it is given IDs. */
export function studioEngine(placeFile: string, ids?: PlaceIds): Engine {
	const setIds = ids ? `game:SetUniverseId(${ids.universe})\ngame:SetPlaceId(${ids.place})\n` : "";
	return {
		isLive: ids !== undefined,
		accessAdvice: "Check the IDs, and turn on Studio access to API services for that experience.",
		async run(script) {
			const file = path.join(writeFiles(scratchDirectory(), { "run.lua": setIds + script }), "run.lua");
			const args = ["--place", placeFile, "--script", file];
			const run = spawnSync("run-in-roblox", args, { encoding: "utf8", maxBuffer: Infinity });
			if (run.error) throw new Failure(`${missingProgram("run-in-roblox").message}\n${NEEDS_STUDIO}`);
			return {
				output: stripVTControlCharacters(`${run.stdout}\n${run.stderr}`).split(/\r?\n/),
				problem: NORMAL_EXITS.includes(run.status)
					? undefined
					: `run-in-roblox failed (${run.signal ?? `exit ${run.status}`}). ${NEEDS_STUDIO}`,
			};
		},
	};
}
