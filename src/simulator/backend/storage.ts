import type { Origin } from "../network/request";
import { WorldSettings } from "../settings";
import {
	Address,
	Content,
	Entry,
	formatVersion,
	ifLive,
	latestOf,
	LiveRevision,
	Metadata,
	Revision,
	StoreRecord,
} from "./records";

const HOUR_MS = 3_600_000;
const RETENTION_MS = 30 * 24 * HOUR_MS;

/** One write or removal that took effect. */
export interface Commit extends Origin {
	/** World time. */
	readonly time: number;
	readonly store: string;
	readonly scope: string;
	readonly key: string;
	readonly ordered: boolean;
	/** Ordered stores have one too, though Roblox never shows it. */
	readonly version: string;
	/** The value. It is absent for a removal, as are the two below. */
	readonly json?: string;
	readonly userIds?: readonly number[];
	readonly metadata?: Readonly<Metadata>;
}

/** Every key of the experience, with its hourly versions. */
export class Storage {
	readonly commits: Commit[] = [];
	readonly standardStores = new Map<string, StoreRecord>();
	readonly orderedStores = new Map<string, StoreRecord>();
	private serial = 0;

	constructor(
		private readonly settings: WorldSettings,
		private readonly now: () => number,
	) {}

	unixMillis(): number {
		return math.floor((this.settings.startTime + this.now()) * 1000);
	}

	current(address: Address): LiveRevision | undefined {
		const entry = this.entryAt(address);
		return entry && ifLive(latestOf(entry));
	}

	/** The versions that are still kept, oldest first. */
	history(address: Address): readonly Revision[] {
		const entry = this.entryAt(address);
		if (entry === undefined || this.isPurged(entry)) return [];
		this.expire(entry.revisions);
		return entry.revisions;
	}

	isPurged(entry: Entry): boolean {
		const latest = latestOf(entry);
		return latest.content === undefined && latest.updatedTime + RETENTION_MS <= this.unixMillis();
	}

	/** A write with no origin is a test's own: it is not logged, and listings show it at once. */
	write(address: Address, content: Content, origin?: Origin): LiveRevision {
		return this.commit(address, content, origin) as LiveRevision;
	}

	/** Gives what the key held. */
	remove(address: Address, origin?: Origin): LiveRevision | undefined {
		const removed = this.current(address);
		if (removed !== undefined) this.commit(address, undefined, origin);
		return removed;
	}

	private storesFor(address: Address): Map<string, StoreRecord> {
		return address.ordered ? this.orderedStores : this.standardStores;
	}

	private entryAt(address: Address): Entry | undefined {
		return this.storesFor(address).get(address.store)?.entries.get(address.path);
	}

	private commit(address: Address, content: Content | undefined, origin: Origin | undefined): Revision {
		const time = this.unixMillis();
		this.serial += 1;
		const revision: Revision = {
			version: formatVersion(this.serial),
			serial: this.serial,
			createdTime: this.current(address)?.createdTime ?? time,
			updatedTime: time,
			content,
		};
		this.place(address, revision, origin === undefined ? time : time + this.settings.listingLag * 1000);
		if (origin !== undefined && this.settings.logCommits) {
			this.commits.push({
				...origin,
				time: this.now(),
				store: address.store,
				scope: address.scope,
				key: address.key,
				ordered: address.ordered,
				version: revision.version,
				json: content?.json,
				userIds: content?.userIds,
				metadata: content?.metadata,
			});
		}
		return revision;
	}

	private place(address: Address, revision: Revision, listedTime: number): void {
		const { updatedTime } = revision;
		const stores = this.storesFor(address);
		let store = stores.get(address.store);
		if (store === undefined) {
			store = { name: address.store, entries: new Map(), createdTime: updatedTime, updatedTime };
			stores.set(address.store, store);
		}
		store.updatedTime = updatedTime;

		const entry = store.entries.get(address.path);
		if (entry !== undefined && !address.ordered) return this.supersede(entry, revision);
		store.sorted = undefined;
		if (revision.content === undefined) store.entries.delete(address.path);
		else store.entries.set(address.path, { address, listedTime, revisions: [revision] });
	}

	private supersede(entry: Entry, revision: Revision): void {
		const isSameHour =
			math.floor(latestOf(entry).updatedTime / HOUR_MS) === math.floor(revision.updatedTime / HOUR_MS);
		const isKept = revision.content === undefined && this.settings.removalKeepsVersion;
		if (isSameHour && !isKept) entry.revisions.pop();
		entry.revisions.push(revision);
		this.expire(entry.revisions);
	}

	/** A version's 30 days begin when the next one is written. */
	private expire(revisions: Revision[]): void {
		const oldest = this.unixMillis() - RETENTION_MS;
		while (revisions.size() > 1 && revisions[1].updatedTime <= oldest) revisions.shift();
	}
}
