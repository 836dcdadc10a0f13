import { createRandom } from "../../src/simulator/time/random";
import { encodeJson } from "../../src/testing";

export interface Item {
	readonly uid: string;
	xp: number;
	readonly kind: string;
	readonly foundAt: number;
	readonly durability: number;
	readonly enchants: { readonly name: string; readonly tier: number }[];
}

export interface Save {
	coins: number;
	readonly gems: number;
	readonly level: number;
	readonly title: string;
	readonly lastLogin: number;
	readonly settings: object;
	readonly inventory: Item[];
	readonly quests: Map<string, object>;
	readonly plot: { readonly furniture: Map<string, object> };
}

const KINDS = ["Oak Bow", "Épée", "Health Potion", "Dragon Scale", "光の剣"];

/** An adventure game's data, with `items` items, a quest for every four and a piece of furniture for every two. */
export function makeSave(items: number): Save {
	const random = createRandom(items, 2);
	const below = (limit: number) => math.floor(random() * limit);
	const uid = () => "%08x-%04x".format(below(2 ** 31), below(2 ** 16));
	const save: Save = {
		coins: 0,
		gems: 12,
		level: 37,
		title: "the Bold",
		lastLogin: 1_800_000_000,
		settings: { volume: 0.8, keys: { jump: "Space", dash: "Q" } },
		inventory: [],
		quests: new Map(),
		plot: { furniture: new Map() },
	};
	for (const index of $range(1, items)) {
		const enchants = table.create(below(3), 0).map(() => ({ name: `rune${below(30)}`, tier: below(5) }));
		const [kind, foundAt] = [KINDS[below(KINDS.size())], 1_790_000_000 + below(1e7)];
		save.inventory.push({ uid: uid(), xp: 0, kind, foundAt, durability: random(), enchants });
		if (index % 4 === 0) save.quests.set(`quest_${index}`, { step: below(9), done: random() < 0.7 });
		if (index % 2 === 0) {
			const at = [below(4000) / 10 - 200, 0, below(4000) / 10 - 200];
			save.plot.furniture.set(uid(), { model: below(500), at, turn: 90 * below(4) });
		}
	}
	return save;
}

const SAMPLE_ITEMS = 200;

/** One whose JSON takes about `bytes`. */
export function makeSaveOf(bytes: number): Save {
	return makeSave(math.ceil((bytes * SAMPLE_ITEMS) / encodeJson(makeSave(SAMPLE_ITEMS)).size()));
}
