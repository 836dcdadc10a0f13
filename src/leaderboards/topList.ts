import { Address } from "../engine/address";
import { Cached } from "../counters/background/cached";
import { MAX_SORTED_PAGE_SIZE } from "../shared/limits";
import { Result } from "../shared/result";
import { SortedEntry } from "../stores/listSources";
import { OrderedStore } from "../stores/orderedStore";
import { Runtime } from "../stores/runtime";
import { Direction } from "./bands";

export const TOP_SIZE = MAX_SORTED_PAGE_SIZE;
/** A server with one player may list 7 times a minute. */
const FRESH_SECONDS = 60;

export interface Top {
	/** Best first. */
	readonly entries: SortedEntry[];
	/** Every entry with more merit than this is among them. */
	floor: number;
}

/** The best entries, as they were last listed, with this server's own changes since. */
export class TopList {
	public readonly cached: Cached<Top>;
	/** What has changed since the listing that is under way was asked for. */
	private overtaken?: Map<string, { readonly score?: number }>;

	public constructor(
		runtime: Runtime,
		place: Address,
		private readonly store: OrderedStore,
		private readonly direction: Direction,
	) {
		this.cached = new Cached(
			runtime,
			place,
			() => FRESH_SECONDS,
			(timeLeft) => this.fetch(timeLeft()),
		);
	}

	/** The key now has this score, or none. */
	public change(key: string, score: number | undefined): void {
		this.overtaken?.set(key, { score });
		if (this.cached.value !== undefined) this.patch(this.cached.value, key, score);
	}

	private fetch(timeout: number): Result<Top> {
		const overtaken = new Map<string, { readonly score?: number }>();
		this.overtaken = overtaken;
		const listed = this.store.listSorted({ ascending: this.direction < 0, timeout }).collect(TOP_SIZE);
		this.overtaken = undefined;
		if (!listed.ok) return listed;
		const last = listed.value[TOP_SIZE - 1];
		const top = { entries: listed.value, floor: last === undefined ? -math.huge : last.value * this.direction };
		for (const [key, { score }] of overtaken) this.patch(top, key, score);
		return { ok: true, value: top };
	}

	private patch(top: Top, key: string, score: number | undefined): void {
		const { entries } = top;
		const { direction } = this;
		const old = entries.findIndex((entry) => entry.key === key);
		if (old >= 0 && entries[old].value === score) return;
		if (old >= 0) entries.remove(old);
		if (score === undefined || score * direction < top.floor) return;
		const place = entries.findIndex(({ value }) => value * direction < score * direction);
		entries.insert(place < 0 ? entries.size() : place, { key, value: score });
		if (entries.size() > TOP_SIZE) top.floor = entries.pop()!.value * direction;
	}
}
