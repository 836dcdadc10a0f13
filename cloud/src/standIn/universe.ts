import type { Json, JsonObject } from "../validation/json";
import { Places } from "./places";

export interface Content {
	readonly value?: Json;
	readonly users?: string[];
	readonly attributes?: JsonObject;
}

/** One version of an entry. A removal has no value. */
export interface Revision extends Content {
	readonly id: string;
	readonly time: number;
}

const HOUR = 3_600_000;

interface StoreState {
	/** By `scope/key`, oldest first. */
	readonly entries: Map<string, Revision[]>;
	expireTime?: number;
}

/** The stand-in's data. Tests also write to it directly, as a game server would. */
export class Universe {
	readonly stores = new Map<string, StoreState>();
	readonly published: { topic: string; message: string }[] = [];
	readonly places = new Places();
	snapshotTime?: number;
	/** Milliseconds by which listings of keys trail the writes. Nobody has published the real figure. */
	listingLag = 0;
	readonly #ordered = new Map<string, Map<string, number>>();
	#writes = 0;

	history(store: string, key: string, scope = "global"): readonly Revision[] {
		return this.stores.get(store)?.entries.get(`${scope}/${key}`) ?? [];
	}

	/** A version is lost when another replaces it in the same UTC hour, unless a snapshot came between. */
	kept(history: readonly Revision[]): Revision[] {
		const { snapshotTime = -1 } = this;
		return history.filter(({ time }, at) => {
			const until = history[at + 1]?.time ?? Infinity;
			return (
				Math.floor(time / HOUR) !== Math.floor(until / HOUR) || (time <= snapshotTime && snapshotTime <= until)
			);
		});
	}

	latest(store: string, key: string, scope?: string): Revision | undefined {
		return this.history(store, key, scope).at(-1);
	}

	write(store: string, key: string, content: Content, scope = "global", time = Date.now()): Revision {
		const id = `08DC3D3F43F9FCC1.${String(++this.#writes).padStart(10, "0")}.08DC3D3F43F9FCC1.01`;
		const { value, users, attributes } = content;
		const revision = { value, users, attributes, id, time };
		const state = this.stores.get(store) ?? { entries: new Map<string, Revision[]>() };
		state.entries.set(`${scope}/${key}`, [...this.history(store, key, scope), revision]);
		this.stores.set(store, state);
		return revision;
	}

	ordered(store: string, scope = "global"): Map<string, number> {
		const name = JSON.stringify([store, scope]);
		const values = this.#ordered.get(name) ?? new Map<string, number>();
		this.#ordered.set(name, values);
		return values;
	}
}
