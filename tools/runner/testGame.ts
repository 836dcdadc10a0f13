import type { Item, Tree } from "../build/tree";
import { Failure } from "../command";
import { withSimulator } from "../play/play";
import { runTests, type SpecOptions, type SpecReport } from "../specs/runSpecs";

/** Where npm and Wally put packages, which may bring tests of their own. */
const DEPENDENCY = /(^|\/)(node_modules|_Index)\//;

function modulesEndingIn(game: Tree, ending: string): Item[] {
	return game.filter(
		({ className, path, file }) =>
			className === "ModuleScript" && path.at(-1)!.endsWith(ending) && !DEPENDENCY.test(file),
	);
}

/** Runs a game's `.test` modules and its TestEZ specs, on the simulator of `model`. */
export function testGame(model: Tree, game: Tree, { filter = "", ...options }: SpecOptions): Promise<SpecReport> {
	const [tests, specs] = [modulesEndingIn(game, ".test"), modulesEndingIn(game, ".spec")];
	if (tests.length + specs.length === 0) {
		throw new Failure("The Rojo project has no module whose name ends in .test or .spec, as in shop.test.luau.");
	}
	const testez = game.find(({ path }) => path.at(-1) === "TestBootstrap")?.path.slice(0, -1);
	if (specs.length > 0 && testez === undefined) {
		throw new Failure(
			`${specs[0]!.file} is a TestEZ spec, and the Rojo project has no TestEZ. Install @rbxts/testez, or roblox/testez with Wally.`,
		);
	}
	const args = {
		filter,
		testez,
		tests: tests.map(({ file, path }) => ({ file, path })),
		specs: specs.map(({ path }) => path),
	};
	return runTests({ tree: withSimulator(model), game, program: "gameTests", args }, options);
}
