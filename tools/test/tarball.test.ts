import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { buildModel } from "../build/compile";
import { readRobloxFile, rojoBuild } from "../build/rojo";
import { readText, type Tree } from "../build/tree";
import { fromRoot, ROOT } from "../paths";
import { valuesIn, type Outcome } from "../play/play";
import { runProgram } from "../programs";
import { scratchDirectory, writeFiles } from "../scratch";
import { installPacked, type Runner } from "./installPacked";
import { playCleanly, printed } from "./playCleanly";

interface PlayerData {
	readonly coins: number;
	readonly pets: Record<string, { xp: number }>;
}

function dataIn(outcome: Outcome): PlayerData[] {
	const profiles = [...valuesIn<{ data: PlayerData }>(outcome, "Players")];
	return profiles.sort(([a], [b]) => Number(a) - Number(b)).map(([, { data }]) => data);
}

const project = scratchDirectory();
let runner: Runner;

before(() => {
	for (const name of ["src", ".npmrc", "package.json", "tsconfig.json", "default.project.json"]) {
		cpSync(fromRoot("examples/typescript", name), path.join(project, name), { recursive: true });
	}
	runner = installPacked(project, [".", "./runner"]);
});

describe("the library, installed from a git URL", () => {
	const LIBRARY = "node_modules/@rbxts/safe-datastore";

	/** The checkout as it is now, with what is not yet committed, and with nothing built or installed. */
	function commitCheckout(): string {
		const repository = scratchDirectory();
		const git = (...args: string[]) => runProgram("git", ["--git-dir", repository, ...args]);
		git("init", "--bare");
		git("--work-tree", ROOT, "add", "--all");
		const tester = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
		const commit = git(...tester, "commit-tree", git("write-tree").trim(), "-m", "The checkout");
		git("update-ref", "HEAD", commit.trim());
		return repository;
	}

	function filesOf(game: string): Record<string, string> {
		const files = readdirSync(path.join(game, LIBRARY), { recursive: true, withFileTypes: true })
			.filter((entry) => entry.isFile())
			.map(({ parentPath, name }) => path.join(parentPath, name));
		return Object.fromEntries(files.map((file) => [path.relative(game, file), readText(file)]));
	}

	it("is compiled as it installs, into the very files of the tarball, and brings its dependencies", () => {
		const game = writeFiles(scratchDirectory(), { "package.json": "{}" });
		runProgram("npm", ["install", "--prefer-offline", `git+${pathToFileURL(commitCheckout())}`], game);
		const { main, dependencies } = JSON.parse(readText(fromRoot("package.json"))) as {
			main: string;
			dependencies: object;
		};
		assert.match(readText(path.join(game, LIBRARY, main)), /^-- Compiled with roblox-ts/);
		assert.deepEqual(filesOf(game), filesOf(project));
		for (const name of Object.keys(dependencies)) assert(existsSync(path.join(game, "node_modules", name)), name);
	});
});

describe("the TypeScript example, installed from the tarballs outside the checkout", () => {
	const model = buildModel();
	let game: Tree;

	before(() => {
		runProgram("npm", ["run", "build"], project);
		game = readRobloxFile(rojoBuild(path.join(project, "default.project.json"), path.join(project, "game.rbxl")));
	});

	it("sells each player what they can afford, once, while writes fail", async () => {
		const outcome = await playCleanly(model, game, { only: ["shoppers"], players: 20 });
		const wallets = [...valuesIn(outcome, "Wallets").values()];
		assert.deepEqual(wallets, Array(40).fill({ coins: 25, items: ["sword", "potion"] }));
		assert.equal(printed(outcome, /cannot afford/).length, 40);
		assert(outcome.counters.every(({ faults }) => faults > 0));
	});

	it("moves each gift's coins to its receiver once, on whichever server", async () => {
		const outcome = await playCleanly(model, game, { only: ["gifts"] });
		assert.equal(printed(outcome, /sent a gift/).length, 9);
		assert.deepEqual(
			dataIn(outcome).map(({ coins, pets }) => [coins, Object.keys(pets).length]),
			[[145, 1], ...Array(9).fill([95, 1])],
		);
	});

	it("sells pets, and keeps each of them and every coin", async () => {
		const outcome = await playCleanly(model, game, { only: ["trading"] });
		const data = dataIn(outcome);
		assert.equal(printed(outcome, /: sold$/).length, 8);
		assert.deepEqual(data[0], {
			coins: 70,
			pets: { "starter-1": { kind: "cat", xp: 0 }, "starter-2": { kind: "cat", xp: 1 } },
		});
		assert.deepEqual(
			data.map(({ coins, pets }) => [coins, Object.keys(pets).length]),
			Array(2)
				.fill([
					[70, 2],
					[100, 1],
					[100, 1],
					[100, 1],
					[130, 0],
				])
				.flat(),
		);
	});

	it("grants each purchase once", async () => {
		const outcome = await playCleanly(model, game, { only: ["purchases"], buy: 123456 });
		assert.deepEqual(
			dataIn(outcome).map(({ coins }) => coins),
			Array(10).fill(600),
		);
	});

	it("keeps each round's coin across teleports, and plays on after one that fails", async () => {
		const outcome = await playCleanly(model, game, { only: ["teleports"] });
		assert(outcome.moves > 20 && printed(outcome, /stays here/).length > 0);
		const rounds = printed(outcome, /Player(\d+) finished a round/).map(Number);
		assert(rounds.length >= 40);
		assert.deepEqual(
			dataIn(outcome).map(({ coins }) => coins - 100),
			Array.from({ length: 10 }, (_, index) => rounds.filter((userId) => userId === index + 1).length),
		);
	});

	it("falls back to memory in an unpublished place", async () => {
		const outcome = await playCleanly(model, game, {
			only: ["shoppers"],
			servers: 1,
			players: 1,
			studio: "unpublished",
		});
		assert.equal(outcome.log.filter(({ level }) => level === "warn").length, 1);
		assert.deepEqual(printed(outcome, /sword: (.*)/).flat(), ["It is yours.", "You cannot afford it."]);
		assert.deepEqual(outcome.keys, []);
	});
});

