import { uncached } from "./support";

const POLL_SECONDS = 5;
const MAX_POLLS = 24;

/** What a clause of the contract, a live spec or a probe may use. It reaches no store but the scratch one. */
export class Scratch {
	readonly store: DataStore;
	readonly ordered: OrderedDataStore;
	private readonly keys: string[] = [];
	private readonly orderedKeys: string[] = [];

	constructor(
		readonly service: DataStoreService,
		readonly storeName: string,
		readonly scope: string,
		readonly wait: (seconds: number) => void,
	) {
		this.store = service.GetDataStore(storeName, scope);
		this.ordered = service.GetOrderedDataStore(storeName, scope);
	}

	/** Gives `name` back, and notes it for removal. */
	key(name = "key"): string {
		this.keys.push(name);
		return name;
	}

	orderedKey(name = "key"): string {
		this.orderedKeys.push(name);
		return name;
	}

	/** The same data through a store object with a cache of its own. Its keys are `scope/key`. */
	allScopes(): DataStore {
		const options = new Instance("DataStoreOptions");
		options.AllScopes = true;
		return this.service.GetDataStore(this.storeName, "", options);
	}

	read(key: string): unknown {
		const [value] = this.store.GetAsync(key, uncached());
		return value;
	}

	roundTrip(value: unknown): unknown {
		const key = this.key();
		this.store.SetAsync(key, value);
		return this.read(key);
	}

	/** Repeats a check of something that may lag behind the writes, such as a listing. */
	eventually(check: () => void): void {
		for (let poll = 1; poll < MAX_POLLS; poll++) {
			this.wait(POLL_SECONDS);
			if (pcall(check)[0]) return;
		}
		check();
	}

	/** Runs `work`, and then removes the keys that were noted, even if it threw. */
	use<T>(work: (scratch: Scratch) => T): T {
		const [ok, outcome] = pcall(work, this);
		for (const key of this.keys) this.store.RemoveAsync(key);
		for (const key of this.orderedKeys) this.ordered.RemoveAsync(key);
		return ok ? outcome : error(outcome, 0);
	}
}

/** One thing that Roblox is known to do. It throws if the service does otherwise. */
export type Clause = readonly [sentence: string, check: (scratch: Scratch) => void];
