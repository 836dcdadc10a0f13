import { Page } from "../backend/listings";
import { ERRORS } from "../errorText";
import { SimulatedInstance } from "../instance";
import { Request } from "../network/request";
import { chance } from "../time/random";
import { Client } from "./client";

export interface Listing<T, Position> {
	readonly className: "DataStorePages" | "DataStoreKeyPages" | "DataStoreVersionPages" | "DataStoreListingPages";
	readonly request: Request;
	/** Runs at the backend. */
	readonly fetch: (after: Position | undefined) => Page<T, Position>;
	/** Turns an item into what a script is given. */
	readonly describe: (item: T) => object;
	/** Only key and store listings have a cursor. */
	readonly cursorOf?: (after: Position | undefined) => string;
}

const CURSOR_PREFIX = "after:";

export function toCursor(after: string | undefined): string {
	return CURSOR_PREFIX + (after ?? "");
}

export function fromCursor(cursor: string | undefined): string | undefined {
	if (cursor === undefined || cursor === "") return undefined;
	if (cursor.sub(1, CURSOR_PREFIX.size()) !== CURSOR_PREFIX) error(ERRORS.badCursor, 0);
	return cursor.sub(CURSOR_PREFIX.size() + 1);
}

export function pageSizeOr(fallback: number, pageSize: number | undefined): number {
	if (pageSize !== undefined && pageSize < 0) error(ERRORS.pageSize, 0);
	return pageSize === undefined || pageSize < 1 ? fallback : math.floor(pageSize);
}

/** Imitates the four `Pages` classes. Making one yields for its first page; a failed advance changes nothing. */
export class ListingPages<T extends defined, Position> extends SimulatedInstance {
	IsFinished = false;
	Cursor?: string;
	private items: object[] = [];

	constructor(
		private readonly client: Client,
		private readonly listing: Listing<T, Position>,
		private after?: Position,
	) {
		super(listing.className, "Pages");
		this.AdvanceToNextPageAsync();
	}

	GetCurrentPage(): object[] {
		return table.clone(this.items);
	}

	AdvanceToNextPageAsync(): void {
		if (this.IsFinished) error(ERRORS.noMorePages, 0);
		const { client, after } = this;
		const { request, fetch, describe, cursorOf } = this.listing;
		const { random, settings } = client.parts;
		const page = client.call(request, () => {
			if (request.method !== "GetSortedAsync" && chance(random, settings.emptyPageRate)) {
				return { items: [], last: after, isLast: false };
			}
			const { items, last } = fetch(after);
			return { items: items.map((item) => describe(item)), last, isLast: last === undefined };
		});
		this.items = page.items;
		this.after = page.last;
		this.IsFinished = page.isLast;
		if (cursorOf !== undefined) this.Cursor = page.isLast ? "" : cursorOf(page.last);
	}
}
