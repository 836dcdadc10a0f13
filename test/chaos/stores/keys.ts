import { Call } from "../calls";
import { Dice } from "../dice";
import { subjectOf } from "../stage";
import { Codec, COUNTER, JOURNAL } from "./codecs";

export type StoreName = "Journals" | "Counters" | "Ranks";
const STORE_NAMES: readonly StoreName[] = ["Journals", "Journals", "Counters", "Ranks"];

/**
 * What a call should do to its key. `keep` replaces the value only with a better one. `spoil` hands the module
 * something that it has to refuse. A cancelled update is a `read`.
 */
export type Effect = "replace" | "extend" | "keep" | "remove" | "read" | "spoil";

export interface Tags {
	readonly userIds?: number[];
	readonly metadata?: { readonly by: number; readonly padding?: string };
}

export interface KeyCall extends Call {
	readonly id: number;
	readonly effect: Effect;
	readonly tags: Tags;
	/** Whether the engine's cache may answer it. */
	readonly mayBeCached?: boolean;
	/** For `keep`: which of two values it keeps. */
	readonly better?: (a: number, b: number) => number;
}

export interface Key {
	readonly store: StoreName;
	readonly name: string;
	readonly subject: string;
	readonly ordered: boolean;
	readonly codec: Codec;
	/** Only some keys meet these troubles, so that on the others no exception can apply. */
	readonly isRemoved: boolean;
	readonly isShared: boolean;
	readonly isPadded: boolean;
	/** The module's calls, in order. Plain scripts take IDs too, and leave no record. */
	readonly calls: KeyCall[];
	lastId: number;
}

/** The few keys that all servers fight over. */
export class Keys {
	public readonly all: Key[] = [];
	private readonly live: Key[] = [];

	public constructor(
		private readonly dice: Dice,
		count: number,
	) {
		for (const _ of $range(1, count)) this.live.push(this.create());
	}

	/** A key with room for `calls` more. */
	public pick(calls: number): Key {
		const place = this.dice.whole(0, this.live.size() - 1);
		const { lastId, codec } = this.live[place];
		// Some are retired early, because a key's first write is a case of its own.
		if (lastId + calls > codec.capacity || this.dice.chance(0.03)) this.live[place] = this.create();
		return this.live[place];
	}

	private create(): Key {
		const { dice } = this;
		const store = dice.pick(STORE_NAMES);
		const name = `key${this.all.size() + 1}`;
		const key = {
			store,
			name,
			subject: subjectOf({ store, key: name }),
			ordered: store === "Ranks",
			codec: store === "Journals" ? JOURNAL : COUNTER,
			isRemoved: dice.chance(0.4),
			isShared: dice.chance(0.4),
			isPadded: dice.chance(0.2),
			calls: [],
			lastId: 0,
		};
		this.all.push(key);
		return key;
	}
}
