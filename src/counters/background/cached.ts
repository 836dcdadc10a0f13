import { Address } from "../../engine/address";
import { fail, Problem } from "../../engine/problem";
import { DONE, Waiters } from "../../profiles/session/waiters";
import { waitFor } from "../../stores/waitFor";
import { Result } from "../../shared/result";
import { Runtime } from "../../stores/runtime";
import { inBackground, TimeLeft } from "./work";

/** How long a caller waits for a newer value when there is an older one to give. */
const PATIENCE_SECONDS = 8;
/** After a fetch has failed, callers do not wait for the next ones at all, for this long. */
const TROUBLE_SECONDS = 60;

const NOT_YET = new Problem({
	kind: "timeout",
	retryable: true,
	reason: "timed out waiting for Roblox, and this server has no earlier answer to give. Try again.",
});

/** A value that all callers share one fetch of, and that outlasts an outage. */
export class Cached<T extends defined> {
	public value?: T;
	private fetchedAt = -math.huge;
	private failedAt = -math.huge;
	private fetchingSince?: number;
	private readonly waiters: Waiters<object>;

	public constructor(
		private readonly runtime: Runtime,
		private readonly address: Address,
		private readonly freshSeconds: () => number,
		private readonly fetch: (timeLeft: TimeLeft) => Result<T>,
	) {
		this.waiters = new Waiters(runtime.threads);
	}

	/** It yields unless the value is fresh. */
	public get(timeout: number): Result<T> {
		const now = this.runtime.platform.clock();
		if (now - this.fetchedAt < this.freshSeconds()) return { ok: true, value: this.value! };
		const patience =
			now - this.failedAt < TROUBLE_SECONDS ? 0 : (this.fetchingSince ?? now) + PATIENCE_SECONDS - now;
		const seconds = this.value === undefined ? timeout : math.clamp(patience, 0, timeout);
		const waited = waitFor<undefined>(this.runtime, (onResult) => {
			this.waiters.add({}, seconds, () => fail(this.address, NOT_YET), onResult);
			if (this.fetchingSince === undefined) this.refresh(now);
		});
		if (!waited.ok && (this.value === undefined || !waited.error.retryable)) return waited;
		return { ok: true, value: this.value! };
	}

	private refresh(since: number): void {
		this.fetchingSince = since;
		inBackground(this.runtime, this.address, this.fetch, (result) => {
			this.fetchingSince = undefined;
			this.failedAt = !result.ok && result.error.retryable ? this.runtime.platform.clock() : -math.huge;
			if (result.ok) {
				this.value = result.value;
				this.fetchedAt = since;
			}
			this.waiters.answer(() => (result.ok ? DONE : result));
		});
	}
}
