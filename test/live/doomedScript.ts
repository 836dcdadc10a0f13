import * as Services from "@rbxts/services";

const SECONDS_TO_START = 2;

let pending: (() => unknown) | undefined;

/** What `caller.server.ts` does. */
export function runPending(): void {
	const work = pending;
	pending = undefined;
	work?.();
}

/**
 * Runs `work` in a new Script, which is destroyed a frame later. It answers false where scripts do not start, as in
 * Studio's edit mode.
 */
export function inDoomedScript(work: () => unknown): boolean {
	const caller = script.Parent!.WaitForChild("caller").Clone();
	pending = work;
	caller.Parent = Services.ServerScriptService;
	let waited = 0;
	while (pending !== undefined && waited < SECONDS_TO_START) waited += task.wait();
	const hasRun = pending === undefined;
	pending = undefined;
	caller.Destroy();
	return hasRun;
}
