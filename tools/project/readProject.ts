// What Rojo would build from a project file, without Rojo. `tools/test/project.test.ts` holds it to the real one.
import { existsSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import picomatch from "picomatch";
import { mount, readText, type Tree } from "../build/tree";
import { Failure } from "../command";
import { toLuau } from "../vm/toLuau";
import { describe, fromJsonModel, single } from "./items";
import { asObject, isObject, optionalString, readJson, type JsonObject } from "./json";
import { readBinaryModel } from "./rbxm";

export const DEFAULT_PROJECT = "default.project.json";
const SCRIPT = /^(.*?)(?:\.(server|client|plugin))?\.luau?$/;
const META = /\.meta\.jsonc?$/;
const SCRIPT_CLASSES: Readonly<Record<string, string>> = {
	server: "Script",
	client: "LocalScript",
	plugin: "LocalScript",
};

interface Context {
	/** The directory of the outermost project. Error messages name files from there. */
	readonly root: string;
	/** The project files that led here. */
	readonly projects: readonly string[];
	readonly isIgnored: (file: string) => boolean;
	readonly emitLegacyScripts: boolean;
}

/** A model, with the name that it has in a directory. */
type Named = readonly [name: string, model: Tree];

function relative(from: string, file: string): string {
	return path.relative(from, file).replaceAll(path.sep, "/");
}

function withMeta(model: Tree, metaFile: string): Tree {
	if (!existsSync(metaFile)) return model;
	const { className, properties, attributes } = asObject(readJson(metaFile), metaFile);
	return describe(model, {
		className: optionalString(className, `className in ${metaFile}`),
		properties,
		attributes,
	});
}

function readFile(file: string, context: Context): Named | undefined {
	const label = relative(context.root, file);
	const base = path.basename(file);
	const [, scriptName, side] = SCRIPT.exec(base) ?? [];
	if (scriptName !== undefined) {
		const script = single(SCRIPT_CLASSES[side ?? ""] ?? "ModuleScript", label, readText(file));
		const runsAnywhere = side === "server" && !context.emitLegacyScripts;
		return [scriptName, runsAnywhere ? describe(script, { properties: { RunContext: "Server" } }) : script];
	}
	const [, name = "", kind] = /^(.*?)\.((?:project\.|model\.)?json(?=c?$)|\w+$)/.exec(base) ?? [];
	switch (kind) {
		case "project.json":
			return readProjectFile(file, context);
		case "model.json":
			return [name, fromJsonModel(readJson(file), label)];
		case "json":
			return [name, single("ModuleScript", label, `return ${toLuau(readJson(file))}`)];
		case "txt":
			return [name, describe(single("StringValue", label), { properties: { Value: readText(file) } })];
		case "rbxm":
			return [name, readBinaryModel(file, label)];
		case "rbxmx":
			console.warn(`${label} is an empty folder here. For its scripts to run, save it as .rbxm.`);
			return [name, single("Folder", label)];
		case "toml":
		case "yaml":
		case "yml": {
			const refusal = `${label} cannot be required here: of data files, only JSON is read.`;
			return [name, single("ModuleScript", label, `error(${toLuau(refusal)}, 0)`)];
		}
		default:
			return undefined;
	}
}

function readDirectory(directory: string, context: Context): Named {
	const names = readdirSync(directory).sort();
	if (names.includes(DEFAULT_PROJECT)) return readProjectFile(path.join(directory, DEFAULT_PROJECT), context);
	const inits = names.filter((name) => SCRIPT.exec(name)?.[1] === "init");
	const own = inits[0] && readFile(path.join(directory, inits[0]), context)![1];
	const children = names
		.filter((name) => !inits.includes(name) && !META.test(name))
		.map((name) => path.join(directory, name))
		.flatMap((file) => {
			const child = context.isIgnored(file) ? undefined : readPath(file, context);
			return child === undefined ? [] : mount(child[1], [child[0]]);
		});
	const root = own || single("Folder", relative(context.root, directory));
	return [path.basename(directory), [...withMeta(root, path.join(directory, "init.meta.json")), ...children]];
}

/** Nothing if there is no such file, or if Rojo makes no instance of its kind. */
function readPath(file: string, context: Context): Named | undefined {
	const stats = statSync(file, { throwIfNoEntry: false });
	if (stats?.isDirectory()) return readDirectory(file, context);
	const read = stats && readFile(file, context);
	return read && [read[0], withMeta(read[1], path.join(path.dirname(file), `${read[0]}.meta.json`))];
}

function readNode(name: string, node: JsonObject, context: Context): Tree {
	const project = context.projects.at(-1)!;
	const where = `${name} in ${project}`;
	const isOptional = isObject(node.$path);
	const source = optionalString(isObject(node.$path) ? node.$path.optional : node.$path, `The $path of ${where}`);
	const className = optionalString(node.$className, `The $className of ${where}`);
	let model = single("Folder", relative(context.root, project));
	if (source !== undefined) {
		const file = path.resolve(path.dirname(project), source.replaceAll("\\", "/"));
		const read = readPath(file, context);
		if (read === undefined && !isOptional) {
			const fault = existsSync(file)
				? "is no kind of file that Rojo reads"
				: "does not exist. Install or build it";
			throw new Failure(`The $path of ${where} is ${source}, which ${fault}.`);
		}
		if (read === undefined && className === undefined) return [];
		model = read?.[1] ?? model;
	}
	const children = Object.entries(node)
		.filter(([key]) => !key.startsWith("$"))
		.flatMap(([key, child]) => mount(readNode(key, asObject(child, `${key} in ${project}`), context), [key]));
	return [...describe(model, { className, properties: node.$properties, attributes: node.$attributes }), ...children];
}

function readProjectFile(file: string, outer: Context): Named {
	if (outer.projects.includes(file)) throw new Failure(`${file} includes itself.`);
	const project = asObject(readJson(file), file);
	if (project.syncRules !== undefined) console.warn(`The syncRules of ${file} are not followed here.`);
	const directory = path.dirname(file);
	const globs = [project.globIgnorePaths ?? []].flat().map((glob) => optionalString(glob, `Each glob in ${file}`)!);
	// In Rojo's globs a single star crosses directories too.
	const matches = picomatch(globs, { dot: true, bash: true });
	const context: Context = {
		root: outer.root,
		projects: [...outer.projects, file],
		isIgnored: (other) => outer.isIgnored(other) || matches(relative(directory, other).replace(/^(\.\.\/)+/, "")),
		emitLegacyScripts: Boolean(project.emitLegacyScripts ?? outer.emitLegacyScripts),
	};
	const name = optionalString(project.name, `The name in ${file}`) ?? path.basename(directory);
	return [name, readNode("the tree", asObject(project.tree, `The tree in ${file}`), context)];
}

/** A project's name, and its model or place. The root comes first, with an empty path. */
export function readNamedProject(projectFile: string): Named {
	const file = path.resolve(projectFile);
	const context = { root: path.dirname(file), projects: [], isIgnored: () => false, emitLegacyScripts: true };
	return readProjectFile(file, context);
}

export function readProject(projectFile: string): Tree {
	return readNamedProject(projectFile)[1];
}
