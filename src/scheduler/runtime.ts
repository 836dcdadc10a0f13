import { t } from "@rbxts/t";
import { MAX_RATE_LIMIT, RateLimit, RateLimits, REQUEST_TYPES, RequestType } from "../shared/limits";
import { Platform } from "../engine/platform";
import { Problem } from "../engine/problem";
import { copyValue } from "../validation/copy";
import { checkOptions, oneOf, required, Rule, Rules, SECONDS, TABLE, wholeNumber } from "../validation/options";
import { Stats } from "./events";
import { Scheduler } from "./scheduler";
import { Shutdown } from "./shutdown";

/** Options of `start`. */
export interface StartOptions {
	/** This server's limits, by request type. The rest keep Roblox's defaults. `planLimits` derives them. */
	readonly rateLimits?: Partial<RateLimits>;
	/** Calls that may wait in each of the four queues. Default 1,000; the engine's own figure is 30. */
	readonly queueLimit?: number;
	/** Seconds until a call answers, unless it has a timeout of its own. Default 60. */
	readonly timeout?: number;
	/**
	 * Where data goes in Studio. `"auto"`, the default, uses memory if Studio has no access to data stores;
	 * `"memory"` always does, and `"live"` never does. A live server ignores this.
	 */
	readonly studio?: "auto" | "memory" | "live";
}

const START_RULES: Rules<StartOptions> = {
	rateLimits: TABLE,
	queueLimit: wholeNumber(1),
	timeout: SECONDS,
	studio: oneOf("auto", "memory", "live"),
};
const LIMIT_RULES: Rules<RateLimit> = {
	base: required(wholeNumber(0, MAX_RATE_LIMIT.base)),
	perPlayer: required(wholeNumber(0, MAX_RATE_LIMIT.perPlayer)),
};

export function checkStartOptions(options: StartOptions | undefined): Problem | undefined {
	const typeRules = {} as Record<RequestType, Rule>;
	for (const requestType of REQUEST_TYPES)
		typeRules[requestType] = { check: t.table, accepts: "{ base, perPlayer }" };
	let problem = checkOptions(options, START_RULES) ?? checkOptions(options?.rateLimits, typeRules, "rate limit ");
	for (const requestType of REQUEST_TYPES) {
		const limit = problem === undefined ? options?.rateLimits?.[requestType] : undefined;
		if (limit !== undefined) problem = checkOptions(limit, LIMIT_RULES, `rateLimits.${requestType}.`);
	}
	return problem;
}

/** The module's state on one server. */
export class Runtime {
	public readonly scheduler: Scheduler;
	public readonly shutdown: Shutdown;

	public constructor(platform: Platform) {
		this.scheduler = new Scheduler(platform);
		this.shutdown = new Shutdown(this.scheduler);
	}

	/** Applies checked options, and all eight rate limits. What is left out stays as it was. */
	public configure({ rateLimits, queueLimit, timeout, studio }: StartOptions = {}): void {
		const { scheduler } = this;
		const { engine, dispatcher, monitor, platform } = scheduler;
		scheduler.queueLimit = queueLimit ?? scheduler.queueLimit;
		scheduler.timeout = timeout ?? scheduler.timeout;
		if (studio !== undefined) engine.mayFallBack = studio !== "live";
		if (studio === "memory") engine.moveToMemory();
		// The limits of a closing server have been raised on purpose.
		if (scheduler.isClosing()) return;
		for (const requestType of REQUEST_TYPES) {
			const budget = dispatcher.budgets[requestType];
			budget.limit = table.clone(rateLimits?.[requestType] ?? budget.limit);
			if (engine.setRateLimit(requestType, budget.limit) || platform.isStudio) continue;
			monitor.warn("rateLimit", `Roblox refused the ${requestType} rate limit, so its own default applies.`);
		}
	}

	public stats(): Stats {
		const { monitor, depths, dispatcher, histories, health, engine } = this.scheduler;
		const budgets = {} as Record<RequestType, number>;
		for (const requestType of REQUEST_TYPES) budgets[requestType] = dispatcher.budgets[requestType].poll();
		return copyValue({
			...monitor.counters,
			queues: depths,
			budgets,
			busiestKeys: histories.busiest(),
			degraded: health.degraded,
			inMemory: engine.isInMemory(),
			unsaved: [...this.shutdown.reported].map(([, address]) => address),
		});
	}
}
