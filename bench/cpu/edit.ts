import { t } from "@rbxts/t";
import { connect, createWorld } from "../../src/testing";
import { valueOf } from "../../test/support/harness";
import type { EditTimes, PetShape } from "../figures";
import { makePets } from "./pets";
import { bestOf, timing } from "./sampling";

type Table = Map<unknown, unknown>;

function follow(data: unknown, path: readonly defined[]): Table {
	for (const key of path) data = (data as Table).get(key);
	return data as Table;
}

function addXp(pet: Table): void {
	pet.set("xp", (pet.get("xp") as number) + 1);
}

function cloneAlong(data: Table, path: readonly defined[]): Table {
	const root = table.clone(data);
	let at = root;
	for (const key of path) {
		const child = table.clone(at.get(key) as Table);
		at.set(key, child);
		at = child;
	}
	addXp(at);
	return root;
}

function copy(source: Table): Table {
	const result = table.clone(source);
	for (const [key, value] of source) if (typeIs(value, "table")) result.set(key, copy(value as Table));
	return result;
}

function freeze(source: Table): void {
	table.freeze(source);
	for (const [, value] of source) if (typeIs(value, "table")) freeze(value as Table);
}

/** It visits everything, as a comparison that is to keep the identity of what is unchanged must. */
function isEqual(old: Table, fresh: Table): boolean {
	let equal = true;
	for (const [key, value] of fresh) {
		const other = old.get(key);
		if (
			value !== other &&
			!(typeIs(value, "table") && typeIs(other, "table") && isEqual(other as Table, value as Table))
		)
			equal = false;
	}
	for (const [key] of old) if (fresh.get(key) === undefined) equal = false;
	return equal;
}

function measure(shape: PetShape, count: number): EditTimes {
	const { data, path } = makePets(shape, count);
	const load = () => {
		const server = createWorld().addServer({ players: 1 });
		const profiles = connect(server).getProfiles("Players", { template: () => data, schema: { coins: t.integer } });
		return valueOf(server.run(() => profiles.load(1)));
	};
	const [plain, observed, whole] = [load(), load(), load()];
	for (const index of $range(1, 100)) observed.observe(["pets", `other${index}`, "xp"] as never, () => {});
	let current = copy(data as unknown as Table);
	const [byPath, withObservers, clones] = bestOf(600, [
		timing(() => assert(plain.edit(path as never, addXp as never).ok)),
		timing(() => assert(observed.edit(path as never, addXp as never).ok)),
		timing(() => cloneAlong(current, path)),
	]);
	const [wholeEdit, copying] = bestOf(60, [
		timing(() => assert(whole.edit((draft) => addXp(follow(draft, path))).ok)),
		timing(() => {
			const draft = copy(current);
			addXp(follow(draft, path));
			assert(!isEqual(current, draft));
			freeze(draft);
			current = draft;
		}),
	]);
	return { byPath, withObservers, clones, whole: wholeEdit, copying };
}

export function main(inputs: readonly { shape: PetShape; count: number }[]): EditTimes[] {
	return inputs.map(({ shape, count }) => measure(shape, count));
}
