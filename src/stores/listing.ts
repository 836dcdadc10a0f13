import { Address } from "../engine/address";
import { NO_REPLY, Reply } from "../engine/engine";
import { RequestType } from "../shared/limits";
import { Problem } from "../engine/problem";
import { Result } from "../shared/result";
import { Call, CallOptions, Method } from "../scheduler/call";
import { Lane } from "../scheduler/lane";
import { Scheduler } from "../scheduler/scheduler";
import { copyValue } from "../validation/copy";
import { requireColon } from "../validation/methods";
import { checkArgument, wholeNumber } from "../validation/options";

/** Pages that are fetched as they are asked for. After a failure, ask again: nothing is skipped or repeated. */
export interface Listing<T> {
	/** Yields for the next items. The array is empty only when there are no more. */
	nextPage(): Result<T[]>;
	/** Yields for the remaining items, or for the next `limit` of them. The timeout covers the whole of it. */
	collect(limit?: number): Result<T[]>;
	/** Whether every item has been handed over. */
	isFinished(): boolean;
	/**
	 * For listings of keys and of stores: a `cursor` option that starts another listing, on any server, after the
	 * last page that was handed over in full.
	 */
	cursor(): string | undefined;
}

/** How to get one kind of listing from the engine. */
export interface Source<T extends defined> {
	readonly address: Address;
	readonly method: Method;
	readonly requestType: RequestType;
	/** Starts at `cursor`, or for a listing without cursors, at or before `last`. It runs under pcall. */
	readonly open: (cursor: string | undefined, last: T | undefined) => Pages;
	/** Gives nothing for an item that is the module's own. */
	readonly convert: (item: unknown) => T | undefined;
	/** Given for a listing without cursors, whose items can come twice when it is opened again. */
	readonly identify?: (item: T) => string;
}

interface Page<T> {
	readonly pages: Pages;
	readonly cursor?: string;
	readonly items: T[];
	readonly finished: boolean;
}

class ListingCall extends Call {
	public constructor(
		{ address, method }: Pick<Call, "address" | "method">,
		private readonly work: (lane: Lane, call: Call) => void,
	) {
		super(address, method);
	}

	public serve(lane: Lane): void {
		this.work(lane, this);
	}
}

export class PagedListing<T extends defined> implements Listing<T> {
	private pages?: Pages;
	private items: T[] = [];
	private last?: T;
	private readonly seen = new Set<string>();
	private exhausted = false;
	private fetchedCursor?: string;
	private handedCursor?: string;
	private readonly laneId: string;

	/** `options` is a checked copy. With a `problem`, every request for items answers with it. */
	public constructor(
		private readonly scheduler: Scheduler,
		private readonly source: Source<T>,
		private readonly options: CallOptions & { readonly cursor?: string },
		private readonly problem: Problem | undefined,
	) {
		this.laneId = scheduler.newLaneId();
		this.fetchedCursor = options.cursor;
		this.handedCursor = options.cursor;
	}

	public nextPage(): Result<T[]> {
		return this.take(1, math.huge, this.problem);
	}

	public collect(limit?: number): Result<T[]> {
		const problem = limit === undefined ? undefined : checkArgument("the limit", limit, wholeNumber(1));
		return this.take(limit ?? math.huge, limit ?? math.huge, this.problem ?? problem);
	}

	public isFinished(): boolean {
		return this.exhausted && this.items.isEmpty();
	}

	public cursor(): string | undefined {
		return this.handedCursor;
	}

	private take(least: number, most: number, problem: Problem | undefined): Result<T[]> {
		const { address, method } = this.source;
		if (problem !== undefined) {
			// A loop on `isFinished` must end, and this failure would neither yield nor ever pass.
			if (problem === this.problem) this.exhausted = true;
			return this.scheduler.turnAway(new Call(address, method), problem);
		}
		const taking = new ListingCall(this.source, (lane, call) => {
			if (this.items.size() < least && !this.exhausted) this.fetch(lane, call);
			else lane.answer(call, { ok: true, value: this.handOver(most) });
		});
		taking.laneId = this.laneId;
		return this.scheduler.run(taking, this.options);
	}

	private handOver(most: number): T[] {
		const items = this.items;
		if (items.size() > most) {
			this.items = items.move(most, items.size() - 1, 0, []);
			return items.move(0, most - 1, 0, []);
		}
		this.items = [];
		this.handedCursor = this.fetchedCursor;
		return items;
	}

	private fetch(lane: Lane, call: Call): void {
		const { source } = this;
		if (lane.ready(call, source.requestType) === undefined) return;
		const perform = (): Page<T> => {
			let pages = this.pages;
			if (pages === undefined) pages = source.open(this.fetchedCursor, this.last);
			else pages.AdvanceToNextPageAsync();
			const cursor = source.identify === undefined ? (pages as DataStoreKeyPages).Cursor : undefined;
			const items = (pages.GetCurrentPage() as defined[]).mapFiltered(source.convert);
			return { pages, cursor, items, finished: pages.IsFinished };
		};
		lane.send(call, { perform, onReply: (reply) => this.receive(lane, call, reply) });
	}

	private receive(lane: Lane, call: Call, reply: Reply<Page<T>>): void {
		const { source } = this;
		if (!reply.ok) {
			// An advance that hung may yet finish, and the next one would then skip a page.
			if (reply.error === NO_REPLY) this.pages = undefined;
			return lane.refuseIfFinal(call, reply.error);
		}

		const { pages, cursor, items, finished } = reply.value;
		lane.madeProgress();
		this.pages = pages;
		this.exhausted = finished;
		this.fetchedCursor = finished ? undefined : cursor;
		for (const item of items) {
			const id = source.identify?.(item);
			if (id !== undefined && this.seen.has(id)) continue;
			if (id !== undefined) this.seen.add(id);
			this.items.push(item);
		}
		// A copy, as the game may change the items that it is handed.
		if (!items.isEmpty()) this.last = copyValue(items[items.size() - 1]);
	}
}
requireColon(PagedListing, "listing");
