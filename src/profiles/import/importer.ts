import { Address } from "../../engine/address";
import { fail, isProblem, Problem } from "../../engine/problem";
import { RANKS } from "../../scheduler/call";
import { ProfileRecord, StoredMessage } from "../../shared/profileFormat";
import { KeyInfo, Result } from "../../shared/result";
import { Keyed } from "../../stores/keyed";
import { readOf } from "../../stores/submit";
import { copyValue } from "../../validation/copy";
import { protect } from "../../validation/protect";
import { Tags } from "../../validation/tags";
import { newId } from "../../writes/trail";
import { migrationFailed } from "../data/shape";
import { OldLibrary, OldProfile, READERS } from "./oldFormats";

/** Where a player's data was kept before. It is read on the player's first load, and never written. */
export interface ImportOptions {
	/** What wrote it. `"plain"` is a value stored with no library. */
	readonly library: OldLibrary;
	/** The old store's name. */
	readonly store: string;
	/** The old store's scope. Default `"global"`. */
	readonly scope?: string;
	/** The old key for a profile's key, such as `Player_${key}`. Default: the same key. */
	readonly key?: (key: string) => string;
	/** Reshapes the old data before the migrations. Without it, ProfileStore's meta tags go to `data.MetaTags`. */
	readonly convert?: (data: never, metaTags: object | undefined) => object;
	/** How many of `migrations` the old data has had. Default: the count that Lapis or DocumentService kept, or 0. */
	readonly dataVersion?: number;
}

/** What a first load starts from. It is empty for a player whom the old store does not know. */
export interface Seed extends Pick<ProfileRecord, "data" | "dataVersion" | "purchases"> {
	readonly messages?: readonly StoredMessage[];
	readonly tags?: Tags;
}

const READ_SECONDS = 60;

function importFailed(reason: string): Problem {
	return migrationFailed("the import", new Problem({ kind: "migrationFailed", reason }));
}

function keepMetaTags(data: object, metaTags: object | undefined): object {
	return metaTags === undefined || next(metaTags)[0] === undefined ? data : { MetaTags: metaTags, ...data };
}

/** Reads players' old keys. It never writes one: an old server would replace what it does not recognise. */
export class Importer {
	public constructor(
		private readonly old: Keyed,
		private readonly options: ImportOptions,
	) {}

	/** While the old library's lock is live, it fails as `locked`. */
	public fetch(address: Address, onResult: (result: Result<Seed>) => void): void {
		const { key = (same: string) => same } = this.options;
		const [problem, oldKey] = protect("key callback", key, address.key!);
		const oldAddress = problem === undefined ? this.old.locate(oldKey) : migrationFailed("the import", problem);
		if (isProblem(oldAddress)) return onResult(fail(address, oldAddress));
		readOf(this.old.runtime, oldAddress).submit({ rank: RANKS.normal, timeout: READ_SECONDS }, (read) => {
			if (!read.ok) return onResult(read);
			const seed = read.value === undefined ? {} : this.interpret(copyValue(read.value), read.info!);
			onResult(isProblem(seed) ? fail(address, seed) : { ok: true, value: seed });
		});
	}

	private interpret(value: unknown, info: KeyInfo): Seed | Problem {
		const { library } = this.options;
		const old = READERS[library](value, info);
		if (old === undefined) return importFailed(`the old key does not hold ${library} data. Check importFrom.`);
		if (this.old.runtime.platform.unixTime() >= (old.lockedUntil ?? 0)) return this.toSeed(old, info);
		const reason = `a server that runs ${library} still holds the old key. Try again once it has saved.`;
		return new Problem({ kind: "locked", retryable: true, reason });
	}

	private toSeed(old: OldProfile, { userIds, metadata }: KeyInfo): Seed | Problem {
		const { convert = keepMetaTags, dataVersion = old.dataVersion } = this.options;
		const messages = old.messages?.map((body) => ({ id: newId(this.old.runtime.platform.random), body }));
		const tags = { userIds, metadata: { ...metadata, LockId: undefined } };
		if (old.data === undefined) return { messages, tags };

		const purchases = old.purchases && [...old.purchases];
		const [problem, data] = protect("convert callback", convert, old.data as never, old.metaTags);
		if (problem !== undefined) return migrationFailed("the import", problem);
		if (typeIs(data, "table")) return { data, dataVersion, purchases, messages, tags };
		return importFailed(`the data is of type ${typeOf(data)}. Make it a table with importFrom.convert.`);
	}
}
