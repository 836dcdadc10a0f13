// What this benchmark hands to `tools/bench`. Node.js compiles this file too, so it holds only types.
import type { Spread } from "../figures";

export type Contender = "safe" | "plain";
export type Spreading = "even" | "longTailed" | "tied";

export interface FleetFigures {
	readonly hotKey: {
		readonly asked: number;
		readonly failed: number;
		readonly unknown: number;
		/** The stored total, less the calls that were told of a success. */
		readonly surplus: number;
		readonly wait: Spread;
	};
	readonly counter: {
		readonly added: number;
		/** What a new server reads at the end. */
		readonly total: number;
		/** The most seconds by which a read lagged behind the adds. */
		readonly behind: number;
		readonly requestsPerMinute: number;
		readonly keyThrottles: number;
	};
	readonly ranks: {
		/** As a share of the true rank. */
		readonly worstError: number;
		readonly mostRequests: number;
		readonly slowest: number;
	};
}

export interface Input {
	readonly trial: keyof FleetFigures;
	readonly contender: Contender;
	readonly seed: number;
	/** Servers, or for `ranks`, scores. */
	readonly size: number;
	readonly spreading?: Spreading;
	/** Whether a fifth of the writes fail. */
	readonly isRough?: boolean;
}
