import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { it } from "node:test";
import { commandLine, scratchFolder } from "./support/commandLine";
import { blocksOf, MANUAL } from "./support/manual";

const ROOT = join(__dirname, "../..");

function wordsOf(line: string): string[] {
	return [...line.matchAll(/'([^']*)'|(\S+)/g)].map(([, quoted, bare]) => quoted ?? bare ?? "");
}

it("runs every command of the manual against the stand-in, with no key", async (t) => {
	const commands = blocksOf("sh")
		.flatMap((block) => block.split("\n"))
		.flatMap((line) => /^(?:npm run cloud --|safe-datastore) (.*)/.exec(line)?.[1] ?? [])
		.map(wordsOf);
	const [standIn = [], ...rest] = commands;
	assert.equal(standIn[0], "stand-in");

	const script = (await import(join(ROOT, "package.json"))) as { scripts: { cloud: string } };
	const args = [...wordsOf(script.scripts.cloud).slice(1), ...standIn, "--port", "0", "--json"];
	const server = spawn(process.execPath, args, { cwd: ROOT, stdio: ["ignore", "pipe", "inherit"] });
	t.after(() => server.kill());
	const [line] = (await once(createInterface(server.stdout), "line")) as [string];
	const { run, write } = commandLine(scratchFolder(t), (JSON.parse(line) as { baseUrl: string }).baseUrl);

	for (const code of blocksOf("js")) write(/^\/\/ (\S+)/.exec(code)?.[1] ?? "", code);
	write("sample.jsonl", blocksOf("jsonl").join(""));
	for (const command of [...rest, ["import", "Coins", "sample.jsonl"]]) {
		const comment = command.includes("#") ? command.splice(command.indexOf("#")) : [];
		const { code, stdout, stderr } = await run(...command);
		assert.equal(
			code,
			Number(/^# exits with (\d)/.exec(comment.join(" "))?.[1] ?? 0),
			`${command.join(" ")}: ${stderr}`,
		);
		if (command.includes("grant.mjs") && !command.includes("--apply")) {
			assert(blocksOf("text").includes(stdout), `the manual does not show this output:\n${stdout}`);
		}
	}

	const help = (await run("--help")).stdout;
	const shown = new Set(commands.map(([name]) => name));
	for (const [, name] of help.matchAll(/^ {2}(?!help)([a-z][\w-]+) /gm))
		assert(shown.has(name), `${name} is not shown`);
	for (const [flag] of help.matchAll(/--(?!help)[\w-]+/g)) assert(MANUAL.includes(flag), `${flag} is not described`);
});
