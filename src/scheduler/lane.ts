import { Address } from "../engine/address";
import { NO_REPLY, Reply } from "../engine/engine";
import { Latch } from "../engine/latch";
import { RequestType } from "../shared/limits";
import { EngineError } from "../engine/parseError";
import { describeThrown, Problem } from "../engine/problem";
import { Call, isAnswered, PRIORITIES } from "./call";
import { isWrite, Ticket } from "./dispatcher";
import { Fifo } from "./fifo";
import { KeyHistory } from "./keyHistory";
import type { Scheduler } from "./scheduler";

const FIRST_BACKOFF_SECONDS = 0.25;
const MAX_BACKOFF_SECONDS = 5;
const CLOSING_BACKOFF_SECONDS = 0.25;
/** A throttled key or store is not going to be better in a quarter of a second. */
const THROTTLE_BACKOFF_FACTOR = 4;
const FINISHING_SECONDS = 2;
const PATIENCE_SECONDS = 10;
const CLOSING_PATIENCE_SECONDS = 5;

export interface Needs {
	/** No request before this time, and why. */
	readonly notBefore?: number;
	readonly because?: string;
	/** Budget units wanted. Fewer may be granted. */
	readonly units?: number;
}

const NO_NEEDS: Needs = {};

/**
 * In a line that is longer than the timeout, the call in front is always about to expire. Sending those would spend
 * the whole budget on answers that come too late, and make writes `unknown` that could have been `notApplied`.
 */
function canFinish({ deadline, madeAt, doubt }: Call, now: number): boolean {
	return doubt !== undefined || deadline - now >= math.min(FINISHING_SECONDS, (deadline - madeAt) / 4);
}

/** The calls of one key, and the thread that serves them in order. It exists only while there are some. */
export class Lane {
	/** The latest engine error, and what the lane last waited for: a timeout tells the caller both. */
	public trouble?: EngineError;
	public waitingFor = "Roblox";
	/** How many of its requests have failed, and when the latest was sent. */
	public failures = 0;
	public sentAt = 0;
	private readonly calls = new Fifo<Call>();
	private readonly countByRank = PRIORITIES.map(() => 0);
	private ticket?: Ticket;
	private stoodInLine = false;
	private alarm?: Latch<true>;
	private knownHistory?: KeyHistory;
	private setbacks = 0;
	private hangs = 0;
	private setbackAt = -math.huge;
	private backoff = 0;

	public constructor(
		public readonly scheduler: Scheduler,
		public readonly id: string,
		public readonly address: Address,
	) {}

	public add(call: Call): void {
		this.calls.push(call);
		this.count(call.rank, 1);
	}

	/** Tracks the priorities that wait here: the lane has the highest, or a low call would hold up a high one. */
	public count(rank: number, change: number): void {
		this.countByRank[rank] += change;
	}

	public front(): Call | undefined {
		return this.calls.front(isAnswered);
	}

	/** The unanswered calls in front, up to the first that `belongs` turns down. */
	public leading(belongs: (call: Call) => boolean): Call[] {
		const calls: Call[] = [];
		for (let offset = 0; ; offset++) {
			const call = this.calls.at(offset);
			if (call === undefined) return calls;
			if (isAnswered(call)) continue;
			if (!belongs(call)) return calls;
			calls.push(call);
		}
	}

	public history(): KeyHistory {
		this.knownHistory = this.scheduler.histories.touch(this.id, this.address, this.knownHistory);
		return this.knownHistory;
	}

	public now(): number {
		return this.scheduler.platform.clock();
	}

	/** Serves calls until there are none. */
	public run(): void {
		for (let call = this.front(); call !== undefined; call = this.front()) {
			const [ok, thrown] = pcall(call.job.serve, this, call);
			if (ok) continue;
			// Such as an engine reply of the wrong shape. The key's other calls must not wait behind it for ever.
			const cause = describeThrown(thrown);
			this.scheduler.refuse(call, { kind: "unavailable", cause, reason: `the request broke down: ${cause}` });
		}
		this.scheduler.retire(this);
		this.dropTicket();
	}

	/** Makes the serving thread look again at whatever it waits for. */
	public wake(): void {
		this.alarm?.open(true);
	}

	/** Lets a frame pass. */
	public breathe(): void {
		this.scheduler.platform.task.wait();
	}

