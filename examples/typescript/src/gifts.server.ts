// Everyone gives coins to one player, who may be on any server or offline.
import { edited } from "@rbxts/safe-datastore";
import { Players } from "@rbxts/services";
import { players } from "./playerData";

const BIRTHDAY_USER_ID = 1;
const COINS = 5;

Players.PlayerAdded.Connect((player) => {
	const loaded = players.waitFor(player);
	if (!loaded.ok || player.UserId === BIRTHDAY_USER_ID) return;
	// The coins leave this profile and reach the other once, or neither happens.
	const result = loaded.value.give(BIRTHDAY_USER_ID, { coins: COINS }, (data) =>
		data.coins >= COINS ? edited(data, (draft) => (draft.coins -= COINS)) : undefined,
	);
	if (!result.ok) warn(result.error.message);
	else print(`${player.Name} ${result.cancelled ? "cannot afford" : "sent"} a gift`);
});
