import { makeAddress } from "../../engine/address";
import { isProblem, Problem } from "../../engine/problem";
import { RANKS } from "../../scheduler/call";
import { Gift, Lock, ProfileRecord } from "../../shared/profileFormat";
import { stepOn } from "../../stores/submit";
import { answer, Step, write } from "../../writes/step";
import { State } from "../data/workingCopy";
import { readRecord } from "../record/readRecord";
import { addMessage } from "./inbox";
import { Account, Ledger } from "./ledger";
import { acceptsGift, giftId, parseGiftId } from "./received";

/** With the inbox and the purchases, these fit in what `MAX_PROFILE_BYTES` leaves of the key. */
const MAX_GIFTS = 50;
/**
 * A holder sends a gift only this soon after it was last known to hold the giver, and the next holder keeps the gift
 * for longer than this. So once a gift has left the giver's record, nobody can still be sending it.
 */
const LEASE_SECONDS = 30;
const SEND_SECONDS = 20;
const FIRST_RETRY_SECONDS = 2;
const MAX_RETRY_SECONDS = 120;

const TOO_MANY = new Problem({
	kind: "inboxFull",
	retryable: true,
	reason: `${MAX_GIFTS} gifts from this profile have yet to arrive, so nothing changed. Try again later.`,
});

/** The sending of gifts to one key. */
interface Route {
	isBusy: boolean;
	setbacks: number;
}

/** The gifts that this profile has paid for. Whoever holds it sends them until they are known to have arrived. */
export class Gifts implements Ledger {
	private readonly routes = new Map<string, Route>();
	private readonly arrived = new Set<string>();
	private readonly afterTry = new Map<string, () => void>();
	private readonly loadedAt: number;

	/** `announce` tells a receiver's holder that it has mail. */
	public constructor(
		private readonly account: Account,
		private readonly announce: (lock: Lock) => void,
	) {
		const { platform, threads } = account.runtime;
		this.loadedAt = platform.clock();
		if (!account.copy.state.gifts.isEmpty()) threads.delay(LEASE_SECONDS + 1, () => this.dropArrived());
	}

	/** Makes the change that pays for the gift. Returns whether it did. `onTried` runs after the first try to send it. */
	public give(key: string, body: unknown, pay: Callback, onTried: () => void): boolean | Problem {
		const { copy, mirror, id: session } = this.account;
		const { gifts, revision } = copy.state;
		if (gifts.size() >= MAX_GIFTS && copy.isOpen) return TOO_MANY;
		const id = giftId(session, revision + 1);
		const changed = copy.update(pay, { ...mirror?.note({ gift: id }), gifts: [...gifts, { id, key, body }] });
		if (changed === true) this.afterTry.set(id, onTried);
		return changed;
	}

	public write(record: ProfileRecord, { gifts }: State): ProfileRecord {
		return { ...record, gifts: gifts.isEmpty() ? undefined : gifts };
	}

	public onStored(): void {
		if (this.account.copy.state.gifts.isEmpty()) return;
		for (const { key } of this.sendable()) this.send(key);
	}

	/** A gift goes out only once its cost is stored. */
	private sendable(): Gift[] {
		const { copy, mirror, id: own } = this.account;
		return copy.state.gifts.filter(({ id }) => {
			const { session, revision } = parseGiftId(id);
			const isPaid = (session !== own || revision <= copy.storedRevision) && !mirror?.lacksGift(id);
			return isPaid && !this.arrived.has(id);
		});
	}

	private hasLease(): boolean {
		return this.account.runtime.platform.clock() - this.account.heldAt() < LEASE_SECONDS;
	}

	private send(key: string): void {
		const { runtime, address, copy } = this.account;
		const route = this.routes.get(key) ?? { isBusy: false, setbacks: 0 };
		if (route.isBusy) return;
		this.routes.set(key, route);
		if (!this.hasLease()) return copy.isOpen ? this.account.storeNow() : undefined;

		const gifts = this.sendable().filter((gift) => gift.key === key);
		const step: Step = ({ value }) => {
			const stored = readRecord(value);
			if (isProblem(stored)) return stored;
			const record = this.hasLease()
				? gifts.reduce((into, gift) => deliver(into, gift, address.key!), stored)
				: stored;
			return record === stored ? answer(stored) : write({ value: record });
		};
		route.isBusy = true;
		const request = stepOn<ProfileRecord>(
			runtime,
			makeAddress(address.store, address.scope, false, key),
			step,
			true,
		);
		request.submit({ rank: RANKS.normal, timeout: SEND_SECONDS }, (result) => {
			const receiver = result.ok ? result.value : undefined;
			const missing = gifts.filter(({ id }) => receiver?.received?.[id] === undefined);
			for (const gift of gifts) if (!missing.includes(gift)) this.arrived.add(gift.id);
			if (receiver?.lock !== undefined) this.announce(receiver.lock);
			if (
				!result.ok &&
				!result.error.retryable &&
				result.error.outcome === "notApplied" &&
				route.setbacks === 0
			) {
				runtime.monitor.failed(address, result.error, "a gift from");
			}
			this.dropArrived();
			if (missing.isEmpty()) this.routes.delete(key);
			else this.retryLater(route);
			this.onStored();
			for (const { id } of gifts) {
				const onTried = this.afterTry.get(id);
				this.afterTry.delete(id);
				onTried?.();
			}
		});
	}

	private retryLater(route: Route): void {
		const { runtime, copy } = this.account;
		const longest = math.min(MAX_RETRY_SECONDS, FIRST_RETRY_SECONDS * 2 ** route.setbacks);
		route.setbacks += 1;
		if (!copy.isOpen && !this.hasLease()) return;
		runtime.threads.delay(longest * (0.5 + runtime.platform.random() / 2), () => {
			route.isBusy = false;
			this.onStored();
		});
	}

	private dropArrived(): void {
		const { copy, runtime, id: own } = this.account;
		const isAlone = runtime.platform.clock() - this.loadedAt > LEASE_SECONDS;
		const isDone = ({ id }: Gift) => this.arrived.has(id) && (isAlone || parseGiftId(id).session === own);
		const { gifts } = copy.state;
		if (!copy.isOpen || !gifts.some(isDone)) return;
		copy.commit(undefined, { gifts: gifts.filter((gift) => !isDone(gift)) });
	}
}

/** The receiver's record with the gift in its inbox, unless it has had it or has no room. */
function deliver(record: ProfileRecord, { id, body }: Gift, giver: string): ProfileRecord {
	const added = acceptsGift(record, id) ? addMessage(record, { id, body }) : undefined;
	return added === undefined || isProblem(added)
		? record
		: { ...added, received: { ...added.received, [id]: giver } };
}
