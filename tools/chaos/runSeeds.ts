import { availableParallelism } from "node:os";
import type { Tree } from "../build/tree";
import type { RunOptions } from "../vm/run";
import { runEntry } from "../vm/runEntry";

/** `Summary` of test/chaos/findings.ts, as JSON. */
export interface Summary {
	readonly counts: Record<string, number>;
	readonly exceptions: Record<string, number>;
	readonly violations: { readonly seed: number; readonly rule: string; readonly message: string }[];
}

/** `Input` of test/chaos/main.ts. */
interface Input {
	readonly seeds: readonly number[];
	readonly trace?: boolean;
	readonly stopAt?: string;
	readonly only?: string;
}

export function seedsFrom(first: number, count: number): number[] {
	return Array.from({ length: count }, (_, index) => first + index);
}

export function runSeeds(tree: Tree, input: Input, options: RunOptions): Promise<Summary> {
	return runEntry(tree, "test/chaos/main", input, options);
}

/** Keeps every core busy with the jobs that `take` hands out, until it has none. */
export async function onEveryCore(take: () => Promise<void> | undefined): Promise<void> {
	const work = async () => {
		for (let job = take(); job !== undefined; job = take()) await job;
	};
	await Promise.all(Array.from({ length: availableParallelism() }, work));
}

export function addTo(total: Summary, part: Summary): void {
	for (const table of ["counts", "exceptions"] as const) {
		for (const [name, count] of Object.entries(part[table])) total[table][name] = (total[table][name] ?? 0) + count;
	}
	total.violations.push(...part.violations);
}
