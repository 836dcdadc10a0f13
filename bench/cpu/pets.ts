import type { PetShape } from "../figures";
import { makeSave } from "./save";

export interface Pets {
	/** A profile's data, and the way to one pet's table in it. */
	readonly data: Record<string, defined>;
	readonly path: (string | number)[];
}

function makePet(index: number): object {
	return {
		kind: `pet${index % 40}`,
		xp: index,
		level: 1 + (index % 50),
		shiny: index % 7 === 0,
		traits: ["swift", "loyal"],
	};
}

/** `byId`: one dictionary. `list`: one array. `byWorld`: ten dictionaries, two levels further down. `mixed`: the inventory of a `Save`. */
export function makePets(shape: PetShape, count: number): Pets {
	if (shape === "mixed") return { data: { ...makeSave(count) }, path: ["inventory", count.idiv(2)] };
	const pets = new Map<string | number, object>();
	const worlds = new Map<string, { stable: Map<string, object> }>();
	const chosen = count.idiv(2);
	for (const index of $range(1, count)) {
		const name = `world${index % 10}`;
		if (shape !== "byWorld") pets.set(shape === "list" ? index : `id${index}`, makePet(index));
		else
			(worlds.get(name) ?? worlds.set(name, { stable: new Map() }).get(name)!).stable.set(
				`id${index}`,
				makePet(index),
			);
	}
	const paths = {
		byId: ["pets", `id${chosen}`],
		list: ["pets", chosen],
		byWorld: ["pets", `world${chosen % 10}`, "stable", `id${chosen}`],
	};
	const data = { coins: 0, settings: { music: 1, voice: true }, pets: shape === "byWorld" ? worlds : pets };
	return { data, path: paths[shape] };
}
