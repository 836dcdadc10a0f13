import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { readRobloxFile, rojoBuild } from "../build/rojo";
import { isScript, type Tree } from "../build/tree";
import { readBinaryModel } from "../project/rbxm";
import { readProject } from "../project/readProject";
import { scratchDirectory, writeFiles } from "../scratch";

const json = JSON.stringify;
const inPlace = (tree: object) => json({ name: "Game", tree: { $className: "DataModel", ServerStorage: tree } });

/** The source of a JSON module is Rojo's own wording, so it is left out. */
function scriptsOf(tree: Tree): string[] {
	const text = (source: string) => (source.startsWith("return {") ? "data" : source);
	return tree
		.filter(isScript)
		.map(({ className, path, source }) => `${className} ${path.join("/")}: ${text(source)}`)
		.sort();
}

describe("a Rojo project", () => {
	const directory = writeFiles(scratchDirectory(), {
		"default.project.json": `// A comment.\n${json({
			name: "Game",
			globIgnorePaths: ["**/package.json", "src/*.draft.luau"],
			tree: {
				$className: "DataModel",
				ServerScriptService: {
					Game: { $path: "src", Extra: { $path: "extra.server.lua" } },
					Nested: { $path: "library" },
					Binary: { $path: "built.rbxm" },
					Absent: { $path: { optional: "absent" } },
				},
			},
		})}`,
		"extra.server.lua": "-- extra",
		"src/init.server.luau": "-- main",
		"src/my shop.test.luau": "-- é",
		"src/hud.client.luau": "-- client",
		"src/deep/idea.draft.luau": "-- ignored",
		"src/deep/package.json": "{}",
		"src/deep/prices.json": `{ "sword": 60 }`,
		"src/notes.md": "",
		"src/off.server.luau": "-- off",
		"src/off.meta.json": json({ properties: { Disabled: true }, attributes: { Worth: { Float64: 5 } } }),
		"src/Coin/init.meta.json": json({ className: "Model" }),
		"src/Coin/spin.server.luau": "-- spin",
		"src/Remotes.model.json": json({ ClassName: "Folder", Children: [{ Name: "Buy", ClassName: "RemoteEvent" }] }),
		"src/vendored/default.project.json": json({ name: "Renamed", tree: { $path: "lib" } }),
		"src/vendored/lib/init.lua": "-- vendored",
		"library/default.project.json": json({ name: "Library", tree: { $path: "lib" } }),
		"library/lib/init.luau": "-- library",
		"library/lib/a/off.server.luau": "-- a ".repeat(500),
		"library/lib/a/off.meta.json": json({ properties: { Disabled: true } }),
		"library/unused.luau": "-- unused",
	});
	const binary = rojoBuild(path.join(directory, "library"), path.join(directory, "built.rbxm"));
	const tree = readProject(path.join(directory, "default.project.json"));
	const at = (name: string) => tree.find((item) => item.path.join("/") === `ServerScriptService/${name}`);

	it("has the scripts that Rojo builds", () => {
		const built = readRobloxFile(rojoBuild(directory, path.join(directory, "game.rbxl")));
		assert.equal(built.length, 11);
		assert.deepEqual(scriptsOf(tree), scriptsOf(built));
	});

	it("has the classes, properties and attributes that its files give", () => {
		assert.equal(at("Game/Coin")?.className, "Model");
		assert.equal(at("Game/Remotes/Buy")?.className, "RemoteEvent");
		assert.equal(at("Game/deep/prices")?.source, `return {["sword"]=60}`);
		assert.deepEqual(at("Game/off")?.attributes, { Worth: 5 });
		for (const name of ["Game/off", "Binary/a/off"]) assert.equal(at(name)?.properties?.Enabled, false);
	});

	it("refuses a binary model that is cut short", () => {
		const cut = path.join(scratchDirectory(), "cut.rbxm");
		writeFileSync(cut, readFileSync(binary).subarray(0, 200));
		assert.throws(() => readBinaryModel(cut, "cut.rbxm"), /cut.rbxm is not a whole binary Roblox model/);
	});

	it("says which files it does not read", (context) => {
		const warn = context.mock.method(console, "warn", () => {});
		const project = json({ name: "Game", syncRules: [], tree: { $path: "src" } });
		const files = { "default.project.json": project, "src/Map.rbxmx": "", "src/prices.toml": "" };
		const [, , prices] = readProject(path.join(writeFiles(scratchDirectory(), files), "default.project.json"));
		assert.match(
			warn.mock.calls.map((call) => call.arguments[0]).join(),
			/syncRules.*Map.rbxmx is an empty folder/,
		);
		assert.match(prices!.source, /^error\("src\/prices.toml cannot be required/);
	});

	const refusals: [name: string, project: string, message: RegExp][] = [
		["broken JSON", `{\n"name": "Game"\n"tree": {} }`, /project.json:3 is not valid JSON.*CommaExpected/],
		["no tree", "{}", /The tree in .* must be a JSON object/],
		["a missing path", inPlace({ $path: "Packages" }), /ServerStorage in .* is Packages, which does not exist/],
		["a path that is no string", inPlace({ $path: 5 }), /\$path of ServerStorage .* must be a string/],
		["a project within itself", inPlace({ $path: "." }), /includes itself/],
	];
	for (const [name, project, message] of refusals) {
		it(`is refused for ${name}`, () => {
			const broken = writeFiles(scratchDirectory(), { "default.project.json": project });
			assert.throws(() => readProject(path.join(broken, "default.project.json")), message);
		});
	}
});
