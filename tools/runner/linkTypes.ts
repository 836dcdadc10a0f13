import { existsSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { readText } from "../build/tree";
import { Failure } from "../command";

const WALLY_FOLDERS = ["ServerPackages", "Packages", "DevPackages"];
const TARGET = /script\.Parent\._Index\["([^"]+)"\]\["([^"]+)"\]/;

/** A module that stands for the one at `target`, whose source is `root`, and has its types. */
export function typedLink(target: string, root: string): string {
	const types = Array.from(root.matchAll(/^export type (\w+)(<.*?>)? =/gm), ([, name, generics = ""]) => {
		return `export type ${name}${generics} = Module.${name}${generics.replaceAll(" = any", "")}\n`;
	});
	return `local Module = require(${target})\n${types.join("")}return Module\n`;
}

/** Rewrites each link that Wally made to this library, and returns their names. Wally's own pass on no types. */
export function linkTypes(directory: string): string[] {
	const links = WALLY_FOLDERS.filter((folder) => existsSync(path.join(directory, folder)))
		.flatMap((folder) => readdirSync(path.join(directory, folder)).map((name) => `${folder}/${name}`))
		.filter((link) => /\.luau?$/.test(link))
		.flatMap((link) => {
			const file = path.join(directory, link);
			const [target = "", version = "", name = ""] = TARGET.exec(readText(file)) ?? [];
			const rootFile = path.join(path.dirname(file), "_Index", version, name, "src/init.luau");
			const root = existsSync(rootFile) ? readText(rootFile) : "";
			if (!/^export type SafeDataStore =/m.test(root)) return [];
			writeFileSync(file, typedLink(target, root));
			return [link];
		});
	if (links.length > 0) return links;
	throw new Failure(`Wally has not installed SafeDataStore in ${directory}. Run \`wally install\` there first.`);
}
