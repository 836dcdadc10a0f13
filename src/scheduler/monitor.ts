import { Address, describeAddress, identify } from "../engine/address";
import { EngineError } from "../engine/parseError";
import { Platform } from "../engine/platform";
import { describeThrown } from "../engine/problem";
import { StoreError } from "../shared/result";
import { Threads } from "../engine/threads";
import { Call } from "./call";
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
	public isClosing = false;
	/** The keys that have lost a write, or may have, since the server began to close. */
	public readonly unsaved = new Map<string, Address>();
	private readonly quietUntil = new Map<string, number>();

	public constructor(
		private readonly platform: Platform,
		private readonly threads: Threads,
	) {
		this.listeners = new Listeners((callback) => this.runListener(callback));
	}

	/** Runs a game's callback later, in a thread of its own, so that one that throws or yields harms nothing. */
	public runListener(callback: () => void): void {
		this.threads.defer(() => this.guard(callback));
	}

	public runListenerNow(callback: () => void): void {
		this.threads.spawn(() => this.guard(callback));
	}

	public emit(event: StoreEvent): void {
		this.listeners.fire(table.freeze(event));
	}

	/** Says nothing if `topic`, one of a fixed few, came up in the last `gap` seconds. */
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

	public callFailed(call: Call, failure: StoreError): void {
		const { address, method, isInternal } = call;
		call.onFailure(failure);
		if (isInternal) return;
		this.failed(address, failure);
		if (!method.writes) return;
		// A caller that ignores its result would otherwise never learn of this. The message can quote stored data.
		this.warnOf("a write to", address, failure, ". The error in its result says why.");
		this.noteUnsaved(address);
	}

	/**
	 * Counts a failure and tells the listeners. Given `what`, as in "a load of", it also warns. Often nobody has the
	 * result of such work, so the warning says what was thrown.
	 */
	public failed(address: Address, failure: StoreError, what?: string): void {
		const kind = failure.outcome === "unknown" ? "unknown" : "failed";
		this.counters[kind] += 1;
		this.emit({ kind, address, error: failure });
		const detail = failure.cause ?? (failure.path === undefined ? undefined : `at ${failure.path}`);
		if (what !== undefined)
			this.warnOf(what, address, failure, detail !== undefined ? `: ${detail}` : ". onEvent has the error.");
	}

	public noteUnsaved(address: Address): void {
		if (this.isClosing) this.unsaved.set(identify(address), address);
	}

	private guard(callback: () => void): void {
		const [ok, thrown] = pcall(callback);
		if (!ok) this.warn("listener", `a listener threw: ${describeThrown(thrown)}`);
	}

	private warnOf(what: string, address: Address, { kind, outcome }: StoreError, detail: string): void {
		this.warn(
			`${what} ${kind} ${outcome}`,
			`${what} ${describeAddress(address)} failed (${kind}, ${outcome})${detail}`,
		);
	}
}
