import * as Services from "@rbxts/services";
import { JOURNAL_STORE, JournalRecord } from "../../src/shared/journalFormat";
import { uncached } from "../simulator/support";

const POLL_SECONDS = 2;
const MAX_POLLS = 30;

function journalStore(): DataStore {
	return Services.DataStoreService.GetDataStore(JOURNAL_STORE);
}

export function readJournal(id: string): JournalRecord | undefined {
	const [journal] = journalStore().GetAsync<JournalRecord>(id, uncached());
	return journal;
}

/** With no `session`, those of any session count. */
export function holdsChanges(id: string, session?: string): boolean {
	for (const [owner, entry] of pairs(readJournal(id)?.entries ?? {})) {
		if ((session ?? owner) === owner && !entry.differences.isEmpty()) return true;
	}
	return false;
}

/**
 * Journals are outside the scratch store, and the module removes its own only at a shutdown, which a test run may
 * never have. A holder that is alive still has its last entries to take out, and that write would bring the key back.
 */
export function removeJournal(id: string): void {
	for (let poll = 0; poll < MAX_POLLS && !readJournal(id)?.sealed && holdsChanges(id); poll++) {
		task.wait(POLL_SECONDS);
	}
	journalStore().RemoveAsync(id);
}
