import type { z } from "zod";
import type { RequestType } from "../../../src/shared/limits";
import { CloudError } from "../errors";
import { describeIssues } from "../validation/shape";
import { backoff, type Clock } from "./clock";
import { networkFailure, parseOrUndefined, readDelay, replyFailure } from "./failures";
import { Limiter } from "./limiter";
import type { Settings } from "./options";

export type Query = Readonly<Record<string, string | number | boolean | undefined>>;

export interface Request<T> {
	/** Absent where the request is not to a data store. */
	readonly budget?: RequestType;
	readonly method?: "POST" | "PATCH" | "DELETE";
	/** Below the universe, already encoded. With a `:` in front, it is a method of the universe itself. */
	readonly path: string;
	/** What comes before the universe's ID. Default `cloud/v2/universes`. */
	readonly api?: "universes/v1";
	readonly query?: Query;
	/** JSON, or the bytes of a file. */
	readonly body?: string | Uint8Array;
	readonly reply: z.ZodType<T>;
	/** Set on a write that does no harm if it lands twice. */
	readonly idempotent?: boolean;
	/** In place of the client's own number of tries. */
	readonly attempts?: number;
	/** Runs just before each try leaves. If it throws, that try is not sent. */
	readonly beforeSend?: () => Promise<void>;
}

/** Sends requests inside their budgets. It repeats only those that are known not to have changed anything. */
export class Transport {
	readonly #settings: Settings;
	readonly #limiters = new Map<RequestType, Limiter>();
	#clockSkew = 0;
	readonly clock: Clock;
	readonly attempts: number;

	constructor(settings: Settings, clock: Clock) {
		this.#settings = settings;
		this.clock = clock;
		this.attempts = settings.attempts;
	}

	/** Unix milliseconds by the clock that dates the entries, as this machine's may be wrong by hours. */
	robloxTime(): number {
		return Date.now() + this.#clockSkew;
	}

	async send<T>(request: Request<T>): Promise<T> {
		const limiter = request.budget && this.#limiterOf(request.budget);
		let mayHaveLanded = false;
		for (let tries = 1; ; tries++) {
			await limiter?.admit(request.beforeSend);
			const { answer, headers } = await this.#exchange(request);
			if (headers?.get("x-ratelimit-remaining") === "0") {
				limiter?.pause(readDelay(headers.get("x-ratelimit-reset")) ?? 0);
			}
			if (!(answer instanceof CloudError)) {
				limiter?.succeeded();
				return answer.data;
			}
			const throttled = answer.kind === "throttled";
			const asked = readDelay(headers?.get("retry-after") ?? null);
			const pause = asked ?? backoff(throttled ? tries + 3 : tries);
			if (throttled) limiter?.throttled(pause);
			else if (asked !== undefined) limiter?.pause(asked);

			mayHaveLanded ||= answer.outcome === "unknown";
			const repeatable = answer.retryable || (answer.outcome === "unknown" && request.idempotent);
			if (!repeatable || tries >= (request.attempts ?? this.attempts)) {
				throw mayHaveLanded
					? new CloudError(answer.kind, answer.message, { ...answer, outcome: "unknown" })
					: answer;
			}
			this.#settings.onRetry(answer.toJSON(), pause / 1000);
			await this.clock.sleep(pause);
		}
	}

	#limiterOf(budget: RequestType): Limiter {
		const { limiter: kind, rates } = this.#settings;
		const limiter = this.#limiters.get(budget) ?? new Limiter(kind, rates[budget], this.clock);
		this.#limiters.set(budget, limiter);
		return limiter;
	}

	async #exchange<T>(request: Request<T>): Promise<{ answer: { data: T } | CloudError; headers?: Headers }> {
		const { apiKey, baseUrl, universeId, timeout } = this.#settings;
		const { method, body, path, api = "cloud/v2/universes" } = request;
		const contentType = typeof body === "string" ? "application/json" : "application/octet-stream";
		const isWrite = method !== undefined;
		const query = Object.entries(request.query ?? {})
			.flatMap(([name, value]) => (value === undefined ? [] : `${name}=${encodeURIComponent(value)}`))
			.join("&");

		// `AbortSignal.timeout` would hold each request's memory until its timer ran out.
		const abort = new AbortController();
		const timer = setTimeout(
			() => abort.abort(new DOMException(`waited ${timeout} s`, "TimeoutError")),
			timeout * 1000,
		);
		let response: Response;
		let text: string;
		try {
			response = await fetch(
				`${baseUrl}/${api}/${universeId}${path.startsWith(":") ? "" : "/"}${path}${query && `?${query}`}`,
				{
					method,
					body,
					headers: { "x-api-key": apiKey, ...(body !== undefined && { "content-type": contentType }) },
					redirect: "manual",
					signal: abort.signal,
				},
			);
			text = await response.text();
		} catch (thrown) {
			return { answer: networkFailure(thrown, isWrite, baseUrl) };
		} finally {
			clearTimeout(timer);
		}

		const { status, headers } = response;
		this.#clockSkew = Date.parse(headers.get("date") ?? "") - Date.now() || this.#clockSkew;
		const hide = (quoted: string): string => quoted.replaceAll(apiKey, "[API key]");
		if (!response.ok) return { answer: replyFailure(status, text, isWrite, hide), headers };
		const parsed = request.reply.safeParse(parseOrUndefined(text));
		if (parsed.success) return { answer: parsed, headers };
		const message = `the reply was not what Open Cloud documents (${describeIssues(parsed.error)}).`;
		return {
			answer: new CloudError("unavailable", message, { outcome: isWrite ? "unknown" : "notApplied" }),
			headers,
		};
	}
}
