import type { FleetFigures, Input, Spreading } from "../../bench/fleet/figures";
import { compare, type Scores } from "./comparison";
import type { Bench, Row, Section } from "./section";
import { count, duration, percent } from "./units";

const SPREADINGS: Record<Spreading, string> = { even: "evenly spread", longTailed: "long-tailed", tied: "mostly tied" };

const INCREMENT =
	"**`increment`** runs for three minutes with no faults, beside `IncrementAsync`, which is quicker but adds twice when it retries a lost reply.";
const COUNTER =
	'**Counter.** For 150 s each server adds every second and reads every 5 s, and a tenth are replaced. "Behind" is the worst of all reads. ' +
	"The baseline gathers adds, sends them every 12 s (44 s with 2,000 servers, to fit the key's throughput), keeps what failed, holds the shutdown and caches reads for 10 s.";
const RANK =
	"**Rank.** The worst of 60 lookups, each the first call of a new server. The error is a share of the true rank. " +
	"The baseline lists only the better scores, 100 to a page, with its rate limit raised.";
const PLANTED =
	'**Scores** beyond 10,000 are put in the backend as `submit` would leave them. In "mostly tied", four in five have one of three scores.';

type Counted = FleetFigures["counter"];

function run<Trial extends keyof FleetFigures>(bench: Bench, trial: Trial, size: number, details?: Partial<Input>) {
	const inputs = ["safe", "plain"].map((contender) => ({ trial, contender, seed: bench.seed, size, ...details }));
	return bench.measure<Scores<FleetFigures[Trial]>>("fleet/main", inputs);
}

async function hotKeyRows(bench: Bench): Promise<Row[]> {
	const [one, some, many] = await Promise.all([
		run(bench, "hotKey", 1),
		run(bench, "hotKey", 50),
		run(bench, "hotKey", 200),
	]);
	const show = ({ asked, failed, unknown, wait }: FleetFigures["hotKey"]) =>
		`${percent(failed / asked)} fail, ${count(unknown)} unknown, p99 ${duration(wait.p99)}`;
	return [
		compare(one, { title: "`increment`: one server, every second", show, isHeadline: true }),
		compare(some, {
			title: "`increment`: 50 servers, one key, every second",
			isHeadline: true,
			method: INCREMENT,
			show,
			target: ["none fails; p99 20 s or less", (ours) => ours.failed + ours.surplus === 0 && ours.wait.p99 <= 20],
		}),
		compare(many, {
			title: "`increment`: 200 servers, one key, every second",
			show,
			target: ["none unknown", (ours) => ours.unknown + ours.surplus === 0],
		}),
	];
}

function showCounter({ added, total, behind, requestsPerMinute, keyThrottles }: Counted): string {
	const miss = `${percent(Math.abs(total - added) / added)} too ${total > added ? "high" : "low"}`;
	const cost = `${requestsPerMinute.toFixed(1)} requests a server-minute, ${count(keyThrottles)} key throttles`;
	return `${total === added ? "exact" : miss}, ${duration(behind)} behind, ${cost}`;
}

async function counterRows(bench: Bench): Promise<Row[]> {
	const rough = { isRough: true };
	const [few, some, many] = await Promise.all([
		run(bench, "counter", 20),
		run(bench, "counter", 200, rough),
		run(bench, "counter", 2000, rough),
	]);
	const isExact = ({ added, total }: Counted) => added === total;
	return [
		compare(few, { title: "Counter: 20 servers, no faults", show: showCounter, isHeadline: true }),
		compare(some, {
			title: "Counter: 200 servers, 20% of writes failing",
			isHeadline: true,
			method: COUNTER,
			show: showCounter,
			target: [
				"exact; 45 s behind and 20 requests at most",
				(ours) => isExact(ours) && ours.behind <= 45 && ours.requestsPerMinute <= 20,
			],
		}),
		compare(many, {
			title: "Counter: 2,000 servers, 20% of writes failing",
			show: showCounter,
			target: [
				"exact; no key throttled; no more requests than with 200",
				(ours) =>
					isExact(ours) && ours.keyThrottles === 0 && ours.requestsPerMinute <= some[0].requestsPerMinute,
			],
		}),
	];
}

async function rankRow(bench: Bench, size: number, spreading: Spreading): Promise<Row> {
	return compare(await run(bench, "ranks", size, { spreading }), {
		isHeadline: spreading === "longTailed" && size !== 10_000,
		method: spreading === "tied" ? PLANTED : RANK,
		title: `Rank among ${count(size)} scores, ${SPREADINGS[spreading]}`,
		show: ({ worstError, mostRequests, slowest }) =>
			`${worstError === 0 ? "exact" : `within ${percent(worstError)}`}, ${count(mostRequests)} requests, ${duration(slowest)}`,
		target: ["within 2%; 20 requests at most", (ours) => ours.worstError <= 0.02 && ours.mostRequests <= 20],
	});
}

export const fleet: Section = {
	name: "fleet",
	title: "A whole fleet",
	method: "Simulated, with 10 players to a server. A request is one engine call. The baselines' writes are retried for 60 s.",
	async run(bench) {
		const spreadings = Object.keys(SPREADINGS) as Spreading[];
		const ranks = [10_000, 100_000].flatMap((size) =>
			spreadings.map((spreading) => rankRow(bench, size, spreading)),
		);
		const rows = await Promise.all([
			hotKeyRows(bench),
			counterRows(bench),
			rankRow(bench, 1000, "longTailed"),
			...ranks,
		]);
		return { header: ["Simulated", "SafeDataStore", "Plain Roblox"], rows: rows.flat() };
	},
};
