import { makeAddress } from "../../engine/address";
import { isProblem } from "../../engine/problem";
import { Timer } from "../../engine/threads";
import { RANKS } from "../../scheduler/call";
import { ProfileRecord } from "../../shared/profileFormat";
import { readOf } from "../../stores/submit";
import { readRecord } from "../record/readRecord";
import { Account, Ledger } from "./ledger";

/** Beyond this many, gifts wait until some are forgotten. */
const MAX_RECEIVED = 1000;
const GIVERS_PER_ROUND = 20;
const ROUND_SECONDS = 30;
/** A giver's own key is written this often while it changes. */
const RECHECK_SECONDS = 310;
const CHECKS_PER_SESSION = 3;

export function giftId(session: string, revision: number): string {
	return `${session}:${revision}`;
}

export function parseGiftId(id: string): { readonly session: string; readonly revision: number } {
	const [session, revision] = id.split(":");
	return { session, revision: tonumber(revision) ?? 0 };
}

export function acceptsGift({ received = {} }: ProfileRecord, id: string): boolean {
	let count = 0;
	for (const [] of pairs(received)) count += 1;
	return received[id] === undefined && count < MAX_RECEIVED;
}

/** Whether the giver's record shows that the gift will never be sent again. */
function isFinished({ gifts, lock }: ProfileRecord, id: string): boolean {
	const { session, revision } = parseGiftId(id);
	const isOnlyInJournal = lock?.session === session && (lock.revision ?? 0) < revision;
	return !isOnlyInJournal && gifts?.some((gift) => gift.id === id) !== true;
}

/** The IDs of the gifts that have arrived, so that none arrives twice. Each is forgotten once its giver is done with it. */
export class Received implements Ledger {
	private stored: Readonly<Record<string, string>> = {};
	private readonly forgotten = new Set<string>();
	private readonly checks = new Map<string, { count: number; nextAt: number }>();
	private timer?: Timer;
	private isLoaded = false;

	public constructor(private readonly account: Account) {}

	public write(record: ProfileRecord): ProfileRecord {
		const received = table.clone(record.received ?? {}) as Record<string, string | undefined>;
		for (const id of this.forgotten) received[id] = undefined;
		return {
			...record,
			received: next(received)[0] === undefined ? undefined : (received as Record<string, string>),
		};
	}

	public read({ received = {} }: ProfileRecord): void {
		this.stored = received;
		for (const id of this.forgotten) if (received[id] === undefined) this.forgotten.delete(id);
		for (const [id] of this.checks) if (received[id] === undefined) this.checks.delete(id);
		// At once, so that a profile which is only ever held for a moment forgets too.
		if (!this.isLoaded) this.checkGivers();
		else this.planRound();
		this.isLoaded = true;
	}

	private pending(): string[] {
		const ids: string[] = [];
		for (const [id] of pairs(this.stored)) {
			if (!this.forgotten.has(id) && (this.checks.get(id)?.count ?? 0) < CHECKS_PER_SESSION) ids.push(id);
		}
		return ids;
	}

	private planRound(): void {
		if (this.timer !== undefined || this.pending().isEmpty()) return;
		this.timer = this.account.runtime.threads.delay(ROUND_SECONDS, () => {
			this.timer = undefined;
			if (this.account.copy.isOpen) this.checkGivers();
		});
	}

	private checkGivers(): void {
		const { runtime, address } = this.account;
		const { clock, random } = runtime.platform;
		const due = this.pending().filter((id) => (this.checks.get(id)?.nextAt ?? 0) <= clock());
		const idsByGiver = new Map<string, string[]>();
		let givers = 0;
		// From a random place, so that givers who never come back do not take every round.
		const start = math.floor(random() * due.size());
		for (const offset of $range(0, due.size() - 1)) {
			const id = due[(start + offset) % due.size()];
			const giver = this.stored[id];
			if (!idsByGiver.has(giver) && ++givers <= GIVERS_PER_ROUND) idsByGiver.set(giver, []);
			if (idsByGiver.get(giver)?.push(id) === undefined) continue;
			this.checks.set(id, { count: (this.checks.get(id)?.count ?? 0) + 1, nextAt: clock() + RECHECK_SECONDS });
		}
		for (const [giver, ids] of idsByGiver) {
			const request = readOf(runtime, makeAddress(address.store, address.scope, false, giver));
			request.submit({ rank: RANKS.low, timeout: ROUND_SECONDS }, (result) => {
				const record = result.ok ? readRecord(result.value) : undefined;
				if (record === undefined || isProblem(record)) return;
				for (const id of ids) if (isFinished(record, id)) this.forgotten.add(id);
				if (this.forgotten.size() > MAX_RECEIVED / 10) this.account.saveSoon();
			});
		}
		this.planRound();
	}
}
