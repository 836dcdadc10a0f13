import type { Summary } from "./runSeeds";

const MAX_VIOLATIONS = 30;
/**
 * The most findings that each exception may excuse, for every 100,000 calls. They are at most about twice what the runs
 * provoke, so a fault that hides behind an exception still fails the run. A few more are allowed, for the luck of a short one.
 */
const CEILINGS: Record<string, number> = {
	engineRepeat: 90,
	firstWriteRace: 50,
	holderCutOff: 100,
	lateFirstWrite: 6,
	lateRemoval: 6,
	failedShutdown: 3,
	staleMetadata: 1,
	valueRestored: 1,
};
const LUCK = 5;

/** A line for each exception that has excused too much. */
export function findExcesses({ counts, exceptions }: Summary): string[] {
	return Object.entries(exceptions).flatMap(([name, count]) => {
		const ceiling = Math.floor(((CEILINGS[name] ?? 0) * (counts.calls ?? 0)) / 100_000) + LUCK;
		return count > ceiling
			? [`${name} excused ${count} findings, and its ceiling for this run is ${ceiling}.`]
			: [];
	});
}

const LINES = {
	Played: ["seeds", "calls", "commits"],
	Answers: ["ok", "notApplied", "unknown", "unanswered", "orphans"],
	Trouble: ["faults", "outages", "crashes", "shutdowns"],
	Profiles: ["sessions", "purchases", "messages", "trades", "gifts", "support", "seals"],
	Rollouts: ["rollouts", "oldVisits", "newVisits", "lostByOld", "lostByNew"],
};

function line(title: string, table: Record<string, number>, names: readonly string[]): string {
	const figures = names.map((name) => `${(table[name] ?? 0).toLocaleString("en")} ${name}`);
	return `${title.padEnd(11)}${figures.join(", ") || "none"}`;
}

export function formatSummary(summary: Summary): string {
	const { counts, exceptions, violations } = summary;
	const lines = Object.entries(LINES).map(([title, names]) => line(title, counts, names));
	lines.push(line("Exceptions", exceptions, Object.keys(exceptions).sort()), "");
	const excesses = findExcesses(summary);
	lines.push(...excesses);
	if (violations.length === 0)
		return [...lines, ...(excesses.length > 0 ? [] : ["Every promise held, in the simulator."])].join("\n");

	const sorted = [...violations].sort((a, b) => a.seed - b.seed);
	const seeds = new Set(sorted.map(({ seed }) => seed));
	// One fault often breaks a rule many times over, so with several seeds each shows only its first.
	const shown = sorted.filter(({ seed }, index) => seeds.size === 1 || seed !== sorted[index - 1]?.seed);
	return [
		...lines,
		...shown.slice(0, MAX_VIOLATIONS).map(({ seed, rule, message }) => `seed ${seed}, ${rule}: ${message}`),
		"",
		`${violations.length} violations in ${seeds.size} seeds. Replay one: npm run chaos -- --replay ${sorted[0]!.seed}`,
	].join("\n");
}
