import { JOURNAL_FIELD, JOURNAL_STORE } from "../../../src/shared/journalFormat";
import { FORMAT_FIELD, FORMAT_VERSION, type Lock } from "../../../src/shared/profileFormat";
import type { Universe } from "./universe";

/** A small game: plain values with a history, profiles of which one is held, and a leaderboard. */
export function addSamples(universe: Universe): void {
	const lock = { server: "sample", session: "sample", journal: "sample", revision: 0 } satisfies Lock;
	const entries = { sample: { base: 0, revision: 1, differences: [[1, ["data", "coins"], 305]] } };
	universe.write(JOURNAL_STORE, "sample", {
		value: { [JOURNAL_FIELD]: FORMAT_VERSION, beat: 1, interval: 15, entries },
	});
	for (const id of [1001, 1002, 1003]) {
		const [key, coins, users] = [String(id), (id - 1000) * 100, [`users/${id}`]];
		universe.write("Coins", key, { value: coins / 2, users }, "global", Date.parse("2026-01-01T00:00:00Z"));
		universe.write("Coins", key, { value: coins, users, attributes: { region: "eu" } });
		const profile = { [FORMAT_FIELD]: FORMAT_VERSION, data: { coins, items: ["sword"] }, dataVersion: 0 };
		universe.write("Players", key, { value: id === 1003 ? { ...profile, lock } : profile, users });
		universe.ordered("Wins").set(key, id - 1000);
	}
}
