import { JOURNAL_STORE } from "../../../src/shared/journalFormat";
import type { Json, JsonObject } from "../../src";
import type { Universe } from "../../src/standIn/universe";

export const YEAR = 365 * 86_400_000;
export const HOLDER = { server: "s", session: "a", journal: "j", revision: 1 };
export const SAVED = { safeProfile: 2, data: { coins: 1 }, dataVersion: 0 };
export const MARKER = { safeProfile: 2, erased: true };
export const ENTRY = { base: 1, revision: 2, differences: [[2, ["data", "coins"], 7]] };
export const OTHER_ENTRY = { base: 0, revision: 1, differences: [[1, ["data", "other"], 1]] };

export function putJournal(universe: Universe, fields: JsonObject = {}, age = 0, id = "j"): void {
	const value = { safeJournal: 2, beat: 5, interval: 2, entries: { a: ENTRY, b: OTHER_ENTRY }, ...fields };
	universe.write(JOURNAL_STORE, id, { value }, "global", Date.now() - age);
}

/** A locked profile in the store `S`, with 1 coin saved. */
export function putLocked(universe: Universe, key: string, age = 0, fields: JsonObject = {}): void {
	const content = { value: { ...SAVED, lock: HOLDER, ...fields }, users: ["users/7"], attributes: { region: "eu" } };
	universe.write("S", key, content, "global", Date.now() - age);
}

export function journalIn(universe: Universe, id = "j") {
	return universe.latest(JOURNAL_STORE, id)?.value as { beat: number; sealed?: true; entries: Json } | undefined;
}
