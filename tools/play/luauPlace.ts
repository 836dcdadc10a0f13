import { readdirSync } from "node:fs";
import path from "node:path";
import { mount, readText, type Item, type Tree } from "../build/tree";

/** Puts scripts in ServerScriptService, beside the model. */
export function luauGame(model: Tree, scripts: Tree): Tree {
	return [...mount(model, "ServerScriptService/SafeDataStore"), ...mount(scripts, "ServerScriptService")];
}

/** A place whose only server script is this Luau file. It can require the modules in its directory. */
export function luauPlace(model: Tree, file: string): Tree {
	const { dir, base } = path.parse(file);
	const isModule = (name: string) => name !== base && /(?<!\.server|\.client)\.luau?$/.test(name);
	const read = (name: string): Item => ({
		path: [name === base ? "Main" : path.parse(name).name],
		className: name === base ? "Script" : "ModuleScript",
		file: name,
		source: readText(path.join(dir, name)),
	});
	return luauGame(model, [base, ...readdirSync(dir).filter(isModule)].map(read));
}
