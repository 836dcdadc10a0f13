import { Scratch } from "../../simulator/scratch";

/** Something that Roblox does not document. `observe` says what it saw, and no answer is a failure. */
export interface Probe {
	readonly question: string;
	readonly observe: (scratch: Scratch) => string;
}

export function notSettled(reason: string): string {
	return `Not settled: ${reason}`;
}
