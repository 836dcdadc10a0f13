// What a load would have found at each moment, worked out from the commit log and the documented format alone.
import { Commit, decodeJson } from "../../../src/testing";
import { copyValue } from "../../../src/validation/copy";
import { Stage, subjectOf } from "../stage";
import { Data, Letter } from "./history";

export const JOURNALS = "SafeDataStoreJournals";

type Table = Map<unknown, unknown>;
type Difference = [revision: number, path: (string | number)[], value?: unknown, removed?: number, items?: defined[]];

export interface Stored {
	readonly data?: Data;
	readonly lock?: {
		readonly server: string;
		readonly session: string;
		readonly journal: string;
		readonly revision: number;
	};
	readonly inbox?: readonly { readonly id: string; readonly body: Letter }[];
	readonly gifts?: readonly defined[];
	readonly received?: object;
	readonly erased?: boolean;
	readonly opened?: Record<string, true>;
}

export interface StoredJournal {
	readonly sealed?: boolean;
	readonly beat: number;
	readonly interval: number;
	readonly wanted?: string[];
	readonly entries: Map<
		string,
		{ readonly revision: number; readonly released?: boolean; readonly differences: Difference[] }
	>;
}

/** A profile after one commit, of its own key or of its holder's journal. */
export interface Moment {
	readonly commit: Commit;
	/** The commit's place in the whole log. */
	readonly index: number;
	readonly record: Stored;
	readonly entries: readonly string[];
	readonly inbox: readonly string[];
	/** The journal that the lock named before this commit, as it then was. */
	readonly journalBefore?: StoredJournal;
	readonly before?: Moment;
}

export interface JournalCommit {
	readonly commit: Commit;
	readonly value?: StoredJournal;
}

function withEntry(stored: Stored, journal: StoredJournal | undefined): Stored {
	const { lock } = stored;
	const entry = lock && journal?.entries.get(lock.session);
	if (entry === undefined) return stored;
	const record = copyValue(stored) as Table;
	for (const [revision, path, value, removed, items] of copyValue(entry.differences)) {
		if (revision <= lock!.revision) continue;
		const name = removed === undefined ? path.pop() : undefined;
		const at = path.reduce((from: Table, key) => (from.get(key) ?? from.set(key, {}).get(key)) as Table, record);
		if (removed === undefined) at.set(name, value);
		const array = at as unknown as defined[];
		for (const _ of $range(1, removed ?? 0)) array.remove((value as number) - 1);
		items?.forEach((item, offset) => array.insert((value as number) - 1 + offset, item));
	}
	return record as Stored;
}

export class Timeline {
	public readonly journals = new Map<string, JournalCommit[]>();
	private readonly moments = new Map<string, Moment[]>();
	private readonly stored = new Map<string, Stored>();

	public constructor({ world, trace }: Stage) {
		world.backend.commits.forEach((commit, index) => {
			const value = commit.json === undefined ? undefined : decodeJson(commit.json);
			trace?.committed(subjectOf(commit), commit, value);
			if (commit.store !== JOURNALS) {
				const journalBefore = this.journalOf(this.stored.get(subjectOf(commit)));
				this.stored.set(subjectOf(commit), (value ?? {}) as Stored);
				return this.add(subjectOf(commit), commit, index, journalBefore);
			}
			const commits = this.journals.get(commit.key) ?? [];
			this.journals.set(commit.key, commits);
			commits.push({ commit, value: value as StoredJournal | undefined });
			for (const [subject, { lock }] of this.stored)
				if (lock?.journal === commit.key) this.add(subject, commit, index);
		});
	}

	public of(subject: string): readonly Moment[] {
		return this.moments.get(subject) ?? [];
	}

	public latest(subject: string): Moment | undefined {
		return this.of(subject)[this.of(subject).size() - 1];
	}

	/** The moments at which the entry came into the profile. */
	public arrivals(subject: string, entry: string): Moment[] {
		return this.of(subject).filter(
			({ entries, before }) => entries.includes(entry) && !before?.entries.includes(entry),
		);
	}

	public hadBy(subject: string, entry: string, time: number): boolean {
		return this.arrivals(subject, entry).some(({ commit }) => commit.time <= time);
	}

	private journalOf(stored: Stored | undefined): StoredJournal | undefined {
		const commits = this.journals.get(stored?.lock?.journal ?? "");
		return commits?.[commits.size() - 1].value;
	}

	private add(subject: string, commit: Commit, index: number, journalBefore?: StoredJournal): void {
		const stored = this.stored.get(subject)!;
		const record = withEntry(stored, this.journalOf(stored));
		const inbox = (record.inbox ?? []).filter(({ id }) => !record.opened?.[id]).map(({ body }) => body.entry);
		const before = this.latest(subject);
		const moments = this.moments.get(subject) ?? [];
		this.moments.set(subject, moments);
		moments.push({ commit, index, record, entries: record.data?.entries ?? [], inbox, journalBefore, before });
	}
}

/** Whether the commit put a new session's lock on the key. */
export function isTaking({ record: { lock }, before }: Moment): boolean {
	return lock !== undefined && lock.session !== before?.record.lock?.session;
}

/** For the trace. */
export function showStored(value: unknown): string {
	const { lock, inbox = [], data, beat, sealed, wanted, entries } = value as Stored & StoredJournal;
	if (beat !== undefined) {
		const sessions = [...entries].map(
			([id, { revision, released }]) => `${id}@${revision}${released ? " released" : ""}`,
		);
		return `beat ${beat}${sealed ? ", sealed" : ""}${wanted ? ", wanted" : ""}: ${sessions.join(", ")}`;
	}
	const holder = lock === undefined ? "no lock" : `lock ${lock.session}@${lock.revision} in ${lock.journal}`;
	return `${holder}, inbox [${inbox.map(({ body }) => body.entry).join(" ")}], data [${data?.entries.join(" ")}]`;
}
