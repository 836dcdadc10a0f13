import type { FleetFigures, Spreading } from "../../bench/fleet/figures";
import { compare, type Scores } from "./comparison";
import type { Bench, Row, Section } from "./section";
import { count, duration, percent } from "./units";

const SPREADINGS: Record<Spreading, string> = { even: "evenly spread", longTailed: "long-tailed", tied: "mostly tied" };

type Counted = FleetFigures["counter"];

function run<Trial extends keyof FleetFigures>(bench: Bench, trial: Trial, size: number, spreading?: Spreading) {
	const inputs = ["safe", "plain"].map((contender) => ({ trial, contender, seed: bench.seed, size, spreading }));
	return bench.measure<Scores<FleetFigures[Trial]>>("fleet/main", inputs);
}

async function hotKeyRows(bench: Bench): Promise<Row[]> {
	const [some, many] = await Promise.all([run(bench, "hotKey", 50), run(bench, "hotKey", 200)]);
	const show = ({ asked, failed, unknown, wait }: FleetFigures["hotKey"]) =>
		`${percent(failed / asked)} fail, ${count(unknown)} unknown, p99 ${duration(wait.p99)}`;
	return [
		compare(some, {
			title: "`increment`: 50 servers, one key, every second",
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
	const [some, many] = await Promise.all([run(bench, "counter", 200), run(bench, "counter", 2000)]);
	const isExact = ({ added, total }: Counted) => added === total;
	return [
		compare(some, {
			title: "Counter: 200 servers, 20% of writes failing",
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
	return compare(await run(bench, "ranks", size, spreading), {
		title: `Rank among ${count(size)} scores, ${SPREADINGS[spreading]}`,
		show: ({ worstError, mostRequests, slowest }) =>
			`${worstError === 0 ? "exact" : `within ${percent(worstError)}`}, ${count(mostRequests)} requests, ${duration(slowest)}`,
		target: ["within 2%; 20 requests at most", (ours) => ours.worstError <= 0.02 && ours.mostRequests <= 20],
	});
}

export const fleet: Section = {
	name: "fleet",
	async run(bench) {
		const spreadings = Object.keys(SPREADINGS) as Spreading[];
		const ranks = [10_000, 100_000].flatMap((size) =>
			spreadings.map((spreading) => rankRow(bench, size, spreading)),
		);
		const rows = await Promise.all([hotKeyRows(bench), counterRows(bench), ...ranks]);
		return { header: ["Simulated", "SafeDataStore", "Plain Roblox"], rows: rows.flat() };
	},
};
