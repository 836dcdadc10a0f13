/** What the checker verifies: the promises, and what profiles add to them. */
export type Rule =
	| "atMostOnce"
	| "inOrder"
	| "sameValue"
	| "yourData"
	| "insideBudget"
	| "answers"
	| "shutdown"
	| "oneWriter"
	| "savesKept"
	| "purchasesOnce"
	| "messagesOnce"
	| "giftsOnce"
	| "tradesWhole"
	| "lifeCycle"
	| "erased"
	| "oneHistory";

/** The situations that no client of Roblox's API can guard against. docs/chaos.md says how each is recognised. */
export type Exception =
	| "lateRemoval"
	| "lateFirstWrite"
	| "firstWriteRace"
	| "engineRepeat"
	| "staleMetadata"
	| "valueRestored"
	| "holderCutOff"
	| "failedShutdown";

export interface Violation {
	readonly seed: number;
	readonly rule: Rule;
	readonly message: string;
}

/** The outcome of some seeds. It travels to Node as JSON. */
export interface Summary {
	readonly counts: Record<string, number>;
	readonly exceptions: Partial<Record<Exception, number>>;
	readonly violations: Violation[];
}

/** Adds one seed's findings to a summary. */
export class Findings {
	public constructor(
		private readonly summary: Summary,
		private readonly seed: number,
		private readonly onExcused: (line: string) => void,
	) {}

	public count(what: string, amount = 1): void {
		this.summary.counts[what] = (this.summary.counts[what] ?? 0) + amount;
	}

	/** Records a broken rule, unless the log shows one of the exceptions. */
	public report(rule: Rule, message: string, exception?: Exception): void {
		const { exceptions, violations } = this.summary;
		if (exception === undefined) {
			violations.push({ seed: this.seed, rule, message });
		} else {
			exceptions[exception] = (exceptions[exception] ?? 0) + 1;
			this.onExcused(`excused as ${exception}: ${message}`);
		}
	}
}
