//!native
//!optimize 2
import { Difference, JournalEntry } from "../../shared/journalFormat";
import { Unsaved } from "../data/workingCopy";
import { Slot, Trade } from "./member";

/** After a crash every player of the server reads the journal, so above this its largest entries go to their own keys. */
const ROOMY_BYTES = 48_000;
/** A smaller entry is not worth a save. */
const LARGE_ENTRY_BYTES = 1000;
/** Entries beyond this stay as they last were, until their profiles have been saved. */
const MAX_BYTES = 200_000;
/** The most that trades which are not yet committed may change. */
export const MAX_TRADE_BYTES = 250_000;
/** An entry's session and numbers. */
const ENTRY_BYTES = 72;

/** One write of the journal. */
export interface Contents {
	readonly entries: Record<string, JournalEntry>;
	readonly bytes: number;
	/** The revision that it gives each slot, and the slots that it marks as released. */
	readonly revisions: Map<Slot, number>;
	readonly released: Set<Slot>;
	/** The trades that it commits. */
	readonly trades: readonly Trade[];
	/** The profiles that should be saved to their own keys. */
	readonly saves: Map<Slot, "soon" | "urgent" | "now">;
}

/** Leaves out what has reached the profile's own key since. */
function sinceSave(slot: Slot, unsaved: Unsaved): Unsaved {
	const { savedRevision } = slot.member.copy;
	if ((unsaved.lines[0]?.difference[0] ?? math.huge) > savedRevision) return unsaved;
	const lines = unsaved.lines.filter(({ difference }) => difference[0] > savedRevision);
	return { revision: unsaved.revision, lines, bytes: lines.reduce((sum, line) => sum + line.bytes, 0) };
}

/**
 * Trades go in order, each with all its sides or not at all. One whose sides also have much else that is unsaved waits,
 * with those behind it, until that has gone to their own keys. Returns the slots that are held back.
 */
function offerTrades(trades: readonly Trade[], { trades: included, saves }: Contents): Set<Slot> {
	const heldBack = new Set<Slot>();
	for (const trade of trades) {
		const sides = trade.sides.map(({ slot, unsaved }) => ({ slot, unsaved: sinceSave(slot, unsaved) }));
		const isOffered = sides.every(({ slot, unsaved }) => (slot.offered?.revision ?? 0) >= unsaved.revision);
		const bytes = sides.reduce((sum, { unsaved }) => sum + unsaved.bytes, 0);
		const fits = isOffered || (heldBack.isEmpty() && bytes <= MAX_BYTES + MAX_TRADE_BYTES);
		if (fits) (included as Trade[]).push(trade);
		for (const { slot, unsaved } of sides) {
			if (fits && (slot.offered?.revision ?? 0) < unsaved.revision) slot.offered = unsaved;
			if (!fits) heldBack.add(slot);
			if (!fits && unsaved.bytes > LARGE_ENTRY_BYTES) saves.set(slot, "now");
		}
	}
	return heldBack;
}

/** Brings the slots up to date, smallest first, as far as there is room. */
function offerChanges(slots: Slot[], { saves }: Contents): void {
	const sizeOf = (slot: Slot) => slot.member.copy.unsavedBytes();
	if (slots.reduce((sum, slot) => sum + sizeOf(slot), 0) > ROOMY_BYTES) slots.sort((a, b) => sizeOf(a) < sizeOf(b));
	let total = 0;
	for (const slot of slots) {
		total += sizeOf(slot);
		if (total <= MAX_BYTES) slot.offered = slot.member.copy.unsaved();
		else saves.set(slot, "urgent");
		if (total > ROOMY_BYTES && total <= MAX_BYTES && sizeOf(slot) > LARGE_ENTRY_BYTES) saves.set(slot, "soon");
	}
}

/** The list is made at its full size, where `map` would grow it several times. */
function differencesOf(lines: Unsaved["lines"]): Difference[] {
	const differences = table.create<Difference>(lines.size());
	for (const { difference } of lines) differences.push(difference);
	return differences;
}

/** Decides what the next write holds, and notes that in each slot. */
export function compose(slots: readonly Slot[], trades: readonly Trade[]): Contents {
	const contents: Contents = {
		entries: {},
		bytes: 0,
		revisions: new Map(),
		released: new Set(),
		trades: [],
		saves: new Map(),
	};
	const heldBack = offerTrades(trades, contents);
	offerChanges(
		slots.filter((slot) => !heldBack.has(slot)),
		contents,
	);

	let bytes = ENTRY_BYTES;
	for (const slot of slots) {
		const { id, copy } = slot.member;
		const base = copy.savedRevision;
		const offered = slot.offered && sinceSave(slot, slot.offered);
		const revision = math.max(base, offered?.revision ?? 0);
		const released = !copy.isOpen && revision === copy.state.revision ? true : undefined;
		slot.offered = offered;
		slot.isLeftOut = revision < copy.state.revision;
		contents.revisions.set(slot, revision);
		if (released) contents.released.add(slot);
		else if (revision === base) continue;
		const differences = differencesOf(offered?.lines ?? []);
		contents.entries[id] = { base, revision, differences, released };
		bytes += ENTRY_BYTES + (offered?.bytes ?? 0);
	}
	return { ...contents, bytes };
}
