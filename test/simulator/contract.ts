// What the simulator assumes of Roblox, in a form that the real DataStoreService can be held to as well.
import { LISTING_CLAUSES } from "./contractListings";
import { ORDERED_CLAUSES } from "./contractOrdered";
import { VALUE_CLAUSES } from "./contractValues";
import { WRITE_CLAUSES } from "./contractWrites";
import { Clause, Scratch } from "./scratch";

export const CONTRACT: readonly Clause[] = [...VALUE_CLAUSES, ...WRITE_CLAUSES, ...ORDERED_CLAUSES, ...LISTING_CLAUSES];

/** Checks one clause in a scope of its own, and removes the keys that it wrote, pass or fail. It yields. */
export function checkClause(
	clause: Clause,
	service: DataStoreService,
	storeName: string,
	wait: (seconds: number) => void,
): void {
	new Scratch(service, storeName, `clause${CONTRACT.indexOf(clause)}`, wait).use(clause[1]);
}
