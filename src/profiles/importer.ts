import { Address } from "../engine/address";
import { fail, Problem } from "../engine/problem";
import { KeyInfo, Result } from "../shared/result";
import { Store } from "../stores/store";
import { protect } from "../validation/protect";
import { Tags } from "../validation/tags";
import { ProfileRecord, StoredMessage } from "../shared/profileFormat";
import { Hub } from "./hub";
import { OldProfile, READERS } from "./oldFormats";
import { migrationFailed } from "./shape";
import { ImportOptions } from "./types";

/** What a first load starts from. It is empty for a player whom the old store does not know. */
export interface Seed extends Pick<ProfileRecord, "data" | "dataVersion" | "purchases"> {
	readonly messages?: readonly StoredMessage[];
	readonly tags?: Tags;
}

function importFailed(reason: string): Problem {
	return migrationFailed("the import", { kind: "migrationFailed", reason });
}

/** Reads players' old keys. It never writes one: an old server would replace what it does not recognise. */
export class Importer {
	public constructor(
		private readonly hub: Hub,
		private readonly store: Store<unknown>,
		private readonly options: ImportOptions,
	) {}

	/** Yields. While the old library's lock is live, it fails as `locked`. */
	public fetch(address: Address, timeout: number): Result<Seed> {
		const { library, key = (same: string) => same } = this.options;
		const [problem, oldKey] = protect("key callback", key, address.key!);
		if (problem !== undefined) return fail(address, migrationFailed("the import", problem));
		const read = this.store.get(oldKey as string, { timeout });
		if (!read.ok) return read;
		if (read.value === undefined) return { ok: true, value: {} };

		const old = READERS[library](read.value, read.info!);
		if (old === undefined)
			return fail(address, importFailed(`the old key does not hold ${library} data. Check importFrom.`));
		if (this.hub.scheduler.platform.unixTime() < (old.lockedUntil ?? 0)) {
			const reason = `a server that runs ${library} still holds the old key. Try again once it has saved.`;
			return fail(address, { kind: "locked", retryable: true, reason });
		}
		return this.toSeed(address, old, read.info!);
	}

	private toSeed(address: Address, old: OldProfile, { userIds, metadata }: KeyInfo): Result<Seed> {
		const { convert = keepMetaTags, dataVersion = old.dataVersion } = this.options;
		const messages = old.messages?.map((body) => ({ id: this.hub.newId(), body }));
		const tags = { userIds, metadata: { ...metadata, LockId: undefined } };
		if (old.data === undefined) return { ok: true, value: { messages, tags } };

		const [problem, data] = protect("convert callback", convert, old.data as never, old.metaTags);
		if (problem !== undefined) return fail(address, migrationFailed("the import", problem));
		if (!typeIs(data, "table")) {
			return fail(
				address,
				importFailed(`the data is of type ${typeOf(data)}. Make it a table with importFrom.convert.`),
			);
		}
		return { ok: true, value: { data, dataVersion, purchases: old.purchases, messages, tags } };
	}
}

function keepMetaTags(data: object, metaTags: object | undefined): object {
	return metaTags === undefined || next(metaTags)[0] === undefined ? data : { MetaTags: metaTags, ...data };
}
