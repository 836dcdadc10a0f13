import { t } from "@rbxts/t";
import { fail, isProblem, Problem } from "../engine/problem";
import { checkThread } from "../scheduler/scheduler";
import { Path } from "../shared/journalFormat";
import { Failure, Result } from "../shared/result";
import { requireColon } from "../validation/methods";
import { checkName, isText, Key } from "../validation/names";
import { CALLBACK, checkArgument, checkOptions, demand, Rule, Rules, SECONDS } from "../validation/options";
import { Frozen } from "./data/frozen";
import { Gifts } from "./ledgers/gifts";
import { captureMessage, Inbox } from "./ledgers/inbox";
import { Leftovers } from "./ledgers/leftovers";
import { Purchases } from "./ledgers/purchases";
import { Received } from "./ledgers/received";
import { ReleaseReason, Session } from "./session/session";
import { Signals } from "./session/signals";
import { DONE, OnResult } from "./session/waiters";
import { Change, Profile, WaitOptions } from "./types";
import { waitFor } from "../stores/waitFor";

const MAX_PURCHASE_ID_BYTES = 100;
/** Once a gift is paid for it is sure to arrive, so `give` waits only this long to see it do so. */
const DELIVERY_SECONDS = 5;

export const WAIT_RULES: Rules<WaitOptions> = { timeout: SECONDS };
const PURCHASE_ID: Rule = {
	check: (id) => isText(id) && id !== "" && id.size() <= MAX_PURCHASE_ID_BYTES,
	accepts: `a string of 1 to ${MAX_PURCHASE_ID_BYTES} bytes`,
};
const PATH: Rule = { check: t.array(t.union(t.string, t.integer)), accepts: "an array of names and positions" };
const WHOLE: Path = [];
const CANCELLED: Result<undefined> = table.freeze({ ok: true, value: undefined, cancelled: true as const });

/** The game's handle on a session. It checks arguments, and turns callbacks into results. */
export class LoadedProfile<T> implements Profile<T> {
	private readonly purchases: Purchases;
	private readonly gifts: Gifts;

	public constructor(
		public readonly session: Session,
		signals: Signals,
		onMessage: Change<T, [unknown]> | undefined,
	) {
		this.purchases = new Purchases(session);
		this.gifts = new Gifts(session, (lock) => signals.send("mail", lock.session, lock.server));
		const inbox = new Inbox(session, onMessage);
		session.ledgers.push(this.purchases, inbox, this.gifts, new Received(session), new Leftovers(session));
		session.begin();
	}

	public get(): Frozen<T> {
		return this.session.copy.state.data as Frozen<T>;
	}

	public isActive(): boolean {
		return this.session.copy.isOpen;
	}

	public update(change: Change<T>): Result<Frozen<T>> {
		const { copy } = this.session;
		const changed = checkArgument("the change", change, CALLBACK) ?? copy.update(change);
		if (isProblem(changed)) return this.refuse("a change to", changed);
		return { ok: true, value: copy.state.data as Frozen<T>, cancelled: changed ? undefined : true };
	}

	public edit(first: unknown, second?: unknown): Result<Frozen<T>> {
		const { copy } = this.session;
		const edit = second ?? first;
		const problem =
			(second === undefined ? undefined : checkArgument("the path", first, PATH)) ??
			checkArgument("the edit", edit, CALLBACK) ??
			copy.edit(second === undefined ? WHOLE : (first as Path), edit as Callback);
		return problem === undefined
			? { ok: true, value: copy.state.data as Frozen<T> }
			: this.refuse("a change to", problem);
	}

	public save(options?: WaitOptions): Result<undefined> {
		return this.wait("a save of", options, (timeout, onResult) => this.session.save(timeout, onResult));
	}

	public release(options?: WaitOptions): Result<undefined> {
		return this.wait("the release of", options, (timeout, onResult) => {
			this.session.release("released");
			this.session.awaitFinal(timeout, onResult);
		});
	}

	public grant(purchaseId: string, change: Change<T>, options?: WaitOptions): Result<undefined> {
		return this.wait("a grant to", options, (timeout, onResult) =>
			this.grantWithin(purchaseId, change, timeout, onResult),
		);
	}

	public grantWithin(purchaseId: string, change: Change<T>, timeout: number, onResult: OnResult): void {
		const problem =
			checkArgument("the purchase ID", purchaseId, PURCHASE_ID) ??
			checkArgument("the change", change, CALLBACK) ??
			this.purchases.grant(purchaseId, change);
		// It saves even for an ID that it knows, which it may know only in memory.
		if (problem === undefined) this.session.save(timeout, onResult);
		else onResult(fail(this.session.address, problem));
	}

	public give(key: Key, message: unknown, pay: Change<T>, options?: WaitOptions): Result<undefined> {
		const { session } = this;
		const { platform, threads } = session.runtime;
		return this.wait("a gift from", options, (timeout, onResult) => {
			const deadline = platform.clock() + timeout;
			const receiver = checkName("key", key);
			if (isProblem(receiver)) return onResult(fail(session.address, receiver));
			const body = checkArgument("the change", pay, CALLBACK) ?? captureMessage(platform, message);
			const paid = isProblem(body) ? body : this.gifts.give(receiver, body.value, pay, () => onResult(DONE));
			if (paid !== true) return onResult(paid === false ? CANCELLED : fail(session.address, paid));
			session.store(timeout, (stored) => {
				if (!stored.ok || session.runtime.isClosing()) return onResult(stored);
				threads.delay(math.min(DELIVERY_SECONDS, deadline - platform.clock()), () => onResult(DONE));
			});
		});
	}

	public onChanged(callback: Callback): () => void {
		demand("onChanged", checkArgument("the callback", callback, CALLBACK));
		return this.session.copy.observers.add(WHOLE, callback);
	}

	public observe(path: unknown, callback: Callback): () => void {
		demand("observe", checkArgument("the path", path, PATH) ?? checkArgument("the callback", callback, CALLBACK));
		const { observers, state } = this.session.copy;
		return observers.add(path as Path, callback, state.data);
	}

	public onReleased(callback: (reason: ReleaseReason) => void): () => void {
		demand("onReleased", checkArgument("the callback", callback, CALLBACK));
		return this.session.released.add(callback);
	}

	public onEnded(callback: (result: Result<undefined>) => void): () => void {
		demand("onEnded", checkArgument("the callback", callback, CALLBACK));
		return this.session.ended.add(callback);
	}

	/** Counts a failure, tells the listeners and warns, unless the session has done so. */
	public report(what: string, result: Result<undefined>): Result<undefined> {
		const { runtime, address, final } = this.session;
		if (!result.ok && result !== final) runtime.monitor.failed(address, result.error, what);
		return result;
	}

	private refuse(what: string, problem: Problem): Failure {
		return this.report(what, fail(this.session.address, problem)) as Failure;
	}

	private wait(
		what: string,
		options: WaitOptions | undefined,
		start: (timeout: number, onResult: OnResult) => void,
	): Result<undefined> {
		const { runtime } = this.session;
		const problem = checkOptions(options, WAIT_RULES) ?? checkThread();
		if (problem !== undefined) return this.refuse(what, problem);
		const timeout = options?.timeout ?? runtime.scheduler.timeout;
		return waitFor(runtime, (onResult) => start(timeout, (result) => onResult(this.report(what, result))));
	}
}
requireColon(LoadedProfile, "profile");
