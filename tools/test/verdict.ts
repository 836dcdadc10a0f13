import type { Engine } from "../roblox/engine";
import { runOnEngine } from "../roblox/runOnEngine";

/** What `npm run test:roblox` would print and decide, with this engine. */
export async function verdictOn(engine: Engine, filter = ""): Promise<{ passed: boolean; output: string }> {
	const lines: string[] = [];
	const passed = await runOnEngine(engine, filter, (line) => lines.push(line));
	return { passed, output: lines.join("\n") };
}
