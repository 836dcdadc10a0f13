// Each player who joins trains their first pet, and sells it to whoever joined before them.
import { Players } from "@rbxts/services";
import { sellPet, train } from "./pets";
import { players } from "./playerData";

let lastToJoin: Player | undefined;

Players.PlayerAdded.Connect((seller) => {
	const buyer = lastToJoin;
	lastToJoin = seller;
	if (buyer === undefined || !players.waitFor(seller).ok || !players.waitFor(buyer).ok) return;
	const petId = `starter-${seller.UserId}`;
	train(seller, petId);
	print(`${seller.Name} offers a pet to ${buyer.Name}: ${sellPet(seller, buyer, petId, 30)}`);
});