	/**
	 * Yields until a request may be sent, and returns the units granted. It returns nothing if `call` was answered
	 * first; the next call then inherits the place in line.
	 */
	public ready(call: Call, requestType: RequestType, needs = NO_NEEDS): number | undefined {
		while (!isAnswered(call)) {
			const wait = this.blockedUntil(needs) - this.now();
			if (wait > 0) {
				this.dropTicket();
				if (!isAnswered(call)) this.sleep(wait);
				continue;
			}
			const rank = this.countByRank.findIndex((count) => count > 0);
			const ticket = this.ticket;
			if (ticket?.requestType !== requestType || (ticket.state === "waiting" && ticket.rank > rank)) {
				this.dropTicket();
				this.ticket = {
					requestType,
					rank,
					units: needs.units ?? 1,
					state: "waiting",
					onGrant: () => this.wake(),
				};
				this.scheduler.dispatcher.enter(this.ticket);
			} else if (ticket.state === "waiting") {
				this.waitingFor = `the ${requestType} budget`;
				this.sleep();
				this.stoodInLine = true;
			} else if (this.stoodInLine && !canFinish(call, this.now())) {
				this.scheduler.expire(call);
			} else {
				return ticket.units;
			}
		}
		return undefined;
	}

	/** Spends the permit that `ready` got. After an error the next `ready` backs off. */
	public send<T>(call: Call, perform: () => T): Reply<T> {
		const { scheduler } = this;
		const { requestType } = this.ticket!;
		// If Roblox is slow rather than silent, a fixed patience would never see an answer.
		const patience = scheduler.isClosing() ? CLOSING_PATIENCE_SECONDS : PATIENCE_SECONDS * (this.hangs < 3 ? 1 : 2);
		const sentAt = this.now();
		this.sentAt = sentAt;
		this.waitingFor = "Roblox";
		scheduler.monitor.counters.requests += 1;
		scheduler.setQueued(call, false);
		const reply = scheduler.engine.invoke(perform, patience);
		scheduler.setQueued(call, !isAnswered(call));

		if (reply.ok) {
			scheduler.requestSucceeded(requestType);
			if (this.now() - sentAt < PATIENCE_SECONDS) this.hangs = 0;
			// A read that only checks on a write says nothing about whether writes work again.
			if (isWrite(requestType) === call.job.method.writes) this.trouble = undefined;
		} else {
			const { error: failure } = reply;
			this.trouble = failure;
			this.failures += 1;
			if (failure === NO_REPLY) {
				this.hangs += 1;
				scheduler.dispatcher.abandoned(requestType);
			}
			scheduler.requestFailed(this.address, requestType, failure);
			const isNarrow = failure.throttle === "key" || failure.throttle === "store";
			// The time that the request took counts, so one that hung has backed off enough.
			this.backOff(isNarrow ? THROTTLE_BACKOFF_FACTOR : 1, sentAt);
		}
		this.dropTicket();
		return reply;
	}

	/** Delays the next request, by more each time, until `madeProgress`. */
	public backOff(factor = 1, since = this.now()): void {
		const ceiling = math.min(MAX_BACKOFF_SECONDS, factor * FIRST_BACKOFF_SECONDS * 2 ** this.setbacks);
		this.setbacks += 1;
		this.setbackAt = since;
		this.backoff = ceiling * (0.5 + this.scheduler.platform.random() / 2);
	}

	public madeProgress(): void {
		this.setbacks = 0;
		this.backoff = 0;
	}

	/** Ends `call` if the error is one that no retry can cure. */
	public refuseIfFinal(call: Call, failure: EngineError): void {
		if (!failure.retryable) this.scheduler.refuse(call, asProblem(failure));
	}

	private blockedUntil({ notBefore = -math.huge, because }: Needs): number {
		const backoff = this.scheduler.isClosing() ? math.min(this.backoff, CLOSING_BACKOFF_SECONDS) : this.backoff;
		const retryAt = math.max(this.setbackAt + backoff, this.scheduler.storePausedUntil(this.address));
		this.waitingFor = notBefore > retryAt && because !== undefined ? because : "Roblox";
		return math.max(retryAt, notBefore);
	}

	private sleep(seconds?: number): void {
		this.alarm = new Latch(this.scheduler.platform.task);
		this.alarm.wait(seconds);
		this.alarm = undefined;
	}

	private dropTicket(): void {
		const ticket = this.ticket;
		this.ticket = undefined;
		this.stoodInLine = false;
		if (ticket !== undefined) this.scheduler.dispatcher.leave(ticket);
	}
}

export function asProblem({ kind, reason, retryable, code, cause }: EngineError): Problem {
	return { kind, reason: `${reason} (${cause})`, retryable, code, cause };
}