describe("the installed runner, in a roblox-ts game", () => {
	it("runs the game's tests, with no compiling once that is done", (context) => {
		runProgram("npm", ["run", "build"], project);
		const began = performance.now();
		const { status, output } = runner(project);
		context.diagnostic(`${Math.round(performance.now() - began)} ms`);
		assert.equal(status, 0, output);
		assert.match(output, /^(passed: .*\n){4}2 passed, 0 failed\n$/);
	});

	it("plays the scripts that are named", () => {
		const { status, output } = runner(project, "play", "src/purchases.server.ts", "--buy", "123456");
		assert.equal(status, 0, output);
		assert.equal(output.match(/^Players +\d+ +profile .*"coins":600/gm)?.length, 10);
		assert.doesNotMatch(output, /Wallets|Journals/);
	});

	it("follows the game's own packages and import paths, and compiles what has changed", () => {
		runProgram("npm", ["install", "--prefer-offline", "@rbxts/testez@0.4.2-ts.0", "@rbxts/lapis@0.3.8"], project);
		const spec = `/// <reference types="@rbxts/testez/globals" />
			import { createCollection } from "@rbxts/lapis";
			import { START } from "shared/rules";
			export = () => it("opens a document", () => {
				const document = createCollection("Old", { defaultData: { coins: START } }).load("1").expect();
				expect(document.read().coins).to.equal(7);
			});`;
		writeFiles(project, {
			"tsconfig.json": readText(path.join(project, "tsconfig.json")).replace(
				`"rootDir"`,
				`"baseUrl": "src", "incremental": true, "tsBuildInfoFile": "out/tsconfig.tsbuildinfo", "rootDir"`,
			),
			"src/shared/rules/index.ts": "export const START = 7;",
			"src/old/old.spec.ts": spec,
		});
		assert.deepEqual(runner(project, "a document"), {
			status: 0,
			output: "Compiling with roblox-ts...\n1 passed, 0 failed\n",
		});

		writeFiles(project, { "src/shared/rules/index.ts": "export const START = 8;" });
		assert.equal(runner(project, "a document", "--no-compile").status, 0);
		const failed = runner(project, "a document");
		assert.equal(failed.status, 1);
		assert.match(failed.output, /FAILED .*old opens a document\n.*out\/old\/old.spec.luau:\d+: Expected value "7"/);

		rmSync(path.join(project, "src/old/old.spec.ts"));
		assert.match(runner(project).output, /^Compiling[^]*\n2 passed, 0 failed\n$/);
		assert.doesNotMatch(runner(project).output, /Compiling/);
	});

	it("shows a type error, each time, and runs nothing", () => {
		writeFiles(project, { "src/shared/rules/index.ts": `export const START: number = "many";` });
		for (const { status, output } of [runner(project), runner(project)]) {
			assert.equal(status, 1);
			assert.match(output, /index.ts:1:14 - error TS2322/);
			assert.doesNotMatch(output, /passed/);
		}
	});
});
