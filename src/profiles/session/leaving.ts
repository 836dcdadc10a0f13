import { describeThrown } from "../../engine/problem";
import { Timer } from "../../engine/threads";
import { Runtime } from "../../stores/runtime";
import { SHORTEST_INTERVAL } from "../journal/timing";

const FIRST_SIGN_OF_LIFE_SECONDS = 1;

/** The wait for a game's `onLeaving`, which may yield. */
export class Leaving {
	private thread?: thread;
	private timer?: Timer;

	/** `showLife` is called now and then meanwhile, as a silent holder would be taken for dead. */
	public constructor(
		private readonly runtime: Runtime,
		private readonly seconds: number,
		private readonly showLife: () => void,
	) {}

	/** Calls `onDone` when time is up, unless the wait was stopped, and when `onLeaving` returns. */
	public run(onLeaving: () => void, onDone: () => void): void {
		const { platform, threads, monitor } = this.runtime;
		const deadline = platform.clock() + this.seconds;
		const pause = (seconds: number) => {
			this.timer = threads.delay(math.min(seconds, deadline - platform.clock()), () => {
				if (platform.clock() < deadline) {
					this.showLife();
					return pause(SHORTEST_INTERVAL);
				}
				monitor.warn(
					"onLeaving",
					`onLeaving took over ${this.seconds} s, so the profile is released without it.`,
				);
				onDone();
			});
		};
		pause(FIRST_SIGN_OF_LIFE_SECONDS);
		threads.spawn(() => {
			this.thread = coroutine.running();
			const [ok, thrown] = pcall(onLeaving);
			if (!ok) monitor.warn("onLeaving", `onLeaving threw: ${describeThrown(thrown)}`);
			onDone();
		});
	}

	/** Whether the caller is `onLeaving` itself. */
	public isRunningThis(): boolean {
		return coroutine.running() === this.thread;
	}

	public stopWaiting(): void {
		this.runtime.threads.cancel(this.timer);
	}
}
