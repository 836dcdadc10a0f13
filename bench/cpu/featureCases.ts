import type { Leaderboard, Profile, Profiles, Result } from "../../src";
import { times, valueOf } from "../../test/support/harness";
import { plantScores } from "../fleet/ranks";
import { STORE } from "../fleet/plain";
import type { MethodCase } from "./methodCases";
import { Rig } from "./rig";
import { makeSaveOf, Save } from "./save";

const BYTES = { unit: "bytes", sizes: [2000, 100_000, 1_000_000] };
const SCORES = { unit: "scores", sizes: [10, 10_000, 100_000] };
/** For a call that does not yield: enough that what it starts in the background is a small part of the time. */
const REPEATS = 100;

interface Held {
	readonly rig: Rig;
	readonly profiles: Profiles<Save>;
	readonly held: Profile<Save>[];
	/** The position of an item in the middle of the inventory, counting from 1. */
	readonly slot: number;
}

function hold(rig: Rig, bytes: number, players: number): Held {
	const save = makeSaveOf(bytes);
	const profiles = rig.library.getProfiles<Save>(STORE, {
		template: () => save,
		onMessage: (data) => ({ ...data, coins: data.coins + 1 }),
	});
	const held: Profile<Save>[] = [];
	rig.run((key) => held.push(valueOf(profiles.load(key))), players);
	return { rig, profiles, held, slot: math.ceil(save.inventory.size() / 2) };
}

function onProfiles(
	method: string,
	{ players = 1, repeats = 1 },
	makeCall: (stage: Held) => () => Result<unknown>,
): MethodCase {
	return { method, ...BYTES, repeats, prepare: (rig, bytes) => ({ call: makeCall(hold(rig, bytes, players)) }) };
}

const editItem = (profile: Profile<Save>, slot: number) => profile.edit(["inventory", slot], (item) => (item.xp += 1));

/** A read twice over: answered from the cache, and when that has gone stale. */
function reads(method: string, sizing: object, open: (rig: Rig, size: number) => () => Result<unknown>): MethodCase[] {
	const cached: MethodCase["prepare"] = (rig, size) => {
		const call = open(rig, size);
		return { before: () => rig.run(call), call };
	};
	return [
		{ method, ...sizing, repeats: REPEATS, prepare: cached },
		{ method: `${method}, not cached`, ...sizing, prepare: (rig, size) => ({ call: open(rig, size) }) },
	];
}

/** Its scores are the squares, so that they fall in many bands. */
function fillBoard(rig: Rig, count: number): Leaderboard {
	plantScores(
		rig.world,
		times(count, (place) => place ** 2),
	);
	return rig.library.getLeaderboard(STORE);
}

export const FEATURE_CASES: readonly MethodCase[] = [
	onProfiles(
		"`edit` of one item, by path",
		{ repeats: REPEATS },
		({ held, slot }) =>
			() =>
				editItem(held[0], slot),
	),
	onProfiles("The same, told to an observer", { repeats: REPEATS }, ({ held, slot }) => {
		held[0].observe(["inventory", slot, "xp"], () => {});
		return () => editItem(held[0], slot);
	}),
	onProfiles(
		"`edit` of the whole data",
		{ repeats: 5 },
		({ held, slot }) =>
			() =>
				held[0].edit((data) => (data.inventory[slot - 1].xp += 1)),
	),
	onProfiles("`trade` of one item", { players: 2 }, ({ rig, held }) => () => {
		const [giver, taker] = [held.shift()!, held[0]];
		held.push(giver);
		return rig.library.trade([giver, taker], (from, to) => to.inventory.push(from.inventory.shift()!));
	}),
	onProfiles(
		"`give`, to a player on this server",
		{ players: 2 },
		({ held }) =>
			() =>
				held[0].give(2, "coin", (data) => ({ ...data, coins: data.coins - 1 })),
	),
	onProfiles(
		"`view`",
		{},
		({ profiles }) =>
			() =>
				profiles.view(1),
	),
	{
		method: "A write of the journal",
		unit: "players",
		sizes: [1, 10, 100],
		prepare: (rig, players) => {
			const { held, slot } = hold(rig, 10_000, players);
			return {
				before: () => held.forEach((profile) => editItem(profile, slot)),
				call: () => ({ ok: true, value: rig.task.wait(1) }),
			};
		},
	},
	{
		method: "Counter `add`",
		repeats: REPEATS,
		prepare: ({ library }) => {
			const counter = library.getCounter(STORE);
			return { call: () => counter.add() };
		},
	},
	...reads("Counter `get`", {}, ({ library }) => {
		const counter = library.getCounter(STORE);
		counter.add();
		return () => counter.get();
	}),
	{
		method: "Leaderboard `submit`",
		...SCORES,
		repeats: REPEATS,
		prepare: (rig, count) => {
			const board = fillBoard(rig, count);
			let score = 0;
			return { call: () => board.submit(++score % 10, score) };
		},
	},
	...reads("Leaderboard `top`", SCORES, (rig, count) => {
		const board = fillBoard(rig, count);
		return () => board.top();
	}),
	...reads("Leaderboard `rankOf`", SCORES, (rig, count) => {
		const board = fillBoard(rig, count);
		return () => board.rankOf(count.idiv(2) ** 2);
	}),
];
