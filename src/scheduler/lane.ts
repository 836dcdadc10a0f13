import { Address } from "../engine/address";
import { NO_REPLY, Reply } from "../engine/engine";
import { asProblem, EngineError } from "../engine/parseError";
import { Platform } from "../engine/platform";
import { describeThrown, fail, Problem } from "../engine/problem";
import { Threads, Timer } from "../engine/threads";
import { RequestType } from "../shared/limits";
import { Result } from "../shared/result";
import { Backoff } from "./backoff";
import { Call, isAnswered, RANK_COUNT } from "./call";
import { Dispatcher, isWrite, Ticket } from "./dispatcher";
import { Fifo } from "./fifo";
import { Monitor } from "./monitor";
import { Queues } from "./queues";
import { Request, Requests } from "./requests";

/** A throttled key or store is not going to be better in a quarter of a second. */
const THROTTLE_BACKOFF_FACTOR = 4;
const FINISHING_SECONDS = 2;
const PATIENCE_SECONDS = 10;
const CLOSING_PATIENCE_SECONDS = 5;

export interface LaneCall extends Call {
	/**
	 * Takes the call at the front of its lane one step further, without yielding. The lane runs it again and again
	 * until the call is answered, and that is the only retry loop there is.
	 */
	serve(lane: Lane): void;
}

/** What the lanes of one server share. */
export interface LaneParts {
	readonly platform: Platform;
	readonly threads: Threads;
	readonly monitor: Monitor;
	readonly dispatcher: Dispatcher;
	readonly queues: Queues;
	readonly requests: Requests;
	/** The lanes that have calls, by ID. */
	readonly lanes: Map<string, Lane>;
}

export interface Needs {
	/** No request before this time, and why. */
	readonly notBefore?: number;
	readonly because?: string;
	/** Budget units wanted. Fewer may be granted. */
	readonly units?: number;
	/** Goes ahead of the lane's backoff, which still holds for the request after it. */
	readonly isUrgent?: boolean;
}

const NO_NEEDS: Needs = {};

/**
 * In a line that is longer than the timeout, the call in front is always about to expire. Sending those would spend
 * the whole budget on answers that come too late, and make writes `unknown` that could have been `notApplied`.
 */
function canFinish(call: Call, now: number): boolean {
	return call.isInDoubt() || call.deadline - now >= math.min(FINISHING_SECONDS, (call.deadline - call.madeAt) / 4);
}

/**
 * The calls of one key, served in order. It exists only while there are some. It has no thread that a destroyed
 * script could take with it: timers, replies and budget move it along.
 */
export class Lane {
	/** The latest engine error, and what the lane last waited for: a timeout tells the caller both. */
	public trouble?: EngineError;
	public waitingFor = "Roblox";
	/** How many of its requests have failed, and when the latest was sent. */
	public failures = 0;
	public sentAt = 0;
	/** Since the last request, a call has come that cannot wait as long as the one in front. */
	public isPressed = false;
	private readonly calls = new Fifo<LaneCall>();
	/** The lane has the best rank of its calls, or a low one would hold up a high one. */
	private readonly countByRank = table.create(RANK_COUNT, 0);
	private readonly backoff: Backoff;
	private ticket?: Ticket;
	private stoodInLine = false;
	private hangs = 0;
	private isServing = false;
	/** `blocked` ends with any `wake`. `busy` ends only with the reply, or the frame, that the lane waits for. */
	private state: "free" | "blocked" | "busy" = "free";
	private alarm?: Timer;

	public constructor(
		private readonly parts: LaneParts,
		public readonly id: string,
		public readonly address: Address,
	) {
		this.backoff = new Backoff(parts.platform);
	}

	public add(call: LaneCall): void {
		const front = this.front();
		this.calls.push(call);
		this.countByRank[call.rank] += 1;
		const presses =
			front !== undefined && (call.deadline < front.deadline || (call.isInternal && !front.isInternal));
		if (presses) this.isPressed = true;
		if (front === undefined || call.rank < front.rank || presses) this.wake();
	}

