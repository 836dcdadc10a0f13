import type { StartOptions } from "../../src";
import { createWorld, Faults, WorldSettings } from "../../src/testing";
import { Dice, weighted } from "./dice";

/** `calm` has no faults, outages or throttles, so there the checker also demands that calls succeed. */
export type Weather = "calm" | "rough" | "stormy";

/** Everything about a run that is settled before it starts. */
export interface Climate {
	readonly weather: Weather;
	/** Whether servers have too little budget for their calls. */
	readonly scarce: boolean;
	readonly settings: Partial<WorldSettings>;
	readonly start: StartOptions;
}

const WEATHERS = weighted<Weather>([1, "calm"], [2, "rough"], [3, "stormy"]);

function drawFaults(dice: Dice, weather: Weather): Faults {
	if (weather === "calm") return {};
	const most = weather === "rough" ? 0.08 : 0.2;
	const rate = (share = 1) => (dice.chance(0.8) ? dice.between(0, most * share) : 0);
	return {
		reads: { failBefore: rate(), lostReply: rate(0.3), hang: rate(0.15) },
		writes: { failBefore: rate(), lostReply: rate(), lateCommit: rate(), hang: rate(0.3) },
		lateSeconds: dice.pick([1, 5, 15, 15, 45]),
		hangSeconds: dice.chance(0.5) ? undefined : dice.pick([3, 12, 70]),
		messageErrors: dice.pick([0, 0, 0, 0.2]),
		messageLoss: dice.pick([0, 0, 0, 0.3, 1]),
		forgottenGrants: dice.pick([0, 0.3]),
	};
}

/** With `hasOldServers`, clocks roughly agree, as the old libraries' locks depend on that. */
export function drawClimate(seed: number, hasOldServers: boolean): Climate {
	const dice = new Dice(createWorld({ seed: -seed }).random);
	const flip = () => dice.chance(0.5);
	const weather = dice.pick(WEATHERS);
	const troubled = weather !== "calm";
	const scarce = dice.chance(0.35);
	const few = () => dice.whole(0, 8);
	const tight = { base: dice.whole(10, 70), perPlayer: 1 };
	const isCrowded = troubled && dice.chance(0.2);
	const settings: Partial<WorldSettings> = {
		seed,
		// A second before the hour, as Roblox keeps one version of a key for each hour.
		startTime: 1_800_000_000 - 1,
		// Where only the event passes the module's ownership on, a destroyed caller costs seconds, so no run is calm.
		ownerPassesThrough: dice.pick(
			troubled ? (["both", "coroutine", "event"] as const) : (["both", "coroutine"] as const),
		),
		faults: drawFaults(dice, weather),
		latency: dice.pick(troubled ? [0.05, 0.15, 0.15, 0.6, 1.5] : [0.05, 0.15]),
		latencyJitter: dice.pick([0, 0.3, 0.9]),
		startingBudgets: scarce
			? { StandardRead: few(), StandardWrite: few(), OrderedRead: few(), OrderedWrite: few() }
			: {},
		budgetCeiling: dice.pick([3, 100]),
		clampBudgets: flip(),
		orderedListReadsZero: flip(),
		chargeReruns: flip(),
		chargeCancels: flip(),
		bypassBudgetsAtShutdown: flip(),
		experienceLimits: isCrowded ? { StandardWrite: tight, OrderedWrite: tight, StandardRead: tight } : {},
		experienceLimiter: flip() ? "bucket" : "window",
		otherUsers: isCrowded ? 0 : 1000,
		conflictsUseThroughput: flip(),
		repeatRate: troubled && dice.chance(0.3) ? 0.05 : 0,
		transformSeesCache: dice.chance(0.3),
		removalKeepsVersion: flip(),
		listingLag: dice.pick([0, 2, 30]),
		emptyPageRate: dice.pick([0, 0.3]),
		playersLeave: flip() ? "beforeClose" : "afterClose",
		deferredSignals: flip(),
		clockSkew: dice.pick([0, 5, hasOldServers ? 1 : 3600]),
		messageDelay: dice.pick([
			{ min: 0.05, max: 0.3 },
			{ min: 1, max: 2 },
			{ min: 0.1, max: 4 },
		]),
		rethrowErrors: false,
	};
	const ample = { base: 600, perPlayer: 0 };
	const start: StartOptions = {
		queueLimit: troubled && dice.chance(0.15) ? 5 : undefined,
		rateLimits: scarce
			? {}
			: { StandardRead: ample, StandardWrite: ample, OrderedRead: ample, OrderedWrite: ample },
	};
	return { weather, scarce, settings, start };
}
