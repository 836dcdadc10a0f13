import path from "node:path";
import ts from "typescript";
import { fromRoot } from "../paths";

export interface Sources {
	readonly checker: ts.TypeChecker;
	/** What a source file exports, by name. A re-export is followed to its declaration. */
	readonly exportsOf: (file: string) => Map<string, ts.Symbol>;
}

/** The module's TypeScript. `edit` may change the text of any file, named by its path in the checkout. */
export function loadSources(edit: (file: string, text: string) => string = (_, text) => text): Sources {
	const config: unknown = ts.readConfigFile(fromRoot("tsconfig.json"), ts.sys.readFile).config;
	const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, fromRoot());
	const host = ts.createCompilerHost(options);
	host.readFile = (file) => {
		const text = ts.sys.readFile(file);
		return text && edit(path.relative(fromRoot(), file).replaceAll(path.sep, "/"), text);
	};
	const program = ts.createProgram(fileNames, options, host);
	const checker = program.getTypeChecker();
	const declared = (symbol: ts.Symbol) =>
		symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
	const exportsOf = (file: string) => {
		const module = checker.getSymbolAtLocation(program.getSourceFile(fromRoot(file))!)!;
		return new Map(checker.getExportsOfModule(module).map((symbol) => [symbol.name, declared(symbol)]));
	};
	return { checker, exportsOf };
}
