import { SHUTDOWN_SECONDS } from "../../shared/limits";
import { ERRORS } from "../errorText";
import { WorldSettings } from "../settings";
import { Script } from "../time/script";
import { Threads } from "../time/threads";
import { enumItem } from "./enumItem";
import { Roster } from "./players";

/** `game:BindToClose`, and the order of events when a server shuts down. */
export class Closing {
	private readonly callbacks: { readonly callback: Callback; readonly owner: Script }[] = [];
	private hasBegun = false;
	private refusesCallbacks = false;

	constructor(
		private readonly settings: WorldSettings,
		private readonly threads: Threads,
		private readonly roster: Roster,
	) {}

	bind(callback: Callback): void {
		if (this.refusesCallbacks) error(ERRORS.alreadyClosing, 0);
		this.callbacks.push({ callback, owner: this.threads.owner() });
	}

	/** `stop` is given the seconds that closing took. */
	begin(stop: (seconds: number) => void): void {
		if (this.hasBegun) return;
		this.hasBegun = true;
		const { scheduler, task, isAlive } = this.threads;
		const began = scheduler.now;
		const stopAt = (time: number): void => scheduler.at(time, () => stop(time - began), isAlive);
		// The players' leaving counts as one job, so that the server outlasts it in either order.
		let jobs = 1;
		const finishJob = (): void => {
			jobs -= 1;
			if (jobs === 0) stopAt(scheduler.now);
		};

		const leavesFirst = this.settings.playersLeave === "beforeClose";
		if (leavesFirst) this.roster.removeAll();
		this.refusesCallbacks = true;
		stopAt(began + SHUTDOWN_SECONDS);
		const reason = enumItem("CloseReason", "DeveloperShutdown");
		for (const { callback, owner } of this.callbacks) {
			if (owner.isDestroyed) continue;
			jobs += 1;
			const job = () => {
				const [ok, problem] = pcall(callback, reason);
				finishJob();
				if (!ok) error(problem, 0);
			};
			task.defer(this.threads.threadOf(job, owner));
		}
		if (leavesFirst) return finishJob();
		const leave = (): void => {
			this.roster.removeAll();
			finishJob();
		};
		scheduler.at(scheduler.frameAfter(0), leave, isAlive);
	}
}
