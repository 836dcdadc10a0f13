import { bandName } from "../../../src/leaderboards/bands";
import { Commit } from "../../../src/testing";
import { Exception, Findings } from "../findings";
import { Stage } from "../stage";
import { BOARD, Keep, Scorer, SHARED_KEY } from "./scorer";
import { Gain, hasNamedShard, readGains } from "./shards";

const LATE_SECONDS = 20;

function scoreIn(commit: Commit | undefined): number | undefined {
	return commit?.json === undefined ? undefined : tonumber(commit.json);
}

function isWorse(keep: Keep, score: number, than: number): boolean {
	return keep === "highest" ? score < than : keep === "lowest" && score > than;
}

/** What may excuse a wrong outcome of a key that was removed. */
function exceptionIn(commits: readonly Commit[]): Exception | undefined {
	if (commits.some(({ json, repeated }) => json === undefined && repeated)) return "engineRepeat";
	const isLateFirst = ({ json, time, sentAt }: Commit, index: number) =>
		json !== undefined && commits[index - 1]?.json === undefined && time - sentAt > LATE_SECONDS;
	return commits.some(isLateFirst) ? "lateFirstWrite" : undefined;
}

function checkKey(
	findings: Findings,
	keep: Keep,
	{ host, removals }: Scorer,
	key: string,
	scores: number[],
	commits: readonly Commit[],
): void {
	const name = `${BOARD}/${key} (server ${host.server.id})`;
	const stored = scoreIn(commits[commits.size() - 1]);
	commits.forEach((commit, index) => {
		const [score, before] = [scoreIn(commit), scoreIn(commits[index - 1])];
		if (commit.server !== host.server.id || score === undefined) return;
		if (!scores.includes(score)) findings.report("sameValue", `${name} got ${score}, which was not submitted`);
		if (before !== undefined && isWorse(keep, score, before))
			findings.report("inOrder", `${name} went from ${before} to ${score}`);
	});
	if (removals.get(key) === true && stored !== undefined)
		findings.report("inOrder", `${name} was removed, and is back with ${stored}`, exceptionIn(commits));

	if (removals.has(key) || host.crashedAt !== undefined || host.unsaved.has(`${BOARD}/${key}`)) return;
	const isLatestLost = keep === "latest" && key !== SHARED_KEY && stored !== scores[scores.size() - 1];
	if (stored !== undefined && !isLatestLost && !scores.some((score) => isWorse(keep, stored, score))) return;
	findings.report(
		host.closingAt === undefined ? "savesKept" : "shutdown",
		`${name} ends with ${stored}, after ${scores.join(", ")}`,
	);
}

/** A server that got all its work done has counted each of its own keys once, in the band of its score. */
function checkBands(
	findings: Findings,
	{ host, scores, removals }: Scorer,
	gains: readonly Gain[],
	commitsOf: (key: string) => Commit[],
): void {
	const keys = [...scores].map(([key]) => key).filter((key) => key !== SHARED_KEY);
	const isUnfinished = (key: string) => removals.get(key) === false || host.unsaved.has(`${BOARD}/${key}`);
	if (host.crashedAt !== undefined || hasNamedShard(host, BOARD) || keys.some(isUnfinished)) return;
	const surplus = new Map<string, number>();
	const count = (band: string, amount: number) => surplus.set(band, (surplus.get(band) ?? 0) + amount);
	for (const { commit, amounts } of gains)
		if (commit.server === host.server.id) amounts.forEach((amount, band) => count(band, amount));
	for (const key of keys) {
		const score = scoreIn(commitsOf(key).pop());
		if (score !== undefined) count(bandName(score), -1);
	}
	const exception = keys.filter((key) => removals.has(key)).mapFiltered((key) => exceptionIn(commitsOf(key)))[0];
	for (const [band, amount] of surplus) {
		if (amount !== 0 && tonumber(band)! > 0)
			findings.report("atMostOnce", `server ${host.server.id} left band ${band} off by ${amount}`, exception);
	}
}

export function checkBoard(stage: Stage, findings: Findings, scorers: readonly Scorer[], keep: Keep): void {
	const gains = readGains(stage, BOARD);
	const entries = stage.world.backend.commits.filter(({ ordered }) => ordered);
	const commitsOf = (key: string) => entries.filter((commit) => commit.key === key);
	for (const scorer of scorers) {
		for (const [key, scores] of scorer.scores) {
			checkKey(findings, keep, scorer, key, scores, commitsOf(key));
			findings.count("scores", scores.size());
		}
		checkBands(findings, scorer, gains, commitsOf);
	}
}
