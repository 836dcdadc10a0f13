import ts from "typescript";
import type { Sources } from "./sources";
import { Translator } from "./translator";

export const TYPES_FILE = "luau/init.luau";

const HEADER = `--!strict
-- The root of the model. roblox-ts emits no Luau types, so \`npm run build:types\` writes this file from the TypeScript.
`;

const FOOTER = `-- Wally's link gives only what the root returns, so the simulator is a field, which loads when it is first read.
local function loadTesting(_, name: string): unknown
	return if name == "testing" then require(script.src.testing) else nil
end

local module: any = setmetatable(table.clone(require(script.src)), { __index = loadTesting })
return module :: Module
`;

/** The text of `TYPES_FILE`: every type that the two entries export, and the others that those are made of. */
export function generateLuauTypes({ checker, exportsOf }: Sources): string {
	const [main, testing] = [exportsOf("src/index.ts"), exportsOf("src/testing/index.ts")];
	const exported = new Set(
		[...main.values(), ...testing.values()].filter(({ flags }) => flags & ts.SymbolFlags.Type),
	);

	const names = new Map<ts.Symbol, string>();
	const nameOf = (symbol: ts.Symbol): string => {
		if (!names.has(symbol)) {
			const twins = [...names.keys()].filter(({ name }) => name === symbol.name).length;
			names.set(symbol, twins === 0 ? symbol.name : `${symbol.name}${twins + 1}`);
		}
		return names.get(symbol)!;
	};
	exported.forEach(nameOf);
	const translator = new Translator(checker, nameOf);

	const functionsOf = (entry: typeof main) =>
		[...entry]
			.filter(([, { flags }]) => flags & (ts.SymbolFlags.Variable | ts.SymbolFlags.Function))
			.map(([name, symbol]) =>
				translator.field(name, symbol, translator.translate(checker.getTypeOfSymbol(symbol))),
			)
			.join("");
	const entries = [
		`--- The simulator, for a game's own tests.\nexport type Testing = {\n${functionsOf(testing)}}\n`,
		`type Module = {\n${functionsOf(main)}\ttesting: Testing,\n}\n`,
	];

	// Translating adds to `names`, and the loop goes on to those too.
	const declarations: string[] = [];
	for (const [symbol, name] of names) {
		const parameters = translator.parametersOf(symbol).filter(({ isList }) => !isList);
		const generics = parameters.map(({ type }) => `${type.symbol.name} = any`).join(", ");
		const head = `${exported.has(symbol) ? "export " : ""}type ${name}${generics && `<${generics}>`}`;
		declarations.push(`${translator.comment(symbol)}${head} = ${translator.definition(symbol)}\n`);
	}
	return [HEADER, ...declarations, ...entries, FOOTER].join("\n");
}
