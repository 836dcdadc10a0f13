import { readFileSync } from "node:fs";

export type Properties = Readonly<Record<string, string | number | boolean>>;

/** An instance. Any on its path that the tree does not list is a folder. */
export interface Item {
	/** Instance names, from the root down. */
	readonly path: readonly string[];
	readonly className: string;
	/** What error messages call it. */
	readonly file: string;
	/** Empty unless it is a script. */
	readonly source: string;
	readonly properties?: Properties;
	readonly attributes?: Properties;
}

/** The instances of a place or a model, each before its children. */
export type Tree = readonly Item[];

/** Whether a server can run it. */
export function isScript({ className }: Pick<Item, "className">): boolean {
	return className === "Script" || className === "ModuleScript";
}

/** Reads text as an editor would: `TextDecoder` drops a byte order mark. */
export function readText(file: string): string {
	return new TextDecoder().decode(readFileSync(file));
}

/** Puts a model at a path in a place. */
export function mount(model: Tree, at: string | readonly string[]): Tree {
	const names = typeof at === "string" ? at.split("/") : at;
	return model.map((item) => ({ ...item, path: [...names, ...item.path] }));
}
