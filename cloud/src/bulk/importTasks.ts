import { LeftOut } from "../errors";
import type { Transport } from "../http/transport";
import { putBack } from "../profiles/copies";
import { isProfile, salvageRecord } from "../profiles/record";
import { Erasures } from "../stores/erasures";
import type { Json } from "../validation/json";
import { EntryApi } from "../writes/entryApi";
import type { KeyQueue } from "../writes/keyQueue";
import { OrderedApi } from "../writes/orderedApi";
import type { EntryLine } from "./entryLines";
import type { ImportOptions } from "./loadImport";
import { entryTask, orderedTask, type Task } from "./tasks";

function erased(): LeftOut {
	return new LeftOut(
		"cancelled",
		"it has been erased, and stays so. To bring it back on purpose, use set or restore.",
	);
}

function checkProfiles(copied: Json, stored: Json): void {
	if (!isProfile(copied) || !isProfile(stored)) return;
	const [copy, current] = [salvageRecord(copied), salvageRecord(stored)];
	if (!copy.data && current.data) throw new LeftOut("cancelled", "the copy has no data, so the player keeps theirs.");
	// A player who comes back keeps the flag, so a copy that has it too holds only what they have done since.
	if (current.erased && !(copy.erased && (current.data || !copy.data))) throw erased();
}

/** Gives the task that puts one line of a file into the store. */
export function importTasks(transport: Transport, queue: KeyQueue, store: string, options: ImportOptions) {
	const erasures = new Erasures(transport, store, options.ordered === true);
	return ({ key, scope = options.scope, change }: EntryLine): Task => {
		const checkErased = async (current: unknown): Promise<void> => {
			if (current === undefined && (await erasures.has(scope, key))) throw erased();
		};
		if (options.ordered) {
			return orderedTask(
				new OrderedApi(transport, store, scope),
				queue,
				key,
				change.value as number,
				checkErased,
			);
		}
		return entryTask(new EntryApi(transport, store, scope), key, async (current) => {
			const isFromAfterErasure = isProfile(change.value) && change.value.erased === true;
			if (!isFromAfterErasure) await checkErased(current);
			if (current) checkProfiles(change.value, current.value);
			return { ...change, value: putBack(change.value, current?.value) };
		});
	};
}
