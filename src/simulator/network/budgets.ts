import {
	ENGINE_QUEUE_LIMIT,
	RateLimit,
	REQUEST_TYPES,
	requestsPerMinute,
	RequestType,
	SERVER_LIMITS,
} from "../../shared/limits";
import { queueFull } from "../errorText";
import { WorldSettings } from "../settings";
import { Bucket } from "../time/meters";
import { Counters } from "./counters";
import { Request, Timeline } from "./request";

type QueueName = "get" | "set" | "orderedGet" | "orderedSet";

/** Roblox does not say where listings and removals wait, so each shares the queue that is most like it. */
const BUDGETS: Record<RequestType, { readonly queue: QueueName; readonly start: number }> = {
	StandardRead: { queue: "get", start: 300 },
	StandardWrite: { queue: "set", start: 300 },
	StandardList: { queue: "get", start: 25 },
	StandardRemove: { queue: "set", start: 300 },
	OrderedRead: { queue: "orderedGet", start: 300 },
	OrderedWrite: { queue: "orderedSet", start: 100 },
	OrderedList: { queue: "orderedGet", start: 25 },
	OrderedRemove: { queue: "orderedSet", start: 100 },
};

/** What `OnUpdate`, `GetVersionAsync` and `RemoveVersionAsync` read on a live server. No request is charged to it. */
const LEGACY = { start: 25, limit: { base: 5, perPlayer: 2 } };

export type ReadableBudget = RequestType | "Legacy";

type Admitted = (problem?: string) => void;

interface Lane {
	readonly bucket: Bucket;
	readonly waiting: { readonly request: Request; readonly admitted: Admitted }[];
	/** Counts wake-ups, so that only the latest acts. */
	alarm: number;
}

/** One server's eight budgets, and the engine's four queues in front of them. */
export class Budgets {
	private readonly limits = { ...SERVER_LIMITS };
	private readonly lanes = {} as Record<RequestType, Lane>;
	private readonly depths: Record<QueueName, number> = { get: 0, set: 0, orderedGet: 0, orderedSet: 0 };
	private readonly legacy: Bucket;
	private isBypassed = false;

	constructor(
		private readonly settings: WorldSettings,
		private readonly timeline: Timeline,
		private readonly counters: Counters,
		players: () => number,
	) {
		const newBucket = (limit: () => RateLimit, start: number): Bucket => {
			const rules = {
				now: timeline.now,
				perMinute: () => requestsPerMinute(limit(), players()),
				minutesHeld: settings.budgetCeiling,
				clamps: settings.clampBudgets,
			};
			return new Bucket(rules, start);
		};
		this.legacy = newBucket(() => LEGACY.limit, LEGACY.start);
		for (const budget of REQUEST_TYPES) {
			const start = settings.startingBudgets[budget] ?? BUDGETS[budget].start;
			this.lanes[budget] = { bucket: newBucket(() => this.limits[budget], start), waiting: [], alarm: 0 };
		}
	}

	read(budget: ReadableBudget): number {
		if (budget === "OrderedList" && this.settings.orderedListReadsZero) return 0;
		const bucket = budget === "Legacy" ? this.legacy : this.lanes[budget].bucket;
		return math.max(0, math.floor(bucket.refill()));
	}

	setLimit(budget: RequestType, limit: RateLimit): void {
		this.limits[budget] = limit;
		this.ratesChanged();
	}

	bypass(): void {
		this.isBypassed = true;
		this.ratesChanged();
	}

	ratesChanged(): void {
		this.legacy.refill();
		for (const budget of REQUEST_TYPES) {
			const lane = this.lanes[budget];
			lane.bucket.refill();
			this.setAlarm(lane);
		}
	}

	/** Calls back once the request is paid for, which may be at once, or with the error for a full queue. */
	admit(request: Request, admitted: Admitted): void {
		const lane = this.lanes[request.budget];
		if (request.cost === 0 || (lane.waiting.isEmpty() && this.tryPay(lane, request))) return admitted();
		const { queue } = BUDGETS[request.budget];
		if (this.depths[queue] >= ENGINE_QUEUE_LIMIT) {
			this.counters.dropped += 1;
			return this.timeline.atServer(0, () => admitted(queueFull(request.method)));
		}
		this.counters.queued += 1;
		this.depths[queue] += 1;
		if (lane.waiting.push({ request, admitted }) === 1) this.setAlarm(lane);
	}

	private tryPay(lane: Lane, request: Request): boolean {
		if (!lane.bucket.trySpend(request.cost) && !this.isBypassed) return false;
		this.counters.spent[request.budget] += request.cost;
		return true;
	}

	private setAlarm(lane: Lane): void {
		if (lane.waiting.isEmpty()) return;
		lane.alarm += 1;
		const { alarm } = lane;
		const seconds = this.isBypassed ? 0 : lane.bucket.secondsUntil(lane.waiting[0].request.cost);
		if (seconds === math.huge) return;
		this.timeline.atServer(seconds, () => {
			if (lane.alarm === alarm) this.drain(lane);
		});
	}

	private drain(lane: Lane): void {
		while (!lane.waiting.isEmpty() && this.tryPay(lane, lane.waiting[0].request)) {
			const { request, admitted } = lane.waiting.shift()!;
			this.depths[BUDGETS[request.budget].queue] -= 1;
			admitted();
		}
		this.setAlarm(lane);
	}
}
