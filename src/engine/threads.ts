import { Platform, Tasks } from "./platform";

type Work = () => void;

export interface Timer {
	readonly dueAt: number;
	/** Dropped when it is cancelled, as the engine may hold on to the timer until it is due. */
	work?: Work;
	thread?: thread;
}

/** The least time between patrols, and so the most by which one may miss a timer. */
const PATROL_SECONDS = 1;
/** A timer this late has lost its thread. Mistaking a long frame for that is harmless, as each timer fires once. */
const OVERDUE_SECONDS = 0.5;
/** Every waiting call has a deadline, so a patrol looks at the distant timers only this often. */
const HORIZON_SECONDS = 20;

function isOverdue({ dueAt }: Timer, now: number): boolean {
	return dueAt + OVERDUE_SECONDS <= now;
}

function awaitWork(): void {
	const [work] = coroutine.yield() as LuaTuple<[Work]>;
	work();
}

/**
 * Threads and timers that belong to the module. On Roblox a thread belongs to the script whose thread made it, and
 * never runs again once that script is destroyed. So construct this while the module is being required.
 *
 * Two things made at that moment should pass the module's ownership on: a parked coroutine, and a connection to a
 * `BindableEvent`. Roblox confirms neither. Threads therefore come from the coroutine, while a patrol that comes from
 * the event fires any timer that is overdue. Should both fail, the next call into the module starts a new patrol.
 */
export class Threads {
	private readonly tasks: Tasks;
	private readonly pending = new Set<Timer>();
	/** Those of them that are due before `horizon`. */
	private readonly near = new Set<Timer>();
	private horizon = -math.huge;
	/** The parked coroutine. Given a timer, it starts that timer's thread. Given nothing, it makes a blank thread. */
	private readonly maker: thread;
	private readonly fireEvent: () => void;
	private relayed: Work[] = [];
	private patrols = 0;
	/** When the patrol is next due to wake, if there is one. */
	private patrolAt?: number;

	public constructor(private readonly platform: Platform) {
		const tasks = platform.task;
		this.tasks = tasks;
		const fire = (timer: Timer) => this.fire(timer);
		this.maker = tasks.spawn(() => {
			let made: thread | undefined;
			while (true) {
				const [timer, seconds] = coroutine.yield(made) as LuaTuple<[Timer?, number?]>;
				made = timer === undefined ? tasks.spawn(awaitWork) : tasks.delay(seconds!, fire, timer);
			}
		});
		this.fireEvent = platform.createEvent(() => {
			const works = this.relayed;
			this.relayed = [];
			for (const work of works) tasks.spawn(work);
		});
	}

	/** Runs `work` now. It may yield, but nothing restarts it, so whatever depends on it needs a deadline. */
	public spawn(work: Work): void {
		this.tasks.spawn(this.make(), work);
	}

	/** Runs `work` at the end of this frame. */
	public defer(work: Work): Timer {
		const timer = this.track(0, work);
		timer.thread = this.tasks.defer(this.make(), () => this.fire(timer));
		return timer;
	}

	/** Runs `work` on the first frame after `seconds`. */
	public delay(seconds: number, work: Work): Timer {
		const timer = this.track(seconds, work);
		timer.thread = this.make(timer, seconds);
		return timer;
	}

	public cancel(timer: Timer | undefined): void {
		if (timer === undefined || !this.untrack(timer)) return;
		timer.work = undefined;
		if (coroutine.status(timer.thread!) === "suspended") this.tasks.cancel(timer.thread!);
	}

	/** Runs `work` by way of the event, which also takes it out of the parallel phase. */
	public relay(work: Work): void {
		this.relayed.push(work);
		this.fireEvent();
	}

	/** Makes connections that must last. `connect` runs once by each way, so its handlers must bear a repeat. */
	public connectForGood(connect: Work): void {
		this.spawn(connect);
		this.relay(connect);
	}

	/** Starts a new patrol if the present one has died, or would sleep too long for a timer that is due at `dueAt`. */
	public ensurePatrol(dueAt = math.huge): void {
		const { patrolAt = -math.huge } = this;
		const now = this.platform.clock();
		const isLate = patrolAt > dueAt + OVERDUE_SECONDS + PATROL_SECONDS;
		if ((now <= patrolAt + OVERDUE_SECONDS && !isLate) || this.pending.isEmpty()) return;
		this.patrolAt = now + PATROL_SECONDS;
		this.patrols += 1;
		const own = this.patrols;
		this.relay(() => this.patrol(own));
	}

	private make(timer?: Timer, seconds?: number): thread {
		return coroutine.resume(this.maker, timer, seconds)[1] as thread;
	}

	private track(seconds: number, work: Work): Timer {
		const timer = { dueAt: this.platform.clock() + seconds, work };
		this.pending.add(timer);
		if (timer.dueAt < this.horizon) this.near.add(timer);
		this.ensurePatrol(timer.dueAt);
		return timer;
	}

	private untrack(timer: Timer): boolean {
		this.near.delete(timer);
		return this.pending.delete(timer);
	}

	private fire(timer: Timer): void {
		if (this.untrack(timer)) timer.work!();
	}

	/** Timers that include all that are overdue, and the first of the rest. */
	private timersToWatch(now: number): Set<Timer> {
		if (now < this.horizon) {
			for (const timer of this.near) if (!isOverdue(timer, now)) return this.near;
		}
		this.horizon = now + HORIZON_SECONDS;
		this.near.clear();
		for (const timer of this.pending) if (timer.dueAt < this.horizon) this.near.add(timer);
		return this.pending;
	}

	/** It sleeps until just after the first timer is due, so an idle module has none. */
	private patrol(own: number): void {
		const { clock } = this.platform;
		while (this.patrolAt !== undefined) {
			this.tasks.wait(this.patrolAt - clock());
			if (own !== this.patrols) return;
			const now = clock();
			const overdue: Timer[] = [];
			let firstDueAt = math.huge;
			for (const timer of this.timersToWatch(now)) {
				if (isOverdue(timer, now)) overdue.push(timer);
				else firstDueAt = math.min(firstDueAt, timer.dueAt);
			}
			this.patrolAt = firstDueAt < math.huge ? math.max(now, firstDueAt) + PATROL_SECONDS : undefined;
			overdue.sort((a, b) => a.dueAt < b.dueAt);
			for (const timer of overdue) this.spawn(() => this.fire(timer));
			if (own !== this.patrols) return;
		}
	}
}
