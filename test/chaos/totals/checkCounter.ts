import { Findings } from "../findings";
import { Stage } from "../stage";
import { COUNTER, Scorer } from "./scorer";
import { Gain, hasNamedShard, readGains } from "./shards";

/** With nothing in the way, no read lacks an add that is older than this. */
const BEHIND_SECONDS = 45;

function sumOf(gains: readonly Gain[], time = math.huge): number {
	return gains.reduce((sum, { commit, amounts }) => sum + (commit.time <= time ? (amounts.get("sum") ?? 0) : 0), 0);
}

function checkAdds(findings: Findings, { host, adds, flushes }: Scorer, gains: readonly Gain[]): void {
	const name = `server ${host.server.id}`;
	for (const { commit } of gains) {
		const stored = sumOf(gains, commit.time);
		if (adds.some(({ at, sum }) => sum === stored && at <= commit.time)) continue;
		return findings.report(
			"atMostOnce",
			`${name} had stored ${stored} at ${commit.time} s, which its adds never came to`,
		);
	}
	for (const { at, sum } of flushes) {
		if (sumOf(gains, at) < sum) findings.report("savesKept", `${name} was told at ${at} s that ${sum} was stored`);
	}
	const missing = (adds[adds.size() - 1]?.sum ?? 0) - sumOf(gains);
	if (missing === 0 || host.crashedAt !== undefined || hasNamedShard(host, COUNTER)) return;
	findings.report(
		host.closingAt === undefined ? "savesKept" : "shutdown",
		`${name} lost ${missing} of its adds, and did not say so`,
	);
}

function checkReadings({ climate }: Stage, findings: Findings, reader: Scorer, all: readonly Scorer[]): void {
	for (const { madeAt, at, total, hadTime } of reader.readings) {
		const most = all.reduce((sum, scorer) => sum + scorer.sumAt(at), 0);
		const dueFrom = (scorer: Scorer) => {
			if (scorer === reader) return scorer.sumAt(madeAt - 0.001);
			return scorer.host.crashedAt === undefined ? scorer.sumAt(madeAt - BEHIND_SECONDS) : 0;
		};
		const isUnhindered = hadTime && climate.weather === "calm" && !climate.scarce;
		const least = isUnhindered ? all.reduce((sum, it) => sum + dueFrom(it), 0) : 0;
		if (total >= least && total <= most) continue;
		findings.report(
			"sameValue",
			`server ${reader.host.server.id} read ${total} at ${at} s, not ${least} to ${most}`,
		);
	}
}

/** `finalTotal` is what a new server read once all was quiet. */
export function checkCounter(
	stage: Stage,
	findings: Findings,
	scorers: readonly Scorer[],
	finalTotal: number | undefined,
): void {
	const gains = readGains(stage, COUNTER);
	for (const scorer of scorers) {
		checkAdds(
			findings,
			scorer,
			gains.filter(({ commit }) => commit.server === scorer.host.server.id),
		);
		checkReadings(stage, findings, scorer, scorers);
		findings.count("adds", scorer.adds.size());
	}
	if (finalTotal !== sumOf(gains))
		findings.report("sameValue", `the shards hold ${sumOf(gains)}, but get gave ${finalTotal}`);
	if (gains.some(({ commit }) => commit.key !== "shard0")) findings.count("shardings");
}
