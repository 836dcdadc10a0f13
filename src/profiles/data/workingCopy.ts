//!native
//!optimize 2
import { isProblem, Problem } from "../../engine/problem";
import { Path } from "../../shared/journalFormat";
import { Gift, ProfileRecord } from "../../shared/profileFormat";
import { copyValue } from "../../validation/copy";
import { protect } from "../../validation/protect";
import { showPath } from "../../validation/show";
import { ChangeLog, Line, toLine } from "./changeLog";
import { isEdited } from "./edited";
import { Observers } from "./observers";
import { Found, reseal, Resealed, seal } from "./reseal";
import { Shape } from "./shape";

/** The sealed lists that change together with the data. */
export interface Lists {
	readonly purchases: readonly string[];
	readonly gifts: readonly Gift[];
	/** The IDs of the messages in the inbox whose effect is in the data. */
	readonly opened: Readonly<Record<string, true | undefined>>;
	readonly uncopied: NonNullable<ProfileRecord["uncopied"]>;
}

/** All that a session stores, after `revision` changes. */
export interface State extends Lists {
	readonly revision: number;
	readonly data: object;
}

/** The differences that lead from the last save to `revision`. */
export interface Unsaved {
	readonly revision: number;
	readonly lines: readonly Line[];
	readonly bytes: number;
}

export const INACTIVE = new Problem({
	kind: "released",
	reason: "this server no longer holds the profile, so nothing changed.",
});
const NESTED = new Problem({
	kind: "transformFailed",
	reason: "the profile was changed from inside one of its own changes, which would undo it. Make them one after the other.",
});

const NO_WAY: Path = [];

function findPart(data: object, way: Path): object | Problem {
	let part: unknown = data;
	for (const depth of $range(0, way.size() - 1)) {
		part = (part as Map<unknown, unknown>).get(way[depth]);
		if (typeIs(part, "table")) continue;
		const path = showPath(way.filter((_, at) => at <= depth));
		const what = part === undefined ? "does not exist" : `is a ${typeOf(part)}, not a table`;
		const reason = `${path} ${what}, so nothing changed. Edit the table that holds it. Array positions count from 1.`;
		return new Problem({ kind: "invalidArgument", path, reason });
	}
	return part as object;
}

/** A held profile in memory: its state, what of that is stored, and the one way to change it. */
export class WorkingCopy {
	public state: State;
	public isOpen = true;
	/** The latest revision that is known to be on the profile's key, and the latest that is there or in the journal. */
	public savedRevision = 0;
	public storedRevision = 0;
	/** The state from before each trade that the journal has yet to commit. */
	public readonly beforeTrades: State[] = [];
	private readonly log = new ChangeLog();
	private cachedUnsaved?: Unsaved;
	private isInCallback = false;
	private readonly defaults?: object;

	public constructor(
		private readonly owner: string,
		taken: ProfileRecord,
		private readonly shape: Shape,
		public readonly observers: Observers,
		private readonly onChange: () => void,
	) {
		this.defaults = taken.defaults;
		const sealed = <T extends object>(part: T | undefined) => seal(part ?? {}, owner) as T;
		this.state = {
			revision: 0,
			data: sealed(taken.data),
			purchases: sealed(taken.purchases),
			gifts: sealed(taken.gifts),
			opened: sealed<Lists["opened"]>(undefined),
			uncopied: sealed(taken.uncopied),
		};
	}

	/** Runs a game's callback, during which none of `copies` can be changed in another way. */
	public static runCallback(
		copies: readonly WorkingCopy[],
		role: string,
		callback: Callback,
		args: unknown[],
	): unknown {
		for (const copy of copies) if (copy.isInCallback || !copy.isOpen) return copy.isOpen ? NESTED : INACTIVE;
		for (const copy of copies) copy.isInCallback = true;
		const [problem, returned] = protect(role, callback, ...(args as defined[]));
		for (const copy of copies) copy.isInCallback = false;
		for (const copy of copies) if (!copy.isOpen) return INACTIVE;
		return problem ?? returned;
	}

