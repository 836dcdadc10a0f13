import { Address, describeAddress } from "../engine/address";
import { EngineError } from "../engine/parseError";
import { Platform } from "../engine/platform";
import { describeThrown } from "../engine/problem";
import { StoreError } from "../shared/result";
import { Counters, StoreEvent } from "./events";
import { Listeners } from "./listeners";

const WARNING_GAP_SECONDS = 60;

/** Counts what happens, tells listeners, and warns. */
export class Monitor {
	public readonly counters: Counters = {
		calls: 0,
		requests: 0,
		retries: 0,
		reconciled: 0,
		failed: 0,
		unknown: 0,
		throttles: { server: 0, experience: 0, store: 0, key: 0 },
		waits: { count: 0, totalSeconds: 0, maxSeconds: 0 },
	};
	public readonly listeners: Listeners<[StoreEvent]>;
	private readonly quietUntil = new Map<string, number>();

	public constructor(private readonly platform: Platform) {
		this.listeners = this.createListeners();
	}

	public createListeners<A extends unknown[]>(): Listeners<A> {
		return new Listeners((callback) => this.runListener(callback));
	}

	/** Runs a game's callback later, in a thread of its own, so that one that throws or yields harms nothing. */
	public runListener(callback: () => void): void {
		this.platform.task.defer(() => {
			const [ok, thrown] = pcall(callback);
			if (!ok) this.warn("listener", `a listener threw: ${describeThrown(thrown)}`);
		});
	}

	public emit(event: StoreEvent): void {
		this.listeners.fire(table.freeze(event));
	}

	/** Says nothing if `topic`, one of a fixed few, came up in the last `gap` seconds. Never pass it stored data. */
	public warn(topic: string, message: string, gap = WARNING_GAP_SECONDS): void {
		const now = this.platform.clock();
		if (now < (this.quietUntil.get(topic) ?? -math.huge)) return;
		this.quietUntil.set(topic, now + gap);
		this.platform.warn(`SafeDataStore: ${message}`);
	}

	public requestFailed(address: Address, { throttle, retryable, cause }: EngineError): void {
		if (throttle !== undefined) {
			this.counters.throttles[throttle] += 1;
			this.emit({ kind: "throttled", address, cause: throttle });
		}
		if (retryable) {
			this.counters.retries += 1;
			this.emit({ kind: "retry", address, cause });
		}
	}

	public reconciled(address: Address, applied: boolean): void {
		this.counters.reconciled += 1;
		this.emit({ kind: "reconciled", address, applied });
	}

	public waited(seconds: number): void {
		const waits = this.counters.waits;
		waits.count += 1;
		waits.totalSeconds += seconds;
		waits.maxSeconds = math.max(waits.maxSeconds, seconds);
	}

	public callFailed(address: Address, failure: StoreError, writes: boolean): void {
		const kind = failure.outcome === "unknown" ? "unknown" : "failed";
		this.counters[kind] += 1;
		this.emit({ kind, address, error: failure });
		if (!writes) return;
		// A caller that ignores its result would otherwise never learn of this. The message can quote stored data.
		const summary = `a write to ${describeAddress(address)} failed (${failure.kind}, ${failure.outcome}).`;
		this.warn(`${failure.kind} ${failure.outcome}`, `${summary} The error in its result says why.`);
	}
}
