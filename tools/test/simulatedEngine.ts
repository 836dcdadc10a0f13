import type { Item, Tree } from "../build/tree";
import { runEntry } from "../vm/runEntry";

export interface Simulation {
	/** As Studio's edit mode: nothing is running, scripts do not start, and MessagingService throws. */
	readonly editMode?: boolean;
	/** A kind of Studio session, as for `addServer`. */
	readonly studio?: string;
	/** Stores whose names start with this lose each write as soon as it is made. */
	readonly forgets?: string;
	/** As for `createWorld`. */
	readonly settings?: object;
}

export interface SimulatedRun {
	readonly logs: string[];
	readonly result?: string;
	/** Simulated seconds until the script returned. */
	readonly seconds: number;
	/** Every store that was written to. */
	readonly stores: string[];
	/** The keys that still hold a value ten minutes later, with no shutdown. */
	readonly leftovers: string[];
}

const PROJECT = ["ReplicatedStorage", "Project"];

const MAIN = `
local simulator = require(script.Parent.src.simulator)

return { main = function(simulation)
	local world = simulator.createWorld(simulation.settings)
	local server = world:addServer({ studio = simulation.studio or (if simulation.editMode then "teamCreate" else nil) })
	if simulation.editMode then
		server:startOutage("messaging")
		function server:addScript()
			return { destroy = function() end }
		end
	end
	local storage = world.experience.storage
	local write = storage.write
	function storage:write(address, ...)
		local written = write(self, address, ...)
		if simulation.forgets and string.find(address.store, simulation.forgets, 1, true) == 1 then
			self:remove(address)
		end
		return written
	end
	local result = server:run(function()
		return _G.SafeDataStoreImport(server, "ReplicatedStorage/Project/sent")
	end)
	local seconds = world:now()
	world:advance(600)

	local stores, leftovers = {}, {}
	for _, commit in world.backend.commits do
		table.insert(stores, commit.store)
		if world.backend:read(commit) then
			table.insert(leftovers, commit.store .. "/" .. commit.scope .. "/" .. commit.key)
		end
	end
	return { result = result, seconds = seconds, stores = stores, leftovers = leftovers }
end }`;

function moduleOf(name: string, source: string): Item {
	return { path: [...PROJECT, name], className: "ModuleScript", file: `${name}.luau`, source };
}

/** The place, with only the live specs left in it. */
export function withLiveSpecsOnly(place: Tree): Tree {
	return place.filter(({ path }) => !path.at(-1)?.endsWith(".spec") || path.at(-2) === "live");
}

/** Runs a script as Roblox would, with no players: on a new simulated server that has its own copy of the place. */
export async function runOnSimulator(place: Tree, script: string, simulation: Simulation = {}): Promise<SimulatedRun> {
	const logs: string[] = [];
	const tree = [...place, moduleOf("sent", script), moduleOf("simulate", MAIN)];
	const options = { vm: "lune", print: (line: string) => logs.push(line) } as const;
	const run = await runEntry<Omit<SimulatedRun, "logs">>(tree, "simulate", simulation, options);
	return { ...run, logs, stores: [...new Set(run.stores)] };
}
