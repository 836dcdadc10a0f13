import { Address } from "../engine/address";
import { Engine } from "../engine/engine";
import { Platform } from "../engine/platform";
import { Threads } from "../engine/threads";
import { Stats } from "../scheduler/events";
import { Monitor } from "../scheduler/monitor";
import { Scheduler } from "../scheduler/scheduler";
import { Shutdown } from "../scheduler/shutdown";
import { CACHE_SECONDS, REQUEST_TYPES, RequestType } from "../shared/limits";
import { copyValue } from "../validation/copy";
import { Doubts } from "../writes/doubts";
import { FadingMap } from "../writes/fadingMap";
import { Context } from "../writes/keyCall";
import { KeyUsage } from "../writes/keyUsage";
import { StartOptions } from "./start";

/** The module's state on one server. */
export class Runtime implements Context {
	public readonly engine: Engine;
	public readonly monitor: Monitor;
	public readonly scheduler: Scheduler;
	public readonly shutdown: Shutdown;
	public readonly usage: KeyUsage;
	public readonly doubts: Doubts;
	public readonly cache: Context["cache"];
	/** Each `getMany` under way, to be told of a write before that is queued. */
	public readonly batchReads = new Set<(written: Address) => void>();

	public constructor(
		public readonly platform: Platform,
		public readonly threads: Threads,
	) {
		this.engine = new Engine(platform, threads);
		this.monitor = new Monitor(platform, threads);
		this.scheduler = new Scheduler(platform, threads, this.engine, this.monitor);
		this.shutdown = new Shutdown(this.scheduler);
		this.usage = new KeyUsage(platform, threads);
		this.doubts = new Doubts(this.scheduler);
		this.cache = new FadingMap(threads, CACHE_SECONDS);
	}

	public isClosing(): boolean {
		return this.scheduler.dispatcher.isClosing();
	}

	/** Applies checked options, and all eight rate limits. What is left out stays as it was. */
	public configure({ rateLimits, queueLimit, timeout, studio }: StartOptions = {}): void {
		const { scheduler, engine } = this;
		scheduler.queues.limit = queueLimit ?? scheduler.queues.limit;
		scheduler.timeout = timeout ?? scheduler.timeout;
		if (studio !== undefined) engine.mayFallBack = studio !== "live";
		if (studio === "memory") engine.moveToMemory();
		// The limits of a closing server may have been raised on purpose.
		if (this.isClosing()) return;
		for (const requestType of REQUEST_TYPES) {
			const budget = scheduler.dispatcher.budgets[requestType];
			budget.limit = table.clone(rateLimits?.[requestType] ?? budget.limit);
			if (engine.setRateLimit(requestType, budget.limit) || this.platform.isStudio) continue;
			this.monitor.warn("rateLimit", `Roblox refused the ${requestType} rate limit, so its own default applies.`);
		}
	}

	public stats(): Stats {
		const { queues, dispatcher, health } = this.scheduler;
		const budgets = {} as Record<RequestType, number>;
		for (const requestType of REQUEST_TYPES) budgets[requestType] = dispatcher.budgets[requestType].poll();
		return copyValue({
			...this.monitor.counters,
			queues: queues.depths,
			budgets,
			busiestKeys: this.usage.busiest(),
			degraded: health.degraded,
			inMemory: this.engine.isInMemory(),
			unsaved: [...this.shutdown.named].map(([, address]) => address),
		});
	}
}
