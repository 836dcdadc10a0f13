import { Address, identify } from "../engine/address";
import { Engine } from "../engine/engine";
import { CLOSING } from "../engine/errorTable";
import { Latch } from "../engine/latch";
import { RequestType } from "../shared/limits";
import { EngineError } from "../engine/parseError";
import { Platform } from "../engine/platform";
import { fail, Problem } from "../engine/problem";
import { Failure, Outcome, Result, StoreError } from "../shared/result";
import { haltIfProtected } from "../validation/protect";
import { Call, CallOptions, isAnswered, Job, PRIORITIES, Priority, QueueName } from "./call";
import { Dispatcher, isWrite } from "./dispatcher";
import { Health } from "./health";
import { KeyHistories } from "./keyHistory";
import { Lane } from "./lane";
import { Monitor } from "./monitor";

const DEFAULT_QUEUE_LIMIT = 1000;
const DEFAULT_TIMEOUT_SECONDS = 60;
const STORE_PAUSE_SECONDS = 1;

const CANNOT_YIELD: Problem = {
	kind: "invalidArgument",
	reason: "this call yields, and it was made where yielding is not allowed. Wrap it in task.spawn.",
};

/** As much of a job as an error needs. */
type Subject = Pick<Job, "address" | "method" | "doubt">;

function outcomeOf(doubt: object | undefined): Outcome {
	return doubt === undefined ? "notApplied" : "unknown";
}

function queueOf({ address, method }: Job): QueueName {
	if (address.ordered) return method.writes ? "orderedSet" : "orderedGet";
	return method.writes ? "set" : "get";
}

function identifyStore({ store, ordered }: Address): string {
	return identify({ store, ordered, scope: "" });
}

/** Admits calls into the four bounded queues, gives each key a lane, and sees that every call is answered once. */
export class Scheduler {
	public queueLimit = DEFAULT_QUEUE_LIMIT;
	public timeout = DEFAULT_TIMEOUT_SECONDS;
	public readonly depths: Record<QueueName, number> = { get: 0, set: 0, orderedGet: 0, orderedSet: 0 };
	public readonly lanes = new Map<string, Lane>();
	public readonly engine: Engine;
	public readonly monitor: Monitor;
	public readonly health: Health;
	public readonly dispatcher: Dispatcher;
	public readonly histories: KeyHistories;
	/** What could still settle each `unknown` error, for as long as the game keeps the error. */
	public readonly doubts = new WeakMap<StoreError, object>();
	/** Keys with a write that failed while the server was closing. */
	public readonly unsaved = new Map<string, Address>();
	private lanesNamed = 0;
	private readonly storePauses = new Map<string, number>();

	public constructor(public readonly platform: Platform) {
		this.engine = new Engine(platform);
		this.monitor = new Monitor(platform);
		this.health = new Health(platform.task, this.monitor);
		this.dispatcher = new Dispatcher(platform, this.engine);
		this.histories = new KeyHistories(platform);
	}

	/** For calls that are not about one key. No key's lane has such an ID. */
	public newLaneId(): string {
		this.lanesNamed += 1;
		return `#${this.lanesNamed}`;
	}

	public isClosing(): boolean {
		return this.dispatcher.phase !== "open";
	}

	/** Why the running thread cannot wait for a call, if it cannot. */
	public checkThread(): Problem | undefined {
		haltIfProtected();
		return coroutine.isyieldable() ? undefined : CANNOT_YIELD;
	}

	/** Queues a job and yields for its answer. */
	public run<T>(job: Job, options?: CallOptions): Result<T> {
		const problem = this.checkThread();
		if (problem !== undefined) return this.turnAway(job, problem);
		return this.submit(job, options).answer.wait() as Result<T>;
	}

	/** Queues a job without yielding. If it cannot be queued, the call comes back answered. */
	public submit(job: Job, options?: CallOptions): Call {
		const id = job.laneId ?? identify(job.address);
		const existing = this.lanes.get(id);
		const timeout = options?.timeout ?? this.timeout;
		const madeAt = this.platform.clock();
		const call: Call = {
			job,
			lane: existing ?? new Lane(this, id, job.address),
			queue: queueOf(job),
			answer: new Latch(this.platform.task),
			madeAt,
			deadline: madeAt + timeout,
			rank: PRIORITIES.indexOf(options?.priority ?? "normal"),
			queued: false,
			doubt: job.doubt,
		};
		const problem = this.checkRoom(call);
		if (problem !== undefined) {
			call.answer.open(this.turnAway(job, problem));
			return call;
		}

		this.monitor.counters.calls += 1;
		this.setQueued(call, true);
		if (timeout < math.huge) {
			call.timer = this.platform.task.delay(timeout, () => {
				call.timer = undefined;
				this.expire(call);
			});
		}
		call.lane.add(call);
		if (existing === undefined) {
			this.lanes.set(id, call.lane);
			this.platform.task.spawn(() => call.lane.run());
		} else if (call.rank < (existing.front()?.rank ?? 0)) {
			existing.wake();
		}
		return call;
	}

