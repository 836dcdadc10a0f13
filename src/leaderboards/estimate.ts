import { Amounts } from "../counters/tally/amounts";
import { Listing } from "../stores/listing";
import { SortedEntry } from "../stores/listSources";
import { OrderedStore } from "../stores/orderedStore";
import { bandName, bandOf, Direction } from "./bands";

/** Listing stops once the entries that are not accounted for could not move the rank by more than this share. */
const TOLERANCE = 0.015;
const MOST_PAGES = 10;

export interface Lister {
	readonly store: OrderedStore;
	readonly direction: Direction;
	/** For each page. */
	readonly timeout: number;
	/** Whether there is the time and the budget for another page. */
	readonly mayList: () => boolean;
}

/** Counts a band's entries from one of its ends toward a score. */
interface Side {
	readonly listing: Listing<SortedEntry>;
	count: number;
	/** The merit that it has got to. */
	reached: number;
	/** Its last page was all one score, and there is no telling how many more have it. */
	isStuck: boolean;
}

/** From merit `from` to merit `to`, inclusive. The count starts half a point outside. */
function openSide({ store, direction, timeout }: Lister, from: number, to: number, step: Direction): Side {
	const [first, last] = [from * direction, to * direction];
	const range = { min: math.min(first, last), max: math.max(first, last) };
	const listing = store.listSorted({ ...range, ascending: step * direction > 0, timeout });
	return { listing, count: 0, reached: from - step / 2, isStuck: false };
}

function advance(side: Side, direction: Direction): boolean {
	const page = side.listing.nextPage();
	if (!page.ok) return false;
	const last = page.value[page.value.size() - 1];
	side.count += page.value.size();
	if (last === undefined) return true;
	side.reached = last.value * direction;
	side.isStuck = page.value[0].value === last.value;
	return true;
}

/** How many entries the bands have that are better than the score's own, and how many in it. */
export function countBands(counts: Amounts, score: number, direction: Direction): { ahead: number; within: number } {
	const { low } = bandOf(score);
	let ahead = 0;
	for (const [name, count] of counts) if (((tonumber(name) ?? low) - low) * direction > 0) ahead += count;
	// Two servers' moves of one key can be counted out of order, which leaves a band below 0 for a moment.
	return { ahead: math.max(0, ahead), within: math.max(0, counts.get(bandName(score)) ?? 0) };
}

/**
 * How many of the `within` entries of a score's band are better than it. If that matters to the rank, they are listed
 * from the band's ends. Those that the listing does not get to are taken to be evenly spread.
 */
export function countInBand(lister: Lister, score: number, ahead: number, within: number): number {
	const { direction } = lister;
	const { low, high } = bandOf(score);
	const merit = score * direction;
	const [worst, best] = direction > 0 ? [low, high] : [-high, -low];
	if (merit === best) return 0;
	const better = openSide(lister, best, merit + 1, -1);
	const worse = openSide(lister, worst, merit, 1);
	const unseen = () => math.max(0, within - better.count - worse.count);

	for (const page of $range(1, MOST_PAGES)) {
		if (unseen() <= TOLERANCE * (ahead + better.count) || !lister.mayList()) break;
		// The first page is from the better end, where the best band of all is often empty.
		const isBetterNearer = page === 1 || better.reached - merit <= merit - worse.reached;
		const side = (better.isStuck === worse.isStuck ? isBetterNearer : worse.isStuck) ? better : worse;
		if (!advance(side, direction)) break;
		if (side.listing.isFinished())
			return side === better ? better.count : math.max(better.count, within - worse.count);
	}
	// Entries that tie with the one that a side is stuck at are on that side of the score.
	if (better.isStuck !== worse.isStuck) return better.count + (better.isStuck ? unseen() : 0);
	const share = (better.reached - (merit + 0.5)) / (better.reached - worse.reached);
	return better.count + math.round(share * unseen());
}
