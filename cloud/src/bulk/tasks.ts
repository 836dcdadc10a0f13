import { unconfirmed } from "../errors";
import { editEntry, readWithHold } from "../profiles/locks";
import { checkKey } from "../validation/names";
import { ifDifferent } from "../writes/edits";
import type { Entry, EntryApi } from "../writes/entryApi";
import type { KeyQueue } from "../writes/keyQueue";
import type { OrderedApi } from "../writes/orderedApi";
import { repeatWhileUnchanged } from "../writes/repeatWhileUnchanged";
import { newToken } from "../writes/trail";
import { type Attempt, type Change, type Edit, judge } from "../writes/writeEntry";
import type { Copy } from "./entryLines";
import type { Begun, OrderedAttempt } from "./progress";

/** What a task would do to its entry. */
export interface Plan {
	readonly current?: Copy;
	readonly change?: Change;
	readonly isHeld?: boolean;
	/** An earlier run's write has landed. */
	readonly isDone?: boolean;
}

export interface TaskLog {
	readonly unsettled?: Begun;
	/** Must have reached the disk when it resolves. */
	sending(attempt: Begun, replaces: Copy | undefined): Promise<void>;
	died(): Promise<void>;
}

/** A job's work on one entry. An unsettled attempt comes from a task of the same kind, as a job has one store. */
export interface Task {
	plan(unsettled?: Begun): Promise<Plan>;
	/** Resolves to whether it changed the entry. */
	apply(log: TaskLog): Promise<boolean>;
}

export function entryTask(api: EntryApi, key: string, edit: Edit): Task {
	checkKey(key);
	let current: Entry | undefined;
	const decide: Edit = async (entry) => ifDifferent(await edit((current = entry)), entry);
	return {
		async plan(unsettled) {
			const { stored, hold } = await readWithHold(api, key);
			if (unsettled && judge(unsettled as Attempt, stored) === "applied") return { isDone: true };
			const change = await decide(hold?.freed ?? stored);
			return { current, change, isHeld: hold?.isLive };
		},
		async apply({ unsettled, sending, died }) {
			const log = { unsettled: unsettled as Attempt | undefined, died };
			return (await editEntry(api, key, decide, { ...log, sending: (attempt) => sending(attempt, current) }))
				.changed;
		},
	};
}

/** `check` throws if the key is to be left as it is found. */
export function orderedTask(
	api: OrderedApi,
	queue: KeyQueue,
	key: string,
	after: number,
	check: (before: number | undefined) => Promise<void>,
): Task {
	const copyOf = (value: number | undefined) => (value === undefined ? undefined : { value });
	const read = async (unsettled?: Begun): Promise<number | undefined> => {
		const [value, earlier] = [await api.read(key), unsettled as OrderedAttempt | undefined];
		if (earlier && ![earlier.before, earlier.after, after].includes(value)) {
			throw unconfirmed("it was not confirmed, and the entry has changed since");
		}
		await check(value);
		return value;
	};
	return {
		async plan(unsettled) {
			const before = await read(unsettled);
			return before === after
				? { isDone: Boolean(unsettled) }
				: { current: copyOf(before), change: { value: after } };
		},
		async apply({ unsettled, sending }) {
			const write = api.replacing(key, after, queue);
			let before: number | undefined;
			const replaced = await repeatWhileUnchanged(api.transport, {
				...write,
				read: async () => (before = await read(unsettled)),
				// Reads made at the head of the write budget's queue would go one at a time, far below the rate.
				async send(look) {
					await look();
					return write.send(() => sending({ token: newToken(), before, after }, copyOf(before)));
				},
			});
			return replaced !== after || unsettled !== undefined;
		},
	};
}
