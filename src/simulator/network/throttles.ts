import { EXPERIENCE_LIMITS, KEY_THROUGHPUT, requestsPerMinute, RequestType } from "../../shared/limits";
import { WorldSettings } from "../settings";
import { ExpiringMap } from "../time/expiringMap";
import { Bucket, MinuteWindow } from "../time/meters";
import { Request } from "./request";

const BYTE_LIMITS = { read: KEY_THROUGHPUT.readBytes, write: KEY_THROUGHPUT.writeBytes };

/** The limits that the backend applies to all servers together. */
export class Throttles {
	private readonly buckets = new Map<RequestType, Bucket>();
	private readonly windows = new Map<RequestType, MinuteWindow>();
	private readonly throughput = {
		read: new ExpiringMap<MinuteWindow>(KEY_THROUGHPUT.seconds),
		write: new ExpiringMap<MinuteWindow>(KEY_THROUGHPUT.seconds),
	};

	constructor(
		private readonly settings: WorldSettings,
		private readonly now: () => number,
		private readonly players: () => number,
	) {}

	/** Charges an arriving request, or names the limit that refuses it. */
	refusalOf(request: Request): "experience" | "key" | undefined {
		if (request.cost > 0 && !this.trySpendBudget(request)) return "experience";
		return this.trySpendThroughput(request) ? undefined : "key";
	}

	ratesChanged(): void {
		for (const [, bucket] of this.buckets) bucket.refill();
	}

	sweep(): void {
		this.throughput.read.sweep(this.now());
		this.throughput.write.sweep(this.now());
	}

	private perMinute(budget: RequestType): number {
		const limit = this.settings.experienceLimits[budget] ?? EXPERIENCE_LIMITS[budget];
		return requestsPerMinute(limit, this.players() + this.settings.otherUsers);
	}

	private trySpendBudget({ budget, cost }: Request): boolean {
		if (this.settings.experienceLimiter === "window") {
			const window = this.windows.get(budget) ?? new MinuteWindow();
			this.windows.set(budget, window);
			return window.trySpend(this.now(), cost, this.perMinute(budget));
		}
		// Made on first use, so that it starts full for the players that a test has added by then.
		let bucket = this.buckets.get(budget);
		if (bucket === undefined) {
			const perMinute = (): number => this.perMinute(budget);
			const rules = { now: this.now, perMinute, minutesHeld: 1, clamps: this.settings.clampBudgets };
			bucket = new Bucket(rules, perMinute());
			this.buckets.set(budget, bucket);
		}
		return bucket.trySpend(cost);
	}

	private trySpendThroughput({ load, trip }: Request): boolean {
		const bytes = load?.bytes();
		if (load === undefined || bytes === undefined) return true;
		const now = this.now();
		const window = this.throughput[trip].get(load.keyId) ?? new MinuteWindow();
		this.throughput[trip].set(load.keyId, window, now);
		const units = math.max(1, math.ceil(bytes / KEY_THROUGHPUT.unitBytes));
		return window.trySpend(now, units * KEY_THROUGHPUT.unitBytes, BYTE_LIMITS[trip]);
	}
}
