import { Engine } from "../engine/engine";
import { ENGINE_QUEUE_LIMIT, REQUEST_TYPES, RequestType } from "../shared/limits";
import { Platform } from "../engine/platform";
import { Threads, Timer } from "../engine/threads";
import { Budget } from "./budget";
import { RANK_COUNT, RANKS } from "./call";
import { Fifo } from "./fifo";

/** `lastChance` is the end of a shutdown, when a write that waits for budget would never be sent. */
export type Phase = "open" | "closing" | "lastChance" | "closed";

/** A lane's place in line for budget, and then its permit. */
export interface Ticket {
	readonly requestType: RequestType;
	readonly rank: number;
	readonly onGrant: () => void;
	/** Wanted, and once granted, given. Only a batch read wants more than one. */
	units: number;
	state: "waiting" | "granted" | "returned";
}

interface Line {
	readonly budget: Budget;
	/** The read budget, for the types whose requests are updates. */
	readonly reads?: Budget;
	readonly writes: boolean;
	readonly byRank: readonly Fifo<Ticket>[];
	waiting: number;
	/** When it was last served, so that reads and updates take turns at the budget that they share. */
	turn: number;
}

const POLL_SECONDS = 0.1;
/** On a conflict the engine starts over without asking, so an update goes only with a read and a write to spare. */
const UNITS_PER_UPDATE = 2;
const READ_OF: Partial<Record<RequestType, RequestType>> = {
	StandardWrite: "StandardRead",
	OrderedWrite: "OrderedRead",
};
const WRITE_TYPES = new Set<RequestType>(["StandardWrite", "StandardRemove", "OrderedWrite", "OrderedRemove"]);

export function isWrite(requestType: RequestType): boolean {
	return WRITE_TYPES.has(requestType);
}

function hasLeft(ticket: Ticket): boolean {
	return ticket.state !== "waiting";
}

function frontOf(line: Line): Ticket {
	let best: Ticket | undefined;
	// Every rank is visited, because that is also what clears out the tickets that have left.
	for (const tickets of line.byRank) {
		const front = tickets.front(hasLeft);
		best ??= front;
	}
	return best!;
}

/** Hands out permits as the budgets allow: by priority, then first come, first served. */
export class Dispatcher {
	public phase: Phase = "open";
	public readonly budgets = {} as Record<RequestType, Budget>;
	private readonly lines = {} as Record<RequestType, Line>;
	private readonly busy: Line[] = [];
	private turns = 0;
	private pumping = false;
	private pollTimer?: Timer;

	public constructor(
		platform: Platform,
		private readonly threads: Threads,
		engine: Engine,
	) {
		for (const requestType of REQUEST_TYPES) this.budgets[requestType] = new Budget(platform, engine, requestType);
		for (const requestType of REQUEST_TYPES) {
			const readType = READ_OF[requestType];
			this.lines[requestType] = {
				budget: this.budgets[requestType],
				reads: readType && this.budgets[readType],
				writes: isWrite(requestType),
				byRank: table.create(RANK_COUNT, 0).map(() => new Fifo()),
				waiting: 0,
				turn: 0,
			};
		}
	}

	public isClosing(): boolean {
		return this.phase !== "open";
	}

	/** The ticket may be granted before this returns. */
	public enter(ticket: Ticket): void {
		const line = this.lines[ticket.requestType];
		line.byRank[ticket.rank].push(ticket);
		line.waiting += 1;
		if (line.waiting === 1) this.busy.push(line);
		this.pump();
	}

	/** Gives up a place in line, or gives back a permit. */
	public leave(ticket: Ticket): void {
		const line = this.lines[ticket.requestType];
		const wasGranted = ticket.state === "granted";
		ticket.state = "returned";
		if (wasGranted) {
			line.budget.reserved -= ticket.units;
			if (line.reads !== undefined) {
				line.reads.reserved -= 1;
				line.budget.standby -= 1;
			}
		} else {
			this.stopWaiting(line);
		}
		this.pump();
	}

	/** Whether an update in flight may go on to write. Other scripts, or its own conflicts, may have spent its share. */
	public mayWrite(requestType: RequestType, isRerun: boolean): boolean {
		if (this.phase === "lastChance") return true;
		const { budget, reads } = this.lines[requestType];
		return isRerun ? budget.spare() >= 0 && reads!.spare() >= 0 : budget.poll() >= 1;
	}

	public succeeded(requestType: RequestType): void {
		const { budget, reads } = this.lines[requestType];
		budget.succeeded();
		reads?.succeeded();
	}

	public abandoned(requestType: RequestType): void {
		const { budget, reads } = this.lines[requestType];
		if (reads === undefined) return;
		budget.expectLateCharge();
		reads.expectLateCharge();
	}

	public pump(): void {
		if (this.pumping) return;
		this.pumping = true;
		while (this.grantNext());
		this.pumping = false;

		if (this.busy.isEmpty()) {
			this.threads.cancel(this.pollTimer);
			this.pollTimer = undefined;
			return;
		}
		this.pollTimer ??= this.threads.delay(POLL_SECONDS, () => {
			this.pollTimer = undefined;
			this.pump();
		});
	}

	private stopWaiting(line: Line): void {
		line.waiting -= 1;
		frontOf(line);
		if (line.waiting === 0) this.busy.remove(this.busy.indexOf(line));
	}

	private grantNext(): boolean {
		const closing = this.isClosing();
		if (this.busy.size() > 1) {
			this.busy.sort((a, b) => {
				if (closing && a.writes !== b.writes) return a.writes;
				const lead = frontOf(b).rank - frontOf(a).rank;
				return lead === 0 ? a.turn < b.turn : lead > 0;
			});
		}
		// An update that lacks only reads claims them, or plain reads would take each one as it came.
		const claimed = new Set<Budget>();
		for (const line of this.busy) {
			const { budget, reads } = line;
			const isLow = frontOf(line).rank === RANKS.low;
			if (claimed.has(budget) || !budget.isOpen(closing, isLow) || reads?.isOpen(closing, isLow) === false)
				continue;
			const forced = this.phase === "lastChance" && line.writes && budget.reserved < ENGINE_QUEUE_LIMIT / 2;
			const spare = forced ? 1 : budget.spare();
			const isShort = spare < (forced || reads === undefined ? 1 : UNITS_PER_UPDATE);
			const lacksReads = !forced && reads !== undefined && reads.spare() < UNITS_PER_UPDATE;
			if (!isShort && !lacksReads) {
				this.grant(line, spare);
				return true;
			}
			if (!isShort) claimed.add(reads!);
			if (closing && isShort) budget.raiseLimit();
			if (closing && lacksReads) reads.raiseLimit();
		}
		return false;
	}

	private grant(line: Line, spare: number): void {
		const ticket = frontOf(line);
		ticket.state = "granted";
		ticket.units = math.min(ticket.units, math.floor(spare));
		line.budget.take(ticket.units);
		if (line.reads !== undefined) {
			line.reads.take(1);
			line.budget.standby += 1;
		}
		this.turns += 1;
		line.turn = this.turns;
		this.stopWaiting(line);
		ticket.onGrant();
	}
}
