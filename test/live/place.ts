import * as Services from "@rbxts/services";
import { Scratch } from "../simulator/scratch";

/** `run.luau` sets this only when it is given an experience, because the live specs write to its real data. */
export const IS_LIVE = (_G as { SafeDataStoreLive?: boolean }).SafeDataStoreLive === true;

/** Removed keys stay in listings for 30 days, so no run can reuse another's store. */
export const SCRATCH_STORE = `SafeDataStoreScratch_${os.time()}_${new Random().NextInteger(1000, 9999)}`;

let scopes = 0;

/** Runs `work` in a new scope of the scratch store, and removes the keys that it notes. */
export function withScratch<T>(work: (scratch: Scratch) => T): T {
	scopes += 1;
	return new Scratch(Services.DataStoreService, SCRATCH_STORE, `live${scopes}`, task.wait).use(work);
}

/** Starts `count` copies of `work` side by side, and yields for all of them. It throws if one did. */
export function together(count: number, work: (index: number) => unknown): void {
	let running = count;
	let problem: string | undefined;
	for (const index of $range(1, count)) {
		task.spawn(() => {
			const [ok, thrown] = pcall(work, index);
			if (!ok) problem ??= tostring(thrown);
			running -= 1;
		});
	}
	while (running > 0) task.wait();
	if (problem !== undefined) error(problem, 0);
}
