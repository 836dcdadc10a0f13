import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { readText } from "../build/tree";
import { generateLuauTypes, TYPES_FILE } from "../luauTypes/generate";
import { loadSources } from "../luauTypes/sources";
import { fromRoot } from "../paths";
import { analyse } from "./analyse";

const LUAU = readText(fromRoot(TYPES_FILE)).replaceAll("\r\n", "\n");

/** The types, were this at the end of the entry module. */
function generateWith(addition: string): string {
	return generateLuauTypes(loadSources((file, text) => (file === "src/index.ts" ? text + addition : text)));
}

describe("the Luau types", () => {
	it("are what `npm run build:types` writes", () => {
		assert.equal(LUAU, generateLuauTypes(loadSources()));
	});

	it("follow a change to the type of one field", () => {
		const retype = (file: string, text: string) =>
			file === "src/scheduler/call.ts" ? text.replace("timeout?: number", "timeout?: boolean") : text;
		assert.match(generateLuauTypes(loadSources(retype)), /^export type GetOptions = \{[^}]*timeout: boolean\?/m);
	});

	it("take in a new function, with the types that it uses", () => {
		const luau = generateWith(`
			interface Base { readonly end?: readonly [number, string] }
			/** A board. */
			export interface Board<T> extends Base {
				top(count?: number): Map<string, T>;
				readonly onTop?: (names: ReadonlySet<string>, ...rest: number[]) => void;
				readonly order: "up" | "down" | false;
			}
			export function getBoard<T extends object>(options: Pick<Base, "end">): Board<T> { throw options; }`);
		const board = `--- A board.
export type Board<T = any> = {
	top: (self: Board<T>, count: number?) -> { [string]: T },
	onTop: ((names: { [string]: boolean }, ...number) -> ())?,
	order: false | "up" | "down",
	["end"]: { number | string }?,
}`;
		assert.equal(/--- A board.[^]*?\n}/.exec(luau)?.[0], board);
		assert.doesNotThrow(() => analyse(luau, `print(SafeDataStore.getBoard({}):top(3).alice)`));
	});

	it("name a type that Luau has nothing for", () => {
		assert.throws(
			() => generateWith("export interface Odd<T> { name: keyof T }"),
			/Odd uses keyof T.*overrides.ts/,
		);
	});

	for (const solver of ["new", "old"]) {
		it(`accept ordinary use under the ${solver} solver`, () => {
			assert.doesNotThrow(() => analyse(LUAU, readText(fromRoot("test/types/use.luau")), { solver }));
		});
	}

	const store = `local coins = SafeDataStore.getStore("Coins") :: SafeDataStore.Store<number>\n`;
	for (const wrong of [
		`coins:set(1, "many")`,
		`print(coins:get(1).value)`,
		`coins:get(1, { priority = "urgent" })`,
		`coins:get(1, { timeout = true })`,
		`SafeDataStore.testing.createWorld():advance("a day")`,
	]) {
		it(`refuse ${wrong}`, () => assert.throws(() => analyse(LUAU, store + wrong), /game.luau\(4,\d+\): TypeError/));
	}
});
