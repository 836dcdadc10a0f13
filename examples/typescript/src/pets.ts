import { trade } from "@rbxts/safe-datastore";
import { players } from "./playerData";

/** Answers whether the player has that pet. */
export function train(player: Player, petId: string): boolean {
	const profile = players.get(player);
	if (profile?.get().pets[petId] === undefined) return false;
	return profile.edit(["pets", petId], (pet) => (pet.xp += 1)).ok;
}

/** Both players get their side, or neither does, whatever happens to the server. */
export function sellPet(seller: Player, buyer: Player, petId: string, price: number): "sold" | "refused" | "pending" {
	const [from, to] = [players.get(seller), players.get(buyer)];
	// Nothing yields between these checks and the trade, so they still hold in it.
	if (from?.get().pets[petId] === undefined || to === undefined || to.get().coins < price) return "refused";
	const result = trade([from, to], (sellers, buyers) => {
		buyers.pets[petId] = sellers.pets[petId];
		delete sellers.pets[petId];
		buyers.coins -= price;
		sellers.coins += price;
	});
	if (result.ok) return "sold";
	return result.error.outcome === "unknown" ? "pending" : "refused";
}
