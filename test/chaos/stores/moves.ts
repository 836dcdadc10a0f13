import type { OrderedStore, Result, Store, WriteOptions } from "../../../src";
import { tableOf } from "../../simulator/support";
import { Dice, weighted } from "../dice";
import { Host } from "../stage";
import { deltaOf, Journal } from "./codecs";
import { Key, KeyCall } from "./keys";

/** What a move has to hand. `store` is an ordered store for an ordered key: the methods that both have are alike. */
export interface Turn {
	readonly store: Store<unknown>;
	readonly board: OrderedStore;
	readonly host: Host;
	readonly key: Key;
	/** The key as `store` spells it. */
	readonly name: string;
	readonly id: number;
	readonly options: WriteOptions;
	readonly dice: Dice;
}

/** One kind of call. */
export interface Move extends Pick<KeyCall, "effect" | "better" | "mayBeCached"> {
	readonly name: string;
	readonly play: (turn: Turn) => Result<unknown>;
}

/** Roblox would refuse each of these, or silently change it. */
const BAD_PARTS: readonly defined[] = [
	tableOf([1, 1], ["x", 2]),
	tableOf([1, 1], [3, 3]),
	tableOf([7, true]),
	string.char(255),
	print,
];

function spoiled({ key, dice }: Turn, value: defined): defined {
	return key.ordered ? 1.5 : { value, bad: dice.pick(BAD_PARTS) };
}

/** An update whose transform first changes the value in place, and then ends as `finish` says. */
function updating(finish: (changed: defined, turn: Turn) => unknown): Move["play"] {
	return (turn) => {
		const { store, key, name, id, options } = turn;
		return store.update(name, (value) => finish(key.codec.extend(value, id), turn), options);
	};
}

function keeping(name: "keepHighest" | "keepLowest", better: Move["better"]): Move {
	const play: Move["play"] = ({ board, key, id, options }) =>
		board[name](key.name, key.codec.fresh(id) as number, options);
	return { name, effect: "keep", play, better };
}

const SET: Move = {
	name: "set",
	effect: "replace",
	play: ({ store, host, key, name, id, options }) => {
		const value = key.codec.fresh(id);
		// The game goes on using its table while the call waits.
		if (typeIs(value, "table")) host.server.task.defer(() => buffer.fill((value as Journal).cargo.bytes, 0, 1));
		return store.set(name, value, options);
	},
};

const INCREMENT: Move = {
	name: "increment",
	effect: "extend",
	play: ({ store, name, id, options }) => store.increment(name, deltaOf(id), options),
};

const GET_MANY: Move = {
	name: "getMany",
	effect: "read",
	play: ({ board, key, options }) => {
		const result = board.getMany([key.name, "missing"], options);
		return result.ok ? { ok: true, value: result.value.get(key.name) } : result;
	},
};

export const REMOVE: Move = {
	name: "remove",
	effect: "remove",
	play: ({ store, name, options }) => store.remove(name, options),
};

const COMMON = weighted<Move>(
	[4, SET],
	[10, { name: "update", effect: "extend", play: updating((changed) => changed) }],
	[5, { name: "get", effect: "read", play: ({ store, name, options }) => store.get(name, options) }],
	[
		2,
		{
			name: "cached get",
			effect: "read",
			mayBeCached: true,
			play: ({ store, name, options }) => store.get(name, { ...options, cached: true }),
		},
	],
	[2, { name: "cancelled update", effect: "read", play: updating(() => undefined) }],
	[1, { name: "throwing update", effect: "spoil", play: updating(() => error("The transform threw.")) }],
	[
		1,
		{
			name: "yielding update",
			effect: "spoil",
			play: updating((changed, { host }) => host.server.task.wait() > 0 && changed),
		},
	],
	[1, { name: "bad update", effect: "spoil", play: updating((changed, turn) => spoiled(turn, changed)) }],
	[
		1,
		{
			name: "bad set",
			effect: "spoil",
			play: (turn) => turn.store.set(turn.name, spoiled(turn, turn.id), turn.options),
		},
	],
);

export const MOVES: Record<Key["store"], readonly Move[]> = {
	Journals: COMMON,
	Counters: [...COMMON, ...weighted([10, INCREMENT])],
	Ranks: [
		...COMMON,
		...weighted(
			[5, INCREMENT],
			[3, SET],
			[2, GET_MANY],
			[3, keeping("keepHighest", math.max)],
			[3, keeping("keepLowest", math.min)],
		),
	],
};
