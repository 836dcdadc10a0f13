import { Address } from "../../engine/address";
import { fail, Problem, withOutcome } from "../../engine/problem";
import { Timer } from "../../engine/threads";
import { DONE, Waiters } from "../../profiles/session/waiters";
import { waitFor } from "../../stores/waitFor";
import { Result, StoreError } from "../../shared/result";
import { Runtime } from "../../stores/runtime";
import { inBackground, TimeLeft } from "./work";

/** Servers that began together drift apart by up to this share of a pause, either way. */
const JITTER = 0.15;
/** Between a failed send and the next, when someone is waiting. */
const RETRY_SECONDS = 0.5;

const STILL_WAITING = new Problem({
	kind: "timeout",
	reason: "timed out before everything was stored. This server goes on trying.",
});

/** Changes that a server gathers, and sends together. */
export interface Parcel {
	readonly isEmpty: () => boolean;
	/** It yields. If it succeeds, everything that was waiting when it began is stored. */
	readonly send: (timeLeft: TimeLeft) => Result<unknown>;
	/** The pause between two sends. */
	readonly pauseSeconds: () => number;
	/** The first send after a quiet spell comes at a random moment within this time. */
	readonly firstSeconds: number;
	/** The keys to name if the server closes now. */
	readonly unsaved: () => readonly Address[];
}

function isFinal({ retryable, outcome, kind }: StoreError): boolean {
	return kind === "shutdown" || (!retryable && outcome === "notApplied");
}

/** Decides when a parcel is sent, and sends it again until it is stored. */
export class Outbox {
	private timer?: Timer;
	private isSending = false;
	private sends = 0;
	private notBefore = -math.huge;
	/** Each waits for a send later than the one that it names. */
	private readonly waiters: Waiters<{ readonly after: number }>;

	/** `unsent` holds every outbox of the server that a shutdown has to wait for. */
	public constructor(
		private readonly runtime: Runtime,
		private readonly unsent: Set<Outbox>,
		private readonly address: Address,
		private readonly parcel: Parcel,
	) {
		this.waiters = new Waiters(runtime.threads);
	}

	/** Call it whenever the parcel has gained something. */
	public poke(): void {
		const { platform, threads } = this.runtime;
		this.unsent.add(this);
		if (this.runtime.isClosing()) return this.hurry();
		if (this.isSending || this.timer !== undefined) return;
		const wait = this.notBefore - platform.clock();
		this.timer = threads.delay(wait > 0 ? wait : platform.random() * this.parcel.firstSeconds, () => this.send());
	}

	/** Sends within `seconds`, unless a send is under way. */
	public hurry(seconds = 0): void {
		const { platform, threads } = this.runtime;
		if (this.isSending || (this.timer?.dueAt ?? math.huge) <= platform.clock() + seconds) return;
		threads.cancel(this.timer);
		this.timer = threads.delay(seconds, () => this.send());
	}

	/** Yields until all that is waiting now is stored. */
	public flush(timeout: number): Result<undefined> {
		if (this.parcel.isEmpty()) return DONE;
		return waitFor(this.runtime, (onResult) => {
			const onTimeout = () => fail(this.address, STILL_WAITING, "unknown");
			this.waiters.add({ after: this.sends }, timeout, onTimeout, onResult);
			this.hurry();
		});
	}

	public nameUnsaved(): void {
		for (const address of this.parcel.unsaved()) this.runtime.monitor.noteUnsaved(address);
	}

	private send(): void {
		const { runtime, parcel } = this;
		const { clock, random } = runtime.platform;
		this.timer = undefined;
		this.isSending = true;
		this.sends += 1;
		this.notBefore = clock() + parcel.pauseSeconds() * (1 + JITTER * (2 * random() - 1));
		inBackground(runtime, this.address, parcel.send, (result) => this.afterSend(result));
	}

	private afterSend(result: Result<unknown>): void {
		const { sends, waiters } = this;
		const isEmpty = this.parcel.isEmpty();
		const isHopeless = !result.ok && isFinal(result.error);
		const isClosing = this.runtime.isClosing();
		this.isSending = false;
		if (isEmpty) {
			this.unsent.delete(this);
		} else if (isHopeless && isClosing) {
			this.nameUnsaved();
			this.unsent.delete(this);
		} else if (isClosing || (!isHopeless && waiters.some(({ after }) => !result.ok || after === sends))) {
			this.hurry(result.ok ? 0 : RETRY_SECONDS);
		} else {
			this.poke();
		}
		waiters.answer(({ after }) => {
			if (isEmpty || (result.ok && after < sends)) return DONE;
			// What was not stored is still in the parcel, so a caller must not make it again.
			return !result.ok && isHopeless ? withOutcome(result, "unknown") : undefined;
		});
	}
}

/** A set of outboxes that a closing server empties first. */
export function holdShutdown(runtime: Runtime): Set<Outbox> {
	const unsent = new Set<Outbox>();
	runtime.shutdown.closers.push({
		begin: () => unsent.forEach((outbox) => outbox.hurry()),
		finish: () => {},
		isDone: () => unsent.isEmpty(),
		giveUp: () => unsent.forEach((outbox) => outbox.nameUnsaved()),
	});
	return unsent;
}
