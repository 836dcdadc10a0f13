// Old games list the IDs of the receipts that they have granted, as an array or as a set, somewhere in the player's data.
import { childOf } from "../data/observers";
import { OldData } from "./oldFormat";

type Table = Map<unknown, unknown>;

/** Names that lead to a list, from the data, or after `MetaTags`, from the meta tags. */
export type Place = readonly string[];

/** Those of the samples in the manuals of ProfileStore, ProfileService and Lapis. */
export const USUAL_PLACES: readonly Place[] = [
	["PurchaseIdCache"],
	["MetaTags", "ProfilePurchaseIds"],
	["recentPurchases"],
];

/** The way to a place from the top of an `OldData`. */
function wayTo(place: Place, { metaTags }: OldData): readonly string[] {
	const isTag = place[0] === "MetaTags" && metaTags !== undefined;
	return isTag ? ["metaTags", ...place.filter((_, at) => at > 0)] : ["data", ...place];
}

export function listAt(old: OldData, place: Place): Table | undefined {
	const list = wayTo(place, old).reduce<unknown>(childOf, old);
	return typeIs(list, "table") ? (list as Table) : undefined;
}

function put(at: unknown, way: readonly string[], depth: number, list: object | undefined): unknown {
	if (depth === way.size()) return list;
	if (at !== undefined && !typeIs(at, "table")) return at;
	const fields = table.clone((at ?? {}) as Table);
	return fields.set(way[depth], put(fields.get(way[depth]), way, depth + 1, list));
}

export function withList(old: OldData, place: Place, list: object | undefined): OldData {
	return put(old, wayTo(place, old), 0, list) as OldData;
}

function isSet(list: Table | undefined): boolean {
	return list !== undefined && typeIs(next(list)[0], "string");
}

/** Oldest first, where the list has an order. */
export function idsIn(list: Table | undefined): string[] {
	const ids: string[] = [];
	for (const [key, item] of list ?? new Map()) {
		const id: unknown = typeIs(key, "string") ? key : item;
		if (item !== false && (typeIs(id, "string") || typeIs(id, "number"))) ids.push(tostring(id));
	}
	return ids;
}

/** `later` in its own order, after whatever only `earlier` has. */
export function joinIds(earlier: readonly string[], later: readonly string[]): string[] {
	const known = new Set(later);
	return [...earlier.filter((id) => !known.has(id)), ...later];
}

/** A list with our purchases too. It is a set if `kept`, the game's own, or else `previous`, the old key's, is one. */
export function listWith(kept: Table | undefined, previous: Table | undefined, purchases: readonly string[]): object {
	const set = isSet(kept) ? kept : isSet(previous) ? previous : undefined;
	if (set === undefined) return joinIds(idsIn(kept), purchases);
	const marked = table.clone(set);
	for (const id of purchases) marked.set(id, marked.get(id) ?? true);
	return marked;
}