	/** Raises the priority of a call that is waiting. */
	public hurry(call: Call, priority: Priority): void {
		const rank = PRIORITIES.indexOf(priority);
		if (isAnswered(call) || rank >= call.rank) return;
		call.lane.count(call.rank, -1);
		call.lane.count(rank, 1);
		call.rank = rank;
		call.lane.wake();
	}

	/** Gives a call its result, unless it has one. The caller runs before this returns. */
	public answer(call: Call, result: Result<unknown>): void {
		if (isAnswered(call)) return;
		const { lane, job } = call;
		const wasInFront = lane.front() === call;
		if (call.timer !== undefined) this.platform.task.cancel(call.timer);
		this.setQueued(call, false);
		lane.count(call.rank, -1);
		this.monitor.waited(this.platform.clock() - call.madeAt);
		if (result.ok) lane.madeProgress();
		else this.report(job, call.doubt, result);
		call.answer.open(result);
		if (wasInFront) lane.wake();
	}

	/** Fails a call, with the outcome that is true of it at this moment. */
	public refuse(call: Call, problem: Problem): void {
		this.answer(call, fail(call.job.address, problem, outcomeOf(call.doubt)));
	}

	public expire(call: Call): void {
		const { trouble, waitingFor } = call.lane;
		const waited = "%.3g".format(this.platform.clock() - call.madeAt);
		const advice = trouble === undefined ? "Make fewer calls, or allow more time." : `Last error: ${trouble.cause}`;
		const reason = `timed out after ${waited} s, waiting for ${waitingFor}. ${advice}`;
		this.refuse(call, { kind: "timeout", reason, retryable: true, code: trouble?.code, cause: trouble?.cause });
	}

	/** Fails a call that never entered a queue. */
	public turnAway(job: Subject, problem: Problem): Failure {
		const failure = fail(job.address, problem, outcomeOf(job.doubt));
		this.report(job, job.doubt, failure);
		return failure;
	}

	public setQueued(call: Call, queued: boolean): void {
		if (call.queued === queued) return;
		call.queued = queued;
		this.depths[call.queue] += queued ? 1 : -1;
	}

	public retire(lane: Lane): void {
		this.lanes.delete(lane.id);
	}

	public requestSucceeded(requestType: RequestType): void {
		this.dispatcher.succeeded(requestType);
		this.health.record(isWrite(requestType), true);
	}

	public requestFailed(address: Address, requestType: RequestType, failure: EngineError): void {
		const { throttle } = failure;
		this.monitor.requestFailed(address, failure);
		if (failure.retryable && throttle !== "key") this.health.record(isWrite(requestType), false);
		if (throttle === "server" || throttle === "experience") {
			this.dispatcher.budgets[failure.requestType ?? requestType].throttled(throttle, this.isClosing());
		} else if (throttle === "store") {
			const pause = STORE_PAUSE_SECONDS * (0.5 + this.platform.random());
			this.storePauses.set(identifyStore(address), this.platform.clock() + pause);
		}
	}

	public storePausedUntil(address: Address): number {
		if (this.storePauses.isEmpty()) return -math.huge;
		for (const [store, pausedUntil] of this.storePauses) {
			if (pausedUntil <= this.platform.clock()) this.storePauses.delete(store);
		}
		return this.storePauses.get(identifyStore(address)) ?? -math.huge;
	}

	private checkRoom({ job, queue }: Call): Problem | undefined {
		if (this.dispatcher.phase === "closed") return CLOSING;
		if (this.depths[queue] < this.queueLimit || job.ignoresQueueLimit) return undefined;
		const reason = `${this.depths[queue]} calls already wait in the ${queue} queue. Make fewer calls, or raise queueLimit.`;
		return { kind: "queueFull", reason, retryable: true, code: job.method.overflowCode };
	}

	private report({ address, method }: Subject, doubt: object | undefined, { error: failure }: Failure): void {
		if (doubt !== undefined) this.doubts.set(failure, doubt);
		this.monitor.callFailed(address, failure, method.writes);
		if (method.writes && this.isClosing()) this.unsaved.set(identify(address), address);
	}
}
