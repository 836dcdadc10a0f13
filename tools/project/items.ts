import { mount, type Item, type Properties, type Tree } from "../build/tree";
import { asObject, optionalString, plainValues } from "./json";

/** What a project node, a meta file or a JSON model says about an instance. */
export interface Description {
	readonly className?: string;
	readonly properties?: unknown;
	readonly attributes?: unknown;
}

const RUN_CONTEXTS = ["Legacy", "Server", "Client", "Plugin"];

/** A model of one instance. */
export function single(className: string, file: string, source = ""): Tree {
	return [{ path: [], className, file, source }];
}

/** Roblox keeps `Enabled` and `Disabled` as one fact, and a file may give an enum as its number. */
function settled({ Name: _name, Source: _source, ...properties }: Properties): Properties {
	const { Enabled, Disabled, RunContext } = properties;
	const enabled = typeof Disabled === "boolean" ? !Disabled : Enabled;
	return {
		...properties,
		...(typeof enabled === "boolean" && { Enabled: enabled, Disabled: !enabled }),
		...(typeof RunContext === "number" && { RunContext: RUN_CONTEXTS[RunContext] ?? "Legacy" }),
	};
}

/** Applies a description to the root of a model. */
export function describe([root, ...rest]: Tree, { className, properties, attributes }: Description): Tree {
	const given = plainValues(properties);
	const merged = { ...root!.properties, ...settled(given) };
	const isForClients = merged.RunContext === "Client" || merged.RunContext === "Plugin";
	const described: Item = {
		...root!,
		className: isForClients ? "LocalScript" : (className ?? root!.className),
		source: typeof given.Source === "string" ? given.Source : root!.source,
		properties: merged,
		attributes: { ...root!.attributes, ...plainValues(attributes) },
	};
	return [described, ...rest];
}

/** The content of a `.model.json` file, whose field names may start with a capital. */
export function fromJsonModel(json: unknown, file: string): Tree {
	const node = asObject(json, `Each instance in ${file}`);
	const field = (from: typeof node, name: string) => from[name] ?? from[name[0]!.toUpperCase() + name.slice(1)];
	const className = optionalString(field(node, "className"), `className in ${file}`) ?? "Folder";
	const children = [field(node, "children") ?? []].flat().flatMap((child) => {
		const model = fromJsonModel(child, file);
		const name = optionalString(field(child as typeof node, "name"), `name in ${file}`);
		return mount(model, [name ?? model[0]!.className]);
	});
	const description = { properties: field(node, "properties"), attributes: field(node, "attributes") };
	return [...describe(single(className, file), description), ...children];
}
