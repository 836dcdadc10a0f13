// A plain or ordered key has no room for a profile's marker, so its erasure is noted apart, under a digest of its name.
import { JOURNAL_STORE } from "../../../src/shared/journalFormat";
import { digest } from "../digest";
import type { Transport } from "../http/transport";
import { EntryApi, undefinedIfMissing } from "../writes/entryApi";
import { writeEntry } from "../writes/writeEntry";
import { listKeys } from "./listKeys";

/** Journals are in the default scope. */
const SCOPE = "erased";

const short = (parts: unknown[], length: number): string => digest(JSON.stringify(parts)).slice(0, length);

/** The keys of one store that `erase-user` has erased. */
export class Erasures {
	readonly #api: EntryApi;
	readonly #prefix: string;
	#listed?: Promise<Set<string>>;

	constructor(transport: Transport, store: string, ordered: boolean) {
		this.#api = new EntryApi(transport, JOURNAL_STORE, SCOPE);
		this.#prefix = short([store, ordered], 16);
	}

	async add(scope: string, key: string): Promise<void> {
		await writeEntry(this.#api, this.#nameOf(scope, key), (noted) => (noted ? undefined : { value: true }));
	}

	/** One listing answers for every key, where a read for each would halve an import's rate. */
	async has(scope: string, key: string): Promise<boolean> {
		this.#listed ??= this.#list();
		return (await this.#listed).has(this.#nameOf(scope, key));
	}

	async #list(): Promise<Set<string>> {
		const names = new Set<string>();
		try {
			for await (const name of listKeys(this.#api, { prefix: this.#prefix })) names.add(name);
		} catch (thrown) {
			undefinedIfMissing(thrown);
		}
		return names;
	}

	#nameOf(scope: string, key: string): string {
		return this.#prefix + short([scope, key], 24);
	}
}
