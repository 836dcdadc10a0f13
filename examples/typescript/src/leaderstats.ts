import type { Profile } from "@rbxts/safe-datastore";
import type { PlayerData } from "./playerData";

/** Keeps the player list in step with the profile, whatever changes it: an edit, a purchase, a gift or a trade. */
export function showLeaderstats(player: Player, profile: Profile<PlayerData>) {
	// A profile is loaded again after a teleport that failed.
	player.FindFirstChild("leaderstats")?.Destroy();
	const leaderstats = new Instance("Folder");
	leaderstats.Name = "leaderstats";
	leaderstats.Parent = player;

	const coins = new Instance("IntValue");
	coins.Name = "Coins";
	coins.Parent = leaderstats;
	profile.observe(["coins"], (amount) => (coins.Value = amount));
}