	/** Changes the rank of a call that is waiting. */
	public rerank(call: Call, rank: number): void {
		if (isAnswered(call) || rank === call.rank) return;
		this.countByRank[call.rank] -= 1;
		this.countByRank[rank] += 1;
		call.rank = rank;
		this.wake();
	}

	public front(): LaneCall | undefined {
		return this.calls.front(isAnswered);
	}

	/** The unanswered calls in front, up to the first that `belongs` turns down. */
	public leading(belongs: (call: LaneCall) => boolean): LaneCall[] {
		const calls: LaneCall[] = [];
		for (let offset = 0; ; offset++) {
			const call = this.calls.at(offset);
			if (call === undefined) return calls;
			if (isAnswered(call)) continue;
			if (!belongs(call)) return calls;
			calls.push(call);
		}
	}

	public now(): number {
		return this.parts.platform.clock();
	}

	public isWaitingForReply(): boolean {
		return this.state === "busy";
	}

	/** Serves calls until one has to wait, or there are none. */
	public wake(): void {
		if (this.state === "busy") return;
		this.state = "free";
		this.parts.threads.cancel(this.alarm);
		if (this.isServing) return;
		for (let call = this.front(); this.state === "free"; call = this.front()) {
			if (call === undefined) return this.retire();
			this.guard(call, () => call!.serve(this));
		}
	}

	/**
	 * The units granted, if a request may be sent now. If not, `serve` must return, and runs again when that may have
	 * changed. Should the call be answered first, the next one inherits its place in line.
	 */
	public ready(call: Call, requestType: RequestType, needs = NO_NEEDS): number | undefined {
		while (!isAnswered(call)) {
			const wait = this.blockedUntil(needs) - this.now();
			const rank = this.countByRank.findIndex((count) => count > 0);
			const { ticket } = this;
			if (wait > 0 && ticket === undefined) {
				this.alarm = this.parts.threads.delay(wait, () => this.wake());
				this.state = "blocked";
				return undefined;
			} else if (ticket === undefined) {
				const onGrant = () => this.wake();
				this.ticket = { requestType, rank, units: needs.units ?? 1, state: "waiting", onGrant };
				this.parts.dispatcher.enter(this.ticket);
			} else if (wait > 0 || ticket.requestType !== requestType) {
				this.dropTicket();
			} else if (ticket.state === "waiting" && ticket.rank > rank) {
				this.dropTicket();
			} else if (ticket.state === "waiting") {
				this.waitingFor = `the ${requestType} budget`;
				this.stoodInLine = true;
				this.state = "blocked";
				return undefined;
			} else if (this.stoodInLine && !canFinish(call, this.now())) {
				this.expire(call);
			} else {
				return ticket.units;
			}
		}
		return undefined;
	}

	/** Spends the permit that `ready` got. After an error the next `ready` backs off. */
	public send<T>(call: Call, { perform, onReply, onLateReply }: Request<T>): void {
		const { dispatcher, queues, requests } = this.parts;
		const { requestType } = this.ticket!;
		// If Roblox is slow rather than silent, a fixed patience would never see an answer.
		const patience = dispatcher.isClosing()
			? CLOSING_PATIENCE_SECONDS
			: PATIENCE_SECONDS * (this.hangs < 3 ? 1 : 2);
		this.sentAt = this.now();
		this.isPressed = false;
		this.waitingFor = "Roblox";
		this.state = "busy";
		queues.setQueued(call, false);
		const receive = (reply: Reply<T>) => {
			queues.setQueued(call, !isAnswered(call));
			this.noteReply(call, requestType, reply);
			this.dropTicket();
			this.resume(call, () => onReply(reply));
		};
		requests.send(this.address, requestType, patience, { perform, onReply: receive, onLateReply });
	}

	/** Puts the rest of some long work off to the next frame. The lane serves nothing until then. */
	public nextFrame(call: Call, work: () => void): void {
		this.state = "busy";
		this.parts.threads.delay(0, () => this.resume(call, work));
	}

