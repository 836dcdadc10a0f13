import { rmSync } from "node:fs";
import { fromRoot } from "../paths";
import { writeFiles } from "../scratch";
import { isScript, readText, type Tree } from "./tree";

/** Writes the model as a Wally package: a directory that holds every file it needs. */
export function writeWallyPackage(model: Tree, directory: string): void {
	const sources = model.filter(isScript).map(({ path, source }) => {
		const name = ["src", ...path].join("/");
		const hasChildren = model.some((other) => ["src", ...other.path].join("/").startsWith(`${name}/`));
		return [hasChildren ? `${name}/init.luau` : `${name}.luau`, source] as const;
	});
	rmSync(directory, { recursive: true, force: true });
	writeFiles(directory, {
		...Object.fromEntries(sources),
		"default.project.json": JSON.stringify({ name: "safe-datastore", tree: { $path: "src" } }),
		"wally.toml": readText(fromRoot("wally.toml")),
		LICENSE: readText(fromRoot("LICENSE")),
	});
}
