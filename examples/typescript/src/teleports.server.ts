// A round lasts 20 seconds and pays a coin. Then its players go on to another server.
import { Players, TeleportService } from "@rbxts/services";
import { players } from "./playerData";

function playRound(player: Player) {
	task.wait(20);
	const profile = players.get(player);
	if (profile === undefined || !profile.edit((data) => (data.coins += 1)).ok) return;
	print(`${player.Name} finished a round`);

	// The next server then finds the profile saved and free, and has nothing to wait for.
	profile.release();
	const [started] = pcall(() => TeleportService.TeleportAsync(game.PlaceId, [player]));
	if (!started) stay(player);
}

function stay(player: Player) {
	print(`${player.Name} stays here`);
	if (players.reload(player).ok) playRound(player);
}

Players.PlayerAdded.Connect(playRound);
TeleportService.TeleportInitFailed.Connect(stay);
