import { t } from "@rbxts/t";
// Only type-checked. Each `@ts-expect-error` fails the check if the line below it compiles.
import { edited, getProfiles, Profile, trade } from "../../src";

const profiles = getProfiles("Players", { template: { coins: 0, items: ["map"] } });
// @ts-expect-error A template is required.
getProfiles("Players", {});

const loaded = profiles.load(1);
// @ts-expect-error `ok` has to be checked first.
loaded.value.get();
if (loaded.ok) {
	const profile = loaded.value;
	profile.update((data) => ({ ...data, items: [...data.items, "sword"] }));
	// @ts-expect-error The data is frozen.
	profile.get().coins = 5;
	// @ts-expect-error So is everything in it.
	profile.get().items.push("sword");
	// @ts-expect-error The template types the data.
	profile.update((data) => ({ ...data, coins: "many" }));
	// @ts-expect-error A change gives all of the data.
	profile.update(() => ({ coins: 1 }));
}

interface Pets {
	coins: number;
	title?: string;
	pets: Record<string, { xp: number; tags: string[] }>;
	seen: Map<string, { at: number }>;
}
declare const owner: Profile<Pets>;
declare const guild: Profile<{ bank: number }>;
declare const petId: string;

owner.edit((data) => (data.coins += 1));
owner.edit(["pets", petId], (pet) => (pet.xp += 1));
owner.edit(["pets", petId, "tags"], (tags) => tags.push("shiny"));
owner.edit(["seen", petId], (seen) => (seen.at = 1));
// @ts-expect-error There is no such field.
owner.edit(["pest", petId], () => {});
// @ts-expect-error A number cannot be edited in place.
owner.edit(["coins"], () => {});
// @ts-expect-error A pet has no such field.
owner.edit(["pets", petId], (pet) => (pet.level = 1));

owner.observe(["coins"], (coins) => coins + 1);
// @ts-expect-error The pet may be gone.
owner.observe(["pets", petId, "xp"], (xp) => xp + 1);
// @ts-expect-error The title is optional.
owner.observe(["title"], (title) => title.size());
// @ts-expect-error What an observer gets is frozen.
owner.onChanged((data) => (data.coins = 1));

trade([owner, guild], (player, vault) => (vault.bank += player.coins));
// @ts-expect-error The second side is the guild.
trade([owner, guild], (_, vault) => vault.coins);
owner.give(2, "hello", (data) => edited(data, (draft) => (draft.coins -= 1)));

getProfiles("Pets", {
	template: (key) => ({ name: key, coins: 0 }),
	schema: { coins: t.integer },
	migrations: [(old: object) => old, { migrate: (old: object) => old, backwardsCompatible: true }],
	onMessage: (data) => edited(data, (draft) => (draft.coins += 1)),
});
// @ts-expect-error The data has no such field.
getProfiles("Pets", { template: { coins: 0 }, schema: { cions: t.integer } });

trade([owner, guild], (player) => (player.coins = 0));
trade(
	[guild, guild, guild].map((side) => side),
	(...vaults) => vaults.forEach((vault) => (vault.bank = 0)),
);
export const anyProfile: Profile<object> = guild;
