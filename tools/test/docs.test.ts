import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import MarkdownIt from "markdown-it";
import { buildModel } from "../build/compile";
import { readText, type Item, type Tree } from "../build/tree";
import { fromRoot } from "../paths";
import { luauGame } from "../play/luauPlace";
import { DEFAULT_SESSION, play } from "../play/play";
import { compileGame } from "../play/typescriptPlace";

interface Sample {
	/** The page and the line: "api-line12". */
	readonly name: string;
	readonly source: string;
}

/** The samples of the Open Cloud page are Node.js programs, which the `cloud` workspace tests. */
const PAGES = ["README.md", ...readdirSync(fromRoot("docs")).map((name) => `docs/${name}`)].filter(
	(page) => page.endsWith(".md") && page !== "docs/open-cloud.md",
);

function samplesIn(languages: RegExp): Sample[] {
	return PAGES.flatMap((page) =>
		new MarkdownIt()
			.parse(readText(fromRoot(page)), {})
			.filter(({ type, info }) => type === "fence" && languages.test(info))
			.map(({ map, content }) => ({ name: `${path.parse(page).name}-line${map![0] + 1}`, source: content })),
	);
}

const model = buildModel();

/** Runs each sample alone. One player is there from the start and another joins, so both ways of finding one work. */
async function assertAllRun(samples: readonly Sample[], game: Tree): Promise<void> {
	assert(samples.length > 0);
	const session = { ...DEFAULT_SESSION, servers: 1, playersAtStart: 1, players: 1, faultRate: 0 };
	const outcomes = await play(
		model,
		game,
		samples.map(({ name }) => ({ ...session, only: [name] })),
	);
	assert.equal(outcomes.flatMap(({ errors }) => errors).join("\n\n"), "");
}

describe("the samples in the README and the docs", () => {
	it("compile and run, in TypeScript", async () => {
		const samples = samplesIn(/^(ts|typescript)\b/);
		const sources = samples.map(({ name, source }) => [`${name}.server.ts`, source]);
		await assertAllRun(samples, compileGame(Object.fromEntries(sources)));
	});

	it("run, in Luau", async () => {
		const samples = samplesIn(/^luau?\b/);
		const scripts = samples.map(({ name, source }): Item => ({
			path: [name],
			className: "Script",
			file: `${name}.luau`,
			source,
		}));
		await assertAllRun(samples, luauGame(model, scripts));
	});
});
