//!optimize 2
import { TimerHeap } from "./timerHeap";

const FRAMES_PER_SECOND = 60;
/** In frames. It keeps a rounding error from costing a whole frame. */
const TOLERANCE = 1e-6;

/** Virtual time: a clock that jumps from one timer to the next. */
export class Scheduler {
	now = 0;
	isRunning = false;
	/** What spawned threads threw, with tracebacks. */
	readonly errors: string[] = [];
	private readonly heap = new TimerHeap();
	private timersSet = 0;

	/** `missesFrame` is asked about each wait that is due just as a frame begins. */
	constructor(
		private readonly rethrowErrors: boolean,
		private readonly missesFrame?: () => boolean,
	) {}

	at(time: number, fire: () => void, isWanted?: () => boolean): void {
		if (time === math.huge) return;
		this.timersSet += 1;
		this.heap.push({ time, order: this.timersSet, fire, isWanted });
	}

	/** The first frame boundary that is `seconds` away or more, and never the present one. */
	frameAfter(seconds: number): number {
		const nextFrame = math.floor(this.now * FRAMES_PER_SECOND + TOLERANCE) + 1;
		const dueFrame = math.ceil((this.now + seconds) * FRAMES_PER_SECOND - TOLERANCE);
		return (dueFrame > nextFrame ? dueFrame : nextFrame) / FRAMES_PER_SECOND;
	}

	/** When a thread that waits for `seconds` is resumed. */
	endOfWait(seconds: number): number {
		const time = this.frameAfter(seconds);
		const isOnTheEdge = (time - this.now - seconds) * FRAMES_PER_SECOND < TOLERANCE;
		return isOnTheEdge && this.missesFrame?.() ? this.frameAfter(seconds + 1 / FRAMES_PER_SECOND) : time;
	}

	/** Fires timers for up to `seconds`. The clock moves the whole way only if the answer is `"timeUp"`. */
	run(seconds: number, isDone?: () => boolean): "done" | "idle" | "timeUp" {
		if (this.isRunning) error("A simulated thread cannot move the world's clock. Use task.wait there.", 0);
		const deadline = this.now + seconds;
		const { heap, errors } = this;
		while (true) {
			if (this.rethrowErrors && errors.size() > 0) error(errors.shift(), 0);
			if (isDone?.()) return "done";
			const timer = heap.peek();
			if (timer === undefined) return "idle";
			if (timer.isWanted?.() === false) {
				heap.removeTop();
			} else if (timer.time > deadline + TOLERANCE / FRAMES_PER_SECOND) {
				this.now = math.max(this.now, deadline);
				return "timeUp";
			} else {
				heap.removeTop();
				this.now = math.max(this.now, timer.time);
				this.isRunning = true;
				timer.fire();
				this.isRunning = false;
			}
		}
	}
}
