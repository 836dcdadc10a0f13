import { z } from "zod";
import { JOURNAL_FIELD, JOURNAL_STORE, type JournalEntry } from "../../../src/shared/journalFormat";
import { FORMAT_VERSION, type Leftover } from "../../../src/shared/profileFormat";
import { CloudError, expected } from "../errors";
import type { Transport } from "../http/transport";
import { isTable, type Json } from "../validation/json";
import { checkKey } from "../validation/names";
import { EntryApi } from "../writes/entryApi";
import { writeEntry } from "../writes/writeEntry";

const journalShape = z.looseObject({
	[JOURNAL_FIELD]: z.number(),
	beat: z.number(),
	interval: z.number(),
	entries: z.custom<object>(isTable).transform((entries): Record<string, unknown> => ({ ...entries })),
	sealed: z.boolean().optional(),
});

const entryShape = z.object({
	base: z.number(),
	revision: z.number(),
	differences: z.array(z.tuple([z.number(), z.array(z.union([z.string(), z.number()]))], z.unknown())),
	released: z.boolean().optional(),
});

export type Journal = z.infer<typeof journalShape>;

/** A server that has changed nothing has no journal yet. */
const NO_JOURNAL: Journal = { [JOURNAL_FIELD]: FORMAT_VERSION, beat: 0, interval: 0, entries: {} };

/** The store is the module's own, so what is not a journal there holds nobody's data. */
function toJournal(value: Json | undefined): Journal {
	return journalShape.safeParse(value).data ?? NO_JOURNAL;
}

export function entryOf({ entries }: Journal, session: string): JournalEntry | undefined {
	return entryShape.safeParse(entries[session]).data as JournalEntry | undefined;
}

export function checkGameStore(store: string): void {
	if (store !== JOURNAL_STORE) return;
	throw new CloudError("invalidArgument", `${store} holds the servers' journals, and is not a game's data.`);
}

/** A failure here says nothing about the profile's own write, so it is never `unknown`. */
async function onJournal<T>(transport: Transport, id: string, work: (api: EntryApi, key: string) => Promise<T>) {
	try {
		return await work(new EntryApi(transport, JOURNAL_STORE), checkKey(id));
	} catch (thrown) {
		const { kind, message, cause } = expected(thrown);
		const reason = `its journal, ${JOURNAL_STORE}/${id}: ${message}`;
		throw new CloudError(kind === "unconfirmed" ? "unavailable" : kind, reason, { cause });
	}
}

/** `writtenAt` is in Unix milliseconds, and 0 if there is no journal. */
export function readJournal(transport: Transport, id: string): Promise<{ journal: Journal; writtenAt: number }> {
	return onJournal(transport, id, async (api, key) => {
		const stored = await api.read(key);
		return { journal: toJournal(stored?.value), writtenAt: stored?.info.updatedTime ?? 0 };
	});
}

function changeJournal(transport: Transport, id: string, change: (journal: Journal) => Journal | undefined) {
	return onJournal(transport, id, async (api, key) => {
		const written = await writeEntry(api, key, (stored) => {
			const value = change(toJournal(stored?.value));
			return value && { value: value as Json };
		});
		return toJournal(written.changed ? written.value : written.entry?.value);
	});
}

/**
 * Stops the holder from ever writing the journal again. A missing one is created sealed, or a holder that was cut off
 * could create it. With `beat`, a journal that the holder has written since is left open. Resolves to the journal.
 */
export function sealJournal(transport: Transport, id: string, beat?: number): Promise<Journal> {
	return changeJournal(transport, id, ({ wanted: _, ...journal }) =>
		journal.sealed || journal.beat !== (beat ?? journal.beat) ? undefined : { ...journal, sealed: true },
	);
}

/** It writes even if the entry is not there, so that a write which is still on its way cannot bring it. */
export async function clearEntry(transport: Transport, { journal: id, session }: Leftover): Promise<void> {
	await changeJournal(transport, id, (journal) => {
		const { [session]: _, ...entries } = journal.entries;
		return journal === NO_JOURNAL ? undefined : { ...journal, entries };
	});
}
