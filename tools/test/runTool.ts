import { execFile, spawnSync } from "node:child_process";
import { fromRoot, ROOT } from "../paths";

function invocation(name: string, args: readonly string[], env: NodeJS.ProcessEnv) {
	const command = ["--import", "tsx", fromRoot("tools", `${name}.ts`), ...args];
	return [process.execPath, command, { cwd: ROOT, encoding: "utf8", env: { ...process.env, ...env } }] as const;
}

/** Runs one of the commands in `tools`, as its npm script does. */
export function runTool(name: string, args: readonly string[], env: NodeJS.ProcessEnv = {}) {
	const run = spawnSync(...invocation(name, args, env));
	return { status: run.status, output: run.stdout + run.stderr };
}

/** The same, for a test whose own process has to answer the command meanwhile. */
export function startTool(name: string, args: readonly string[], env: NodeJS.ProcessEnv) {
	return new Promise<ReturnType<typeof runTool>>((resolve) => {
		const child = execFile(...invocation(name, args, env), (_error, stdout, stderr) =>
			resolve({ status: child.exitCode, output: stdout + stderr }),
		);
	});
}