	/** Runs a function from data to new data. Returns whether it gave any. `lists` change only if it did. */
	public update(change: Callback, lists?: Partial<Lists>): boolean | Problem {
		const returned = WorkingCopy.runCallback([this], "change", change, [this.state.data]);
		if (returned === undefined || isProblem(returned)) return (returned as Problem | undefined) ?? false;
		const proposed = this.propose(returned, isEdited(returned));
		if (isProblem(proposed)) return proposed;
		if (lists !== undefined || !proposed.differences.isEmpty()) this.commit(proposed, lists);
		return true;
	}

	/** Lets `edit` change a copy of the table that `way` leads to. */
	public edit(way: Path, edit: Callback): Problem | undefined {
		const part = this.isOpen ? findPart(this.state.data, way) : INACTIVE;
		if (isProblem(part)) return part;
		const draft = copyValue(part);
		const returned = WorkingCopy.runCallback([this], "edit", edit, [draft]);
		const proposed = isProblem(returned) ? returned : this.propose(draft, true, way);
		if (isProblem(proposed)) return proposed;
		if (!proposed.differences.isEmpty()) this.commit(proposed);
		return undefined;
	}

	/** Checks and seals new data, and changes nothing. */
	public propose(data: unknown, mayDropFields: boolean, way = NO_WAY): Resealed | Problem {
		const before = this.state.data;
		const proposed =
			data === before ? { value: before, differences: [] } : reseal("data", before, data, this.owner, way);
		if (isProblem(proposed) || proposed.value === before) return proposed;
		return this.shape.checkChange(before, proposed.value, mayDropFields ? undefined : this.defaults) ?? proposed;
	}

	public commit(proposed: Resealed | undefined, lists?: Partial<Lists>): void {
		const state = table.clone(this.state) as Writable<State>;
		state.revision += 1;
		if (proposed !== undefined) {
			this.observers.tell(state.data, proposed.value, proposed.differences);
			state.data = proposed.value;
			this.note(state.revision, proposed.differences);
		}
		for (const [field, list] of pairs(lists ?? (NO_WAY as Partial<Lists>))) {
			const { value, differences } = reseal(field, state[field], list, this.owner) as Resealed;
			state[field] = value as never;
			this.note(state.revision, differences);
		}
		this.state = state;
		this.onChange();
	}

	/** Forgets opened messages that have left the stored inbox. That is no change, as they are stored already. */
	public keepOpened(opened: Lists["opened"]): void {
		this.state = { ...this.state, opened: seal(opened, this.owner) as Lists["opened"] };
	}

	/** The latest state that the profile's own key may have: it never gets a trade before the journal has committed it. */
	public savable(): State {
		return this.beforeTrades[0] ?? this.state;
	}

	public noteSaved(revision: number): void {
		this.savedRevision = revision;
		this.storedRevision = math.max(this.storedRevision, revision);
		this.log.dropUpTo(revision);
		this.cachedUnsaved = undefined;
	}

	public unsavedBytes(): number {
		return this.log.bytes;
	}

	public unsaved(): Unsaved {
		const { revision } = this.state;
		if (this.cachedUnsaved?.revision === revision) return this.cachedUnsaved;
		return (this.cachedUnsaved = { revision, lines: this.log.lines(), bytes: this.log.bytes });
	}

	/** Goes back to before the first trade that was not committed. Nothing may be journalled afterwards. */
	public undoTrades(): void {
		this.observers.tell(this.state.data, this.savable().data);
		this.state = this.savable();
		this.beforeTrades.clear();
		this.close();
	}

	public close(): void {
		this.isOpen = false;
		this.observers.close();
	}

	private note(revision: number, differences: readonly Found[]): void {
		for (const found of differences) this.log.add(toLine(revision, found));
	}
}
