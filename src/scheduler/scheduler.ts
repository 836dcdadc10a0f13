import { identify } from "../engine/address";
import { Engine } from "../engine/engine";
import { CLOSING } from "../engine/errorTable";
import { Latch } from "../engine/latch";
import { Platform } from "../engine/platform";
import { fail, Problem } from "../engine/problem";
import { Threads } from "../engine/threads";
import { Failure, Result } from "../shared/result";
import { haltIfProtected } from "../validation/protect";
import { Call, CallOptions, RANKS } from "./call";
import { Dispatcher } from "./dispatcher";
import { Health } from "./health";
import { Lane, LaneCall, LaneParts } from "./lane";
import { Monitor } from "./monitor";
import { Queues } from "./queues";
import { Requests } from "./requests";

const DEFAULT_TIMEOUT_SECONDS = 60;

export const CLOSED = new Problem(CLOSING);
const CANNOT_YIELD = new Problem({
	kind: "invalidArgument",
	reason: "this call yields, and it was made where yielding is not allowed. Wrap it in task.spawn.",
});

/** Why the running thread cannot wait for a call, if it cannot. */
export function checkThread(): Problem | undefined {
	haltIfProtected();
	return coroutine.isyieldable() ? undefined : CANNOT_YIELD;
}

/** Admits calls into the queues, gives each key a lane, and starts each call's deadline. */
export class Scheduler implements LaneParts {
	public timeout = DEFAULT_TIMEOUT_SECONDS;
	public readonly lanes = new Map<string, Lane>();
	public readonly queues = new Queues();
	public readonly health: Health;
	public readonly dispatcher: Dispatcher;
	public readonly requests: Requests;
	private lanesNamed = 0;

	public constructor(
		public readonly platform: Platform,
		public readonly threads: Threads,
		engine: Engine,
		public readonly monitor: Monitor,
	) {
		this.health = new Health(threads, monitor);
		this.dispatcher = new Dispatcher(platform, threads, engine);
		this.requests = new Requests(platform, engine, this.dispatcher, monitor, this.health);
	}

	/** For calls that are not about one key. No key's lane has such an ID. */
	public newLaneId(): string {
		this.lanesNamed += 1;
		return `#${this.lanesNamed}`;
	}

	/** Queues a call and yields for its answer. */
	public run<T>(call: LaneCall, options?: CallOptions): Result<T> {
		const problem = checkThread();
		if (problem !== undefined) return this.turnAway(call, problem);
		this.submit(call, options);
		return this.await(call);
	}

	/** Yields for the answer of a call that has been submitted. */
	public await<T>(call: Call): Result<T> {
		if (call.result !== undefined) return call.result as Result<T>;
		const answer = new Latch<Result<unknown>>(this.platform.task);
		call.onAnswer = (result) => answer.open(result);
		return answer.wait() as Result<T>;
	}

	/** Queues a call without yielding, and gives its lane. If it cannot be queued, it is answered at once. */
	public submit(call: LaneCall, options?: CallOptions): Lane {
		const id = call.laneId ?? identify(call.address);
		const lane = this.lanes.get(id) ?? new Lane(this, id, call.address);
		const problem = this.dispatcher.phase === "closed" ? CLOSED : this.queues.checkRoom(call);
		if (problem !== undefined) {
			call.result = this.turnAway(call, problem);
			call.onAnswer?.(call.result);
			return lane;
		}

		const timeout = options?.timeout ?? this.timeout;
		call.madeAt = this.platform.clock();
		call.deadline = call.madeAt + timeout;
		if (options?.priority !== undefined) call.rank = RANKS[options.priority];
		if (timeout < math.huge) call.timer = this.threads.delay(timeout, () => lane.expire(call));
		this.monitor.counters.calls += 1;
		this.queues.setQueued(call, true);
		this.lanes.set(id, lane);
		lane.add(call);
		return lane;
	}

	/** Fails a call that never entered a queue. */
	public turnAway(call: Call, problem: Problem): Failure {
		const failure = fail(call.address, problem, call.isInDoubt() ? "unknown" : "notApplied");
		this.monitor.callFailed(call, failure.error);
		return failure;
	}

	public hasCalls(): boolean {
		for (const [, lane] of this.lanes) if (lane.front() !== undefined) return true;
		return false;
	}

	/** Fails every call that waits, and all that come later. */
	public close(): void {
		this.dispatcher.phase = "closed";
		for (const [, lane] of table.clone(this.lanes)) {
			const calls = lane.leading(() => true);
			// From the back, so that the lane does not start on a call that is about to be refused.
			for (const index of $range(calls.size() - 1, 0, -1)) lane.refuse(calls[index], CLOSED);
		}
	}
}
