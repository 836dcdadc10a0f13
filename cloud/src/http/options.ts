import { z } from "zod";
import { REQUEST_TYPES, type RequestType } from "../../../src/shared/limits";
import type { StoreError } from "../../../src/shared/result";
import { planLimits } from "../plan";
import { checkShape } from "../validation/shape";
import { LIMITER_KINDS, type LimiterKind } from "./limiter";

export interface ClientOptions {
	readonly apiKey: string;
	/** The experience's ID, `game.GameId`. */
	readonly universeId: number | string;
	/** Default `https://apis.roblox.com`. Plain HTTP is accepted only on loopback. */
	readonly baseUrl?: string;
	/** Requests a minute for each budget. Default 30, a tenth of what an empty experience has. */
	readonly rates?: Partial<Record<RequestType, number>>;
	/** Default `leakyBucket`. */
	readonly limiter?: LimiterKind;
	/** Seconds to wait for one reply. Default 30. */
	readonly timeout?: number;
	/** How often to try a request or a write before giving up. Default 8. */
	readonly attempts?: number;
	/** Told why a request is to be sent again, and after how many seconds at the least. */
	readonly onRetry?: (error: StoreError, seconds: number) => void;
}

export type Settings = Required<ClientOptions> & { readonly rates: Record<RequestType, number> };

export const DEFAULT_BASE_URL = "https://apis.roblox.com";
export const DEFAULT_RATES = planLimits({ servers: 1, players: 0 }).openCloud;

export function isLoopback(address: string): boolean {
	return URL.canParse(address) && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(address).hostname);
}

function keepsKeyPrivate(address: string): boolean {
	if (!URL.canParse(address)) return false;
	const { protocol, username, password, search, hash } = new URL(address);
	if (username || password || search || hash) return false;
	return protocol === "https:" || (protocol === "http:" && isLoopback(address));
}

const optionsShape = z.strictObject({
	// `fetch` would refuse other characters with an error that quotes the key.
	apiKey: z
		.string()
		.trim()
		.regex(/^[!-~]+$/, "expected an API key, with no spaces or line breaks inside"),
	universeId: z.coerce
		.string()
		.trim()
		.regex(/^[1-9]\d*$/, "expected the experience's ID, a whole number"),
	baseUrl: z
		.string()
		.refine(keepsKeyPrivate, "expected an https address, or http on loopback, with no password or query")
		.transform((address) => new URL(address).href.replace(/(\/cloud\/v2)?\/*$/, ""))
		.default(DEFAULT_BASE_URL),
	rates: z.partialRecord(z.enum(REQUEST_TYPES), z.int().min(1).optional()).default({}),
	limiter: z.enum(LIMITER_KINDS).default("leakyBucket"),
	timeout: z.number().positive().max(3600).default(30),
	attempts: z.int().min(1).default(8),
	onRetry: z.custom<Settings["onRetry"]>((given) => typeof given === "function").optional(),
});

export function readOptions(options: ClientOptions): Settings {
	const checked = checkShape(optionsShape, options);
	const rates = { ...DEFAULT_RATES };
	for (const budget of REQUEST_TYPES) rates[budget] = checked.rates[budget] ?? rates[budget];
	return { ...checked, rates, onRetry: checked.onRetry ?? (() => undefined) };
}
