import { setTimeout } from "node:timers/promises";
import { StandIn } from "../src/standIn/server";
import { mostInAMinute } from "../test/support/mostInAMinute";
import { inFolder, ratesOf, runCommand } from "./command";
import { fill, STORE, TRANSFORM, type Workload, WORKLOADS } from "./workloads";

const RATE = 300;
const LATENCY = 150;
const REQUESTS = 900;

/** Roblox's simple method: one request at a time, with a pause of 60 / rate seconds after each. */
async function serialLoop(standIn: StandIn, count: number): Promise<number> {
	const send = async (id: number, init?: RequestInit): Promise<{ value: { coins: number } }> => {
		const url = `${standIn.url}/cloud/v2/universes/1/data-stores/${STORE}/scopes/global/entries/Player_${id}`;
		const response = await fetch(url, { ...init, headers: { "x-api-key": "none" } });
		if (!response.ok) throw new Error(`The loop was answered ${response.status}.`);
		const entry = (await response.json()) as { value: { coins: number } };
		await setTimeout(60_000 / RATE);
		return entry;
	};
	fill(standIn.universe, count);
	const started = performance.now();
	for (let id = 1; id <= count; id++) {
		const { value } = await send(id);
		await send(id, { method: "PATCH", body: JSON.stringify({ value: { ...value, coins: value.coins + 10 } }) });
	}
	return (performance.now() - started) / 60_000;
}

/** `run` resolves to the minutes that it took over work that needs `requests` of its budget. */
async function measure(name: string, requests: number, run: (standIn: StandIn) => Promise<number>) {
	const standIn = await StandIn.start({ latency: LATENCY, budget: RATE });
	const arrivals: Record<string, number[]> = {};
	standIn.intercept = ({ budget }) => void (arrivals[budget] ??= []).push(performance.now());
	const perMinute = requests / (await run(standIn));
	await standIn.close();
	return {
		name,
		"a minute": Number(perMinute.toFixed(1)),
		"% of allowed": Number(((100 * perMinute) / RATE).toFixed(1)),
		"most of one budget in 60 s": Math.max(...Object.values(arrivals).map(mostInAMinute)),
	};
}

function measureCommand({ name, args, entriesPerRequest, prepare, verify }: Workload, ...flags: string[]) {
	const count = REQUESTS * entriesPerRequest;
	return measure([name, ...flags].join(" "), REQUESTS, (standIn) =>
		inFolder(async (folder) => {
			await prepare(standIn, folder, count);
			const minutes = await runCommand(standIn, folder, [...args, ...ratesOf(RATE), ...flags]);
			await verify(standIn.universe, folder, count);
			return minutes;
		}),
	);
}

/**
 * The contenders mostly wait, so they run side by side, each against a stand-in of its own. Those that page through a
 * large store keep this process busy, which would add to the others' round trips, so they go one at a time.
 */
export async function benchRate(): Promise<void> {
	const paging = WORKLOADS.filter(({ entriesPerRequest }) => entriesPerRequest > 1);
	console.table(
		await Promise.all([
			measure("serial loop", 260, (standIn) => serialLoop(standIn, 260)),
			measureCommand(TRANSFORM, "--limiter", "fixedInterval"),
			...WORKLOADS.filter((workload) => !paging.includes(workload)).map((workload) => measureCommand(workload)),
		]),
	);
	for (const workload of paging) console.table([await measureCommand(workload)]);
}
