import { Threads, Timer } from "../engine/threads";
import { Monitor } from "./monitor";

/** With these, nine failures in a row are degraded, and a steady fifth of requests failing is not. */
const WEIGHT = 0.1;
const DEGRADED_ABOVE = 0.6;
const SUCCESSES_TO_RECOVER = 5;
/** A game that pauses on the signal may send nothing that could clear it. */
const QUIET_SECONDS_TO_RECOVER = 60;

interface Gauge {
	failureRate: number;
	successesInARow: number;
	failing: boolean;
}

/** The degraded and recovered signal. Reads and writes are judged apart, as they can fail apart. */
export class Health {
	public degraded = false;
	private readonly reads: Gauge = { failureRate: 0, successesInARow: 0, failing: false };
	private readonly writes = table.clone(this.reads);
	private readonly quietTimers = new Map<Gauge, Timer>();

	public constructor(
		private readonly threads: Threads,
		private readonly monitor: Monitor,
	) {}

	public record(isWrite: boolean, succeeded: boolean): void {
		const gauge = isWrite ? this.writes : this.reads;
		gauge.failureRate += WEIGHT * ((succeeded ? 0 : 1) - gauge.failureRate);
		gauge.successesInARow = succeeded ? gauge.successesInARow + 1 : 0;
		if (succeeded) {
			if (gauge.failing && gauge.successesInARow >= SUCCESSES_TO_RECOVER) this.set(gauge, false);
		} else if (gauge.failing || gauge.failureRate > DEGRADED_ABOVE) {
			this.set(gauge, true);
		}
	}

	private set(gauge: Gauge, failing: boolean): void {
		this.threads.cancel(this.quietTimers.get(gauge));
		this.quietTimers.delete(gauge);
		gauge.failing = failing;
		if (failing) {
			const recover = () => this.set(gauge, false);
			this.quietTimers.set(gauge, this.threads.delay(QUIET_SECONDS_TO_RECOVER, recover));
		} else {
			gauge.failureRate = 0;
		}

		const degraded = this.reads.failing || this.writes.failing;
		if (degraded === this.degraded) return;
		this.degraded = degraded;
		this.monitor.emit({ kind: degraded ? "degraded" : "recovered" });
	}
}
