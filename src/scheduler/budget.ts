import { Engine } from "../engine/engine";
import { ThrottleCause } from "../engine/errorTable";
import {
	ENGINE_TIMEOUT_SECONDS,
	MAX_RATE_LIMIT,
	RateLimit,
	requestsPerMinute,
	RequestType,
	SERVER_LIMITS,
} from "../shared/limits";
import { Platform } from "../engine/platform";

const PAUSE_SECONDS = 1;
const CLOSING_PAUSE_SECONDS = 0.25;
/** When a whole fleet closes, what can wait leaves the experience's last budget to what cannot. */
const CLOSING_LOW_PAUSE_SECONDS = 3;
/** Requests in flight gained for each round trip that succeeds. */
const WIDENING = 0.25;
/** A window this wide no longer holds anything back. */
const OPEN_WINDOW = 32;
/** Experience limits are counted by the minute, so an older throttle says nothing about now. */
const THROTTLE_MEMORY_SECONDS = 60;
/** An outage abandons hundreds of calls, and a unit for each would stall the recovery. */
const MAX_LATE_CHARGES = 5;

/** One request type: what the engine allows, what is in flight, and how hard the experience may be pressed. */
export class Budget {
	/** Units held by requests in flight. The engine does not say when it charges them, so they count to the end. */
	public reserved = 0;
	/** A second write for each update in flight: the engine may charge for the re-run after a conflict. */
	public standby = 0;
	public limit: RateLimit;
	private abandoned = 0;
	private abandonedAt = -math.huge;
	private pausedUntil = -math.huge;
	private throttledAt = -math.huge;
	private window = math.huge;
	/** The engine may report 0 for ever for OrderedList, so its figure counts once it has been anything else. */
	private trusted: boolean;
	/** Our own count, for when the engine gives none: the units spent and not yet refilled. */
	private owed = 0;
	private owedAt = 0;

	public constructor(
		private readonly platform: Platform,
		private readonly engine: Engine,
		public readonly requestType: RequestType,
	) {
		this.limit = SERVER_LIMITS[requestType];
		this.trusted = requestType !== "OrderedList";
	}

	/** Requests that the server may make now, other scripts' spending included. */
	public poll(): number {
		const reported = this.engine.budget(this.requestType);
		if (reported !== undefined && reported > 0) this.trusted = true;
		if (reported !== undefined && this.trusted) {
			this.owed = 0;
			return reported;
		}
		const now = this.platform.clock();
		const rate = requestsPerMinute(this.limit, this.platform.players().GetPlayers().size());
		this.owed = math.max(0, this.owed - ((now - this.owedAt) * rate) / 60);
		this.owedAt = now;
		return math.floor(rate - this.owed);
	}

	public spare(): number {
		return this.poll() - this.reserved - this.standby - this.lateCharges();
	}

	/** An update that was given up on may still wake, and be charged for its cancel or its re-run. */
	public expectLateCharge(): void {
		this.abandoned = math.min(MAX_LATE_CHARGES, this.lateCharges() + 1);
		this.abandonedAt = this.platform.clock();
	}

	private lateCharges(): number {
		return this.platform.clock() - this.abandonedAt < ENGINE_TIMEOUT_SECONDS ? this.abandoned : 0;
	}

	/** For a closing server that is short: the per-player budget leaves with the players, just when their saves need it. */
	public raiseLimit(): void {
		this.limit = MAX_RATE_LIMIT;
		this.engine.setRateLimit(this.requestType, this.limit);
	}

	public take(units: number): void {
		this.reserved += units;
		this.owed += units;
	}

	/** Whether earlier throttles allow another request. A closing server has no time to widen slowly. */
	public isOpen(closing: boolean, isLow: boolean): boolean {
		const now = this.platform.clock();
		if (closing && isLow && now - this.throttledAt < CLOSING_LOW_PAUSE_SECONDS) return false;
		if (now - this.throttledAt > THROTTLE_MEMORY_SECONDS) this.window = math.huge;
		return now >= this.pausedUntil && (closing || this.reserved + 1 <= this.window);
	}

	public succeeded(): void {
		this.window = this.window >= OPEN_WINDOW ? math.huge : this.window + WIDENING / this.window;
	}

	public throttled(cause: ThrottleCause, closing: boolean): void {
		const now = this.platform.clock();
		// The rest of one burst tells us nothing new.
		if (now < this.pausedUntil) return;
		this.pausedUntil = now + (closing ? CLOSING_PAUSE_SECONDS : PAUSE_SECONDS) * (0.5 + this.platform.random());
		if (cause !== "experience") return;
		// After a bare pause every server would send its whole backlog at once, and be refused again.
		this.window = 1;
		this.throttledAt = now;
	}
}
