import { t } from "@rbxts/t";
import { Problem } from "../engine/problem";
import { MAX_RATE_LIMIT, RateLimit, RateLimits, REQUEST_TYPES, RequestType } from "../shared/limits";
import { checkOptions, oneOf, required, Rule, Rules, SECONDS, TABLE, wholeNumber } from "../validation/options";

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
