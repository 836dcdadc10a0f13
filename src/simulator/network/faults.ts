import { checkChoice, checkFields } from "../names";
import { chance, RandomSource } from "../time/random";
import { Faults } from "./conditions";
import { Method, METHODS, Request, Trip } from "./request";

/** What can happen to one round trip. */
export type Fault =
	/** The call throws, and the backend never sees it. */
	| "failBefore"
	/** The backend acts, and the call throws all the same. */
	| "lostReply"
	/** The call throws, and the backend acts `delay` seconds later (default 5). */
	| "lateCommit"
	/** The backend never sees it, and the call throws after `delay` seconds (default never). */
	| "hang"
	/** The same, but the backend acts. */
	| "hangAfterCommit"
	/** The backend acts, and the engine sends the request again by itself. */
	| "repeat";

/** Picks out requests. Whatever is left out matches anything. */
export interface RequestFilter {
	readonly method?: Method;
	readonly store?: string;
	readonly key?: string | number;
	/** Of the two trips of `UpdateAsync`, only the write matches unless this says `"read"`. */
	readonly trip?: Trip;
}

/** A fault for the next requests that match. */
export interface ScriptedFault extends RequestFilter {
	/** Default `"failBefore"`. */
	readonly fault?: Fault;
	/** Seconds; see `Fault`. */
	readonly delay?: number;
	/** The text that the call throws. Default one of Roblox's passing errors. */
	readonly message?: string;
	/** How many requests meet the fault. Default 1. */
	readonly times?: number;
}

/** Where to stop the next request that matches. */
export interface HoldOptions extends RequestFilter {
	/** Before the backend acts on it (the default), or after that and before the reply. */
	readonly at?: "beforeCommit" | "afterCommit";
}

/** A request that is stopped in the middle of a race. */
export class Hold {
	private proceed?: () => void;
	private isReleased = false;

	constructor(readonly options: HoldOptions) {}

	/** Whether the request has arrived and is waiting. */
	isHeld(): boolean {
		return this.proceed !== undefined;
	}

	/** Lets the request go on. One that has yet to arrive will not stop. */
	release(): void {
		const { proceed } = this;
		this.isReleased = true;
		this.proceed = undefined;
		proceed?.();
	}

	/** The network calls this at each moment where a request can be held. */
	pass(moment: "beforeCommit" | "afterCommit", proceed: () => void): void {
		if (this.isReleased || moment !== (this.options.at ?? "beforeCommit")) proceed();
		else this.proceed = proceed;
	}
}

const DEFAULT_LATE_SECONDS = 15;

const FAULTS: readonly Fault[] = ["failBefore", "lostReply", "lateCommit", "hang", "hangAfterCommit", "repeat"];

function checkFilter(filter: RequestFilter, otherFields: readonly string[]): void {
	checkFields("an option", filter, ["method", "store", "key", "trip", ...otherFields]);
	checkChoice("a data store method", filter.method, METHODS);
	checkChoice("a trip", filter.trip, ["read", "write"]);
}

function matches(filter: RequestFilter, request: Request): boolean {
	const trip = filter.trip ?? (request.method === "UpdateAsync" ? "write" : request.trip);
	return (
		trip === request.trip &&
		(filter.method === undefined || filter.method === request.method) &&
		(filter.store === undefined || filter.store === request.store) &&
		(filter.key === undefined || tostring(filter.key) === request.key)
	);
}

export function drawFault(faults: Faults, trip: Trip, random: RandomSource): ScriptedFault | undefined {
	const rates = trip === "read" ? faults.reads : faults.writes;
	if (rates === undefined) return undefined;
	let roll = random() - (rates.failBefore ?? 0);
	if (roll < 0) return { fault: "failBefore" };
	roll -= rates.lostReply ?? 0;
	if (roll < 0) return { fault: "lostReply" };
	roll -= rates.lateCommit ?? 0;
	if (roll < 0) return { fault: "lateCommit", delay: random() * (faults.lateSeconds ?? DEFAULT_LATE_SECONDS) };
	roll -= rates.hang ?? 0;
	if (roll < 0) return { fault: chance(random, 0.5) ? "hang" : "hangAfterCommit", delay: faults.hangSeconds };
	return undefined;
}

/** The faults and holds that a test has lined up for one server. Each request takes the first that matches it. */
export class Lineup {
	private readonly faults: { readonly fault: ScriptedFault; remaining: number }[] = [];
	private readonly holds: Hold[] = [];

	addFault(fault: ScriptedFault): void {
		checkFilter(fault, ["fault", "delay", "message", "times"]);
		checkChoice("a fault", fault.fault, FAULTS);
		const remaining = fault.times ?? 1;
		if (remaining > 0) this.faults.push({ fault, remaining });
	}

	addHold(options: HoldOptions): Hold {
		checkFilter(options, ["at"]);
		checkChoice("a moment to hold at", options.at, ["beforeCommit", "afterCommit"]);
		const hold = new Hold(options);
		this.holds.push(hold);
		return hold;
	}

	takeFault(request: Request): ScriptedFault | undefined {
		const index = this.faults.findIndex((entry) => matches(entry.fault, request));
		if (index < 0) return undefined;
		const entry = this.faults[index];
		entry.remaining -= 1;
		if (entry.remaining <= 0) this.faults.remove(index);
		return entry.fault;
	}

	takeHold(request: Request): Hold | undefined {
		const index = this.holds.findIndex((hold) => matches(hold.options, request));
		return index < 0 ? undefined : this.holds.remove(index);
	}
}
