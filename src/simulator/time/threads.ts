//!optimize 2
import type { Tasks } from "../../engine/platform";
import { Scheduler } from "./scheduler";
import { LASTING, Script } from "./script";

/** Roblox's limit on a chain of `task.defer` calls. Without it such a chain would stop the clock for ever. */
const MAX_DEFER_DEPTH = 80;
const DEFAULT_RUN_SECONDS = 24 * 3600;

type Work = Callback | thread;

/** The threads of one server, or of the world itself. Once stopped, none of them runs again. */
export class Threads {
	isStopped = false;
	readonly isAlive = (): boolean => !this.isStopped;
	readonly task: Tasks;
	private deferDepth = 0;
	private readonly owners = new WeakMap<thread, Script>();
	/** The owner of the thread that was last resumed from here, and has yet to yield. */
	private resumed = LASTING;

	constructor(
		readonly scheduler: Scheduler,
		private readonly counters: { resumes: number },
		private readonly coroutinesKeepOwner = true,
	) {
		this.task = {
			spawn: (work, ...args) => this.resume(this.threadOf(work), ...args),
			defer: (work, ...args) => this.defer(this.threadOf(work), ...args),
			delay: (seconds, work, ...args) => {
				const thread = this.threadOf(work);
				return this.wake(thread, scheduler.endOfWait(seconds ?? 0), () => this.resume(thread, ...args));
			},
			wait: (seconds = 0) => {
				const thread = this.threadOf(coroutine.running());
				const began = scheduler.now;
				this.wake(thread, scheduler.endOfWait(seconds), () => this.resume(thread, scheduler.now - began));
				return coroutine.yield()[0] as number;
			},
			cancel: (thread) => {
				const status = coroutine.status(thread);
				if (status === "running" || status === "normal") error("cannot cancel a thread that is running", 2);
				coroutine.close(thread);
			},
		};
	}

	/** Spawns `work`, and moves the clock until it returns. */
	run<T>(work: () => T, maxSeconds = DEFAULT_RUN_SECONDS): T {
		const { scheduler } = this;
		let outcome: { ok: boolean; value: unknown } | undefined;
		const attempt = (): void => {
			const [ok, value] = pcall(work);
			outcome = { ok, value };
		};
		scheduler.at(scheduler.now, () => this.task.spawn(attempt));
		const ending = scheduler.run(maxSeconds, () => outcome !== undefined || this.isStopped);
		if (outcome === undefined) {
			const reasons = {
				done: "its server stopped",
				idle: "nothing is left that could wake it",
				timeUp: `${maxSeconds} simulated seconds have passed`,
			};
			error(`The function given to run never returned: ${reasons[ending]}.`, 0);
		}
		if (!outcome.ok) error(outcome.value, 0);
		return outcome.value as T;
	}

	/** The script that whatever is made now belongs to. */
	owner(): Script {
		return (this.coroutinesKeepOwner ? this.owners.get(coroutine.running()) : undefined) ?? this.resumed;
	}

	/** A thread for `work`. One that has no owner yet gets `owner`. */
	threadOf(work: Work, owner?: Script): thread {
		const thread = typeIs(work, "thread") ? work : coroutine.create(work);
		if (!this.owners.has(thread)) this.owners.set(thread, owner ?? this.owner());
		return thread;
	}

	/** Runs `work` in this thread, as `require` runs a module: what it makes belongs to no script that can go. */
	asModule<T>(work: () => T): T {
		const thread = coroutine.running();
		const [owner, resumed] = [this.owners.get(thread), this.resumed];
		this.owners.set(thread, LASTING);
		this.resumed = LASTING;
		const result = work();
		this.owners.set(thread, owner!);
		this.resumed = resumed;
		return result;
	}

	private canRun(thread: thread): boolean {
		return !this.isStopped && this.owners.get(thread)?.isDestroyed !== true;
	}

	private resume(thread: thread, ...args: unknown[]): thread {
		if (!this.canRun(thread)) return thread;
		const { scheduler, resumed } = this;
		this.resumed = this.owners.get(thread) ?? LASTING;
		const wasRunning = scheduler.isRunning;
		this.counters.resumes += 1;
		scheduler.isRunning = true;
		const [ok, problem] = coroutine.resume(thread, ...args);
		scheduler.isRunning = wasRunning;
		this.resumed = resumed;
		if (!ok) scheduler.errors.push(debug.traceback(thread, tostring(problem)));
		return thread;
	}

	private defer(thread: thread, ...args: unknown[]): thread {
		const depth = this.deferDepth + 1;
		if (depth > MAX_DEFER_DEPTH)
			error(`Maximum re-entrancy depth (${MAX_DEFER_DEPTH}) exceeded calling task.defer`, 0);
		return this.wake(thread, this.scheduler.now, () => {
			this.deferDepth = depth;
			this.resume(thread, ...args);
			this.deferDepth = 0;
		});
	}

	private wake(thread: thread, time: number, fire: () => void): thread {
		this.scheduler.at(time, fire, () => this.canRun(thread) && coroutine.status(thread) !== "dead");
		return thread;
	}
}
