import { Commit, decodeJson } from "../../../src/testing";
import { Host, Stage } from "../stage";

/** What one commit added to a shard, by name. */
export interface Gain {
	readonly commit: Commit;
	readonly amounts: Map<string, number>;
}

/** Reads the gains from the stored sums alone, without trusting the module's receipts. */
export function readGains({ world }: Stage, store: string): Gain[] {
	const latest = new Map<string, Map<string, number>>();
	return world.backend.commits.mapFiltered((commit) => {
		if (commit.store !== store || commit.ordered || commit.key === "summary") return undefined;
		const stored = (decodeJson(commit.json!) as Gain).amounts;
		const amounts = table.clone(stored);
		for (const [name, before] of latest.get(commit.key) ?? new Map<string, number>())
			amounts.set(name, (amounts.get(name) ?? 0) - before);
		latest.set(commit.key, stored);
		return { commit, amounts };
	});
}

export function hasNamedShard({ unsaved }: Host, store: string): boolean {
	return [...unsaved].some((subject) => subject.find(`${store}/shard`, 1, true)[0] === 1);
}
