import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { ClassicLevel } from "classic-level";
import { withDatabase } from "./database";

const POLL_MILLISECONDS = 10;

/**
 * The keys that a command is to visit, each once, with what it knows about them. They are on disk so that memory does
 * not grow with the store, and so that a listing that repeats a key cannot get it changed twice.
 */
export class Spool<Item> {
	readonly #database: ClassicLevel<string, Item | string>;
	#size = 0;

	private constructor(database: ClassicLevel<string, Item | string>) {
		this.#database = database;
	}

	static async use<Item, T>(work: (spool: Spool<Item>) => Promise<T>): Promise<T> {
		const folder = await mkdtemp(join(tmpdir(), "safe-datastore-"));
		return withDatabase<Item | string, T>(folder, `using ${folder}`, (database) => work(new Spool(database)));
	}

	get size(): number {
		return this.#size;
	}

	has(key: string): boolean {
		return this.#database.getSync(`item:${key}`) !== undefined;
	}

	/** Resolves to the item that this one replaces. One call at a time. */
	async put(key: string, item: Item): Promise<Item | undefined> {
		const earlier = this.#database.getSync(`item:${key}`) as Item | undefined;
		const batch = this.#database.batch().put(`item:${key}`, item);
		if (earlier === undefined) batch.put(`key:${this.#size}`, key);
		await batch.write();
		if (earlier === undefined) this.#size++;
		return earlier;
	}

	/** In the order in which the keys first came. It waits for more for as long as `isFilling`. */
	async *entries(isFilling = () => false): AsyncGenerator<[key: string, item: Item]> {
		for (let at = 0; ; at++) {
			while (at === this.#size && isFilling()) await setTimeout(POLL_MILLISECONDS);
			if (at === this.#size) return;
			const key = (await this.#database.get(`key:${at}`)) as string;
			yield [key, (await this.#database.get(`item:${key}`)) as Item];
		}
	}
}
