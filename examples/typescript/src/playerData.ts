// The players' profiles, which every other script of the game imports.
import { edited, getProfiles } from "@rbxts/safe-datastore";
import { t } from "@rbxts/t";
import { showLeaderstats } from "./leaderstats";

export interface PlayerData {
	coins: number;
	pets: Record<string, { kind: string; xp: number }>;
}

const isGift = t.interface({ coins: t.integer });

export const profiles = getProfiles<PlayerData>("Players", {
	template: (key) => ({ coins: 100, pets: { [`starter-${key}`]: { kind: "cat", xp: 0 } } }),
	schema: {
		coins: t.intersection(t.integer, t.numberMin(0)),
		pets: t.map(t.string, t.interface({ kind: t.string, xp: t.integer })),
	},
	// A message that this version does not know stays in the inbox, for a version that does.
	onMessage: (data, message) =>
		isGift(message) ? edited(data, (draft) => (draft.coins += message.coins)) : undefined,
});

export const players = profiles.trackPlayers({ onLoaded: showLeaderstats });