	/** Delays the next request, by more each time, until `madeProgress`. */
	public backOff(factor = 1, since = this.now(), ceiling = this.front()?.maxBackoff): void {
		this.backoff.grow(factor, since, ceiling);
	}

	public madeProgress(): void {
		this.backoff.reset();
	}

	/** Gives a call its result, unless it has one. Its caller runs before this returns. */
	public answer(call: Call, result: Result<unknown>): void {
		if (isAnswered(call)) return;
		const { threads, queues, monitor } = this.parts;
		const wasInFront = this.front() === call;
		call.result = result;
		threads.cancel(call.timer);
		queues.setQueued(call, false);
		this.countByRank[call.rank] -= 1;
		monitor.waited(this.now() - call.madeAt);
		if (result.ok) this.madeProgress();
		else monitor.callFailed(call, result.error);
		call.onAnswer?.(result);
		if (wasInFront) this.wake();
	}

	/** Fails a call, with the outcome that is true of it at this moment. */
	public refuse(call: Call, problem: Problem): void {
		this.answer(call, fail(call.address, problem, call.isInDoubt() ? "unknown" : "notApplied"));
	}

	/** Ends `call` if the error is one that no retry can cure. */
	public refuseIfFinal(call: Call, failure: EngineError): void {
		if (!failure.retryable) this.refuse(call, asProblem(failure));
	}

	public expire(call: Call): void {
		const { code, cause }: Partial<EngineError> = this.trouble ?? {};
		const waited = "%.3g".format(this.now() - call.madeAt);
		const advice = cause === undefined ? "Make fewer calls, or allow more time." : `Last error: ${cause}`;
		const reason = `timed out after ${waited} s, waiting for ${this.waitingFor}. ${advice}`;
		this.refuse(call, new Problem({ kind: "timeout", reason, retryable: true, code, cause }));
	}

	private noteReply(call: Call, requestType: RequestType, reply: Reply<unknown>): void {
		if (reply.ok) {
			if (this.now() - this.sentAt < PATIENCE_SECONDS) this.hangs = 0;
			// A read that only checks on a write says nothing about whether writes work again.
			if (isWrite(requestType) === call.method.writes) this.trouble = undefined;
			return;
		}
		const { throttle } = reply.error;
		this.trouble = reply.error;
		this.failures += 1;
		if (reply.error === NO_REPLY) this.hangs += 1;
		// The time that the request took counts, so one that hung has backed off enough.
		this.backOff(throttle === "key" || throttle === "store" ? THROTTLE_BACKOFF_FACTOR : 1, this.sentAt);
	}

	private resume(call: Call, work: () => void): void {
		this.state = "free";
		this.guard(call, work);
		this.wake();
	}

	private guard(call: Call, work: () => void): void {
		const wasServing = this.isServing;
		this.isServing = true;
		const [ok, thrown] = pcall(work);
		if (!ok) {
			// Such as an engine reply of the wrong shape. The key's other calls must not wait behind it for ever.
			const cause = describeThrown(thrown);
			this.refuse(call, new Problem({ kind: "unavailable", cause, reason: `the request broke down: ${cause}` }));
		}
		this.isServing = wasServing;
	}

	private blockedUntil({ notBefore = -math.huge, because, isUrgent }: Needs): number {
		const { dispatcher, requests } = this.parts;
		const backoffEndsAt = isUrgent ? -math.huge : this.backoff.endsAt(dispatcher.isClosing());
		const retryAt = math.max(backoffEndsAt, requests.storePausedUntil(this.address));
		this.waitingFor = notBefore > retryAt && because !== undefined ? because : "Roblox";
		return math.max(retryAt, notBefore);
	}

	private retire(): void {
		const { lanes } = this.parts;
		if (lanes.get(this.id) === this) lanes.delete(this.id);
		this.dropTicket();
	}

	private dropTicket(): void {
		const { ticket } = this;
		this.ticket = undefined;
		this.stoodInLine = false;
		if (ticket !== undefined) this.parts.dispatcher.leave(ticket);
	}
}
