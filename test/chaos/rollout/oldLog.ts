// The old keys' commits, read with no help from the module.
import { Commit, decodeJson } from "../../../src/testing";
import { OLD_STORE } from "../../support/oldGames";
import { showStored } from "../profiles/timeline";
import { Stage, subjectOf } from "../stage";

interface Stored {
	readonly Data?: { readonly entries?: string[] };
	readonly data?: { readonly entries?: string[]; readonly log?: string[] };
	readonly MetaData?: { readonly ActiveSession?: string[]; readonly ForceLoadSession?: string[] };
	readonly GlobalUpdates?: [number, defined[][]];
	readonly lockId?: string;
	readonly migrationVersion?: number;
}

export interface OldMoment {
	readonly commit: Commit;
	readonly entries: readonly string[];
	readonly holder?: string;
	readonly wantedBy?: string;
	/** Each message's entry, by its number. */
	readonly mail: ReadonlyMap<number, string>;
	readonly before?: OldMoment;
}

function read({ Data, data, MetaData, GlobalUpdates, lockId }: Stored): Omit<OldMoment, "commit"> {
	const mail = new Map<number, string>();
	for (const update of GlobalUpdates?.[1] ?? [])
		mail.set(update[0] as number, (update[update.size() - 1] as { entry: string }).entry);
	const holder = MetaData?.ActiveSession?.[1] ?? lockId;
	return { entries: (Data ?? data)?.entries ?? [], holder, wantedBy: MetaData?.ForceLoadSession?.[1], mail };
}

/** By user ID. */
export function readOldLog({ world, trace }: Stage): Map<number, OldMoment[]> {
	const log = new Map<number, OldMoment[]>();
	for (const commit of world.backend.commits) {
		const value = commit.json === undefined ? undefined : decodeJson(commit.json);
		trace?.committed(subjectOf(commit), commit, value);
		if (commit.store !== OLD_STORE) continue;
		const moments = log.get(tonumber(commit.key)!) ?? [];
		log.set(tonumber(commit.key)!, moments);
		moments.push({ ...read((value ?? {}) as Stored), commit, before: moments[moments.size() - 1] });
	}
	return log;
}

/** For the trace. */
export function showOld(value: unknown): string {
	const stored = value as Stored;
	if ((stored.GlobalUpdates ?? stored.migrationVersion) === undefined)
		return showStored({ ...stored, data: stored.data && { entries: stored.data.log ?? stored.data.entries } });
	const { holder, wantedBy, mail, entries } = read(stored);
	const letters = [...mail].map(([, entry]) => entry).join(" ");
	return `held by ${holder}${wantedBy === undefined ? "" : ", wanted"}, mail [${letters}], data [${entries.join(" ")}]`;
}
