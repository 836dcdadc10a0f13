import { fail, isProblem, Problem } from "../engine/problem";
import { Result } from "../shared/result";
import { METHODS } from "../scheduler/call";
import { getJob } from "../stores/reads";
import { copyValue } from "../validation/copy";
import { requireColon } from "../validation/methods";
import { isText } from "../validation/names";
import { CALLBACK, checkArgument, checkOptions, demand, Rule, Rules, SECONDS } from "../validation/options";
import { protect } from "../validation/protect";
import { Walked } from "../validation/walk";
import { Claim } from "./claim";
import { ProfileRecord } from "../shared/profileFormat";
import { Holding } from "./holding";
import { readRecord } from "./record";
import { seal, Shape } from "./shape";
import { Change, Frozen, Profile, ReleaseReason, WaitOptions } from "./types";

/** Roblox presents an unresolved receipt again at every join and purchase, so none can stay hidden for this many. */
const MAX_PURCHASES = 500;
const MAX_PURCHASE_ID_BYTES = 100;

export const WAIT_RULES: Rules<WaitOptions> = { timeout: SECONDS };
const PURCHASE_ID: Rule = {
	check: (id) => isText(id) && id !== "" && id.size() <= MAX_PURCHASE_ID_BYTES,
	accepts: `a string of 1 to ${MAX_PURCHASE_ID_BYTES} bytes`,
};

const INACTIVE: Problem = { kind: "released", reason: "this server no longer holds the profile, so nothing changed." };
const NESTED: Problem = {
	kind: "transformFailed",
	reason: "the profile was changed from inside one of its own changes, which would undo it. Make them one after the other.",
};
const NOT_GRANTED: Problem = {
	kind: "cancelled",
	reason: "the grant returned nothing, so the purchase is not recorded.",
};

export class LoadedProfile<T> implements Profile<T> {
	public readonly holding: Holding;
	private data: Frozen<T>;
	private purchases: readonly string[];
	/** Messages whose effect is in `data`. Every write drops them from the inbox along with storing it. */
	private readonly consumed = new Set<string>();
	private changing = false;

	public constructor(
		private readonly claim: Claim,
		taken: ProfileRecord,
		private readonly shape: Shape,
		private readonly onMessage: Change<T, [unknown]> | undefined,
	) {
		this.data = (seal(taken.data) as Walked).value as Frozen<T>;
		this.purchases = taken.purchases ?? [];
		this.holding = new Holding(claim, taken, {
			compose: (stored) => ({
				...stored,
				data: this.data as object,
				purchases: this.purchases,
				inbox: stored.inbox?.filter(({ id }) => !this.consumed.has(id)) ?? [],
			}),
			onStored: (record) => this.deliver(record),
			checkMail: () => this.checkMail(),
		});
		this.deliver(taken);
	}

	public get(): Frozen<T> {
		return this.data;
	}

	public isActive(): boolean {
		return this.holding.reason === undefined;
	}

	public update(change: Change<T>): Result<Frozen<T>> {
		const changed = checkArgument("the change", change, CALLBACK) ?? this.apply(change);
		const { hub, address } = this.claim;
		if (isProblem(changed)) return hub.scheduler.turnAway({ address, method: METHODS.update }, changed);
		return { ok: true, value: this.data, cancelled: changed ? undefined : true };
	}

	public save(options?: WaitOptions): Result<undefined> {
		return this.waiting(options, (timeout) => this.holding.save(timeout));
	}

	public release(options?: WaitOptions): Result<undefined> {
		return this.waiting(options, (timeout) => this.holding.release(timeout));
	}

	public grant(purchaseId: string, change: Change<T>, options?: WaitOptions): Result<undefined> {
		return this.waiting(options, (timeout) => this.grantWithin(purchaseId, change, timeout));
	}

	public grantWithin(purchaseId: string, change: Change<T>, timeout: number): Result<undefined> {
		const { address } = this.claim;
		const problem =
			checkArgument("the purchase ID", purchaseId, PURCHASE_ID) ?? checkArgument("the change", change, CALLBACK);
		if (problem !== undefined) return fail(address, problem);
		if (!this.purchases.includes(purchaseId)) {
			const changed = this.apply(change);
			if (changed !== true) return fail(address, changed === false ? NOT_GRANTED : changed);
			const kept = this.purchases.filter((_, index) => index > this.purchases.size() - MAX_PURCHASES);
			this.purchases = [...kept, purchaseId];
			this.holding.markChanged();
		}
		// A known ID may be known only in memory.
		return this.holding.save(timeout);
	}

	public onReleased(callback: (reason: ReleaseReason) => void): () => void {
		demand("onReleased", checkArgument("the callback", callback, CALLBACK));
		const { reason, released } = this.holding;
		if (reason === undefined) return released.add(callback);
		this.claim.hub.scheduler.monitor.runListener(() => callback(reason));
		return () => {};
	}

	private waiting(options: WaitOptions | undefined, work: (timeout: number) => Result<undefined>): Result<undefined> {
		const { scheduler } = this.claim.hub;
		const problem = checkOptions(options, WAIT_RULES) ?? scheduler.checkThread();
		return problem === undefined ? work(options?.timeout ?? scheduler.timeout) : fail(this.claim.address, problem);
	}

	/** Returns whether the change gave data, as opposed to cancelling. */
	private apply<A extends unknown[]>(change: Change<T, A>, ...args: A): boolean | Problem {
		if (this.changing) return NESTED;
		if (!this.isActive()) return INACTIVE;
		this.changing = true;
		const [problem, returned] = protect("change", change as Callback, this.data, ...args);
		this.changing = false;
		if (problem !== undefined) return problem;
		if (!this.isActive()) return INACTIVE;
		if (returned === undefined || returned === this.data) return returned !== undefined;
		const sealed = this.shape.admit(returned);
		if (isProblem(sealed)) return sealed;
		this.data = sealed.value as Frozen<T>;
		this.holding.markChanged();
		return true;
	}

	private deliver({ inbox, lock }: ProfileRecord): void {
		if (this.onMessage === undefined || lock?.session !== this.claim.session) return;
		for (const { id, body } of inbox ?? []) {
			if (this.consumed.has(id) || !this.isActive()) continue;
			const changed = this.apply(this.onMessage, copyValue(body));
			if (changed === true) {
				this.consumed.add(id);
				this.holding.markChanged();
			} else if (changed !== false) {
				const { monitor } = this.claim.hub.scheduler;
				monitor.callFailed(this.claim.address, fail(this.claim.address, changed).error, false);
				monitor.warn(
					"onMessage",
					`onMessage failed (${changed.kind}), so the message stays. onEvent has the error.`,
				);
			}
		}
	}

	private checkMail(): void {
		const { scheduler } = this.claim.hub;
		if (this.onMessage === undefined) return;
		scheduler.platform.task.spawn(() => {
			const result = scheduler.run(
				getJob(this.claim.address, ({ value }) => ({ answer: value })),
				{ priority: "low" },
			);
			const record = result.ok ? readRecord(result.value) : undefined;
			if (record !== undefined && !isProblem(record)) this.deliver(record);
		});
	}
}
requireColon(LoadedProfile, "profile");
