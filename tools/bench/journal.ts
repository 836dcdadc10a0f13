import type { JournalFigures } from "../../bench/figures";
import { compare, type Scores } from "./comparison";
import { LIBRARY_IDS, LIBRARY_NAMES } from "./profiles";
import type { Bench, Row, Section } from "./section";
import { duration, percent } from "./units";

const SIXTY_DAYS = 60 * 24 * 3600;
const WRITE_TARGETS = [
	[1, 4.3],
	[6, 4.3],
	[20, 1.8],
	[50, 0.9],
] as const;

async function measureRows({ measure, seed }: Bench): Promise<Row[]> {
	const run = <Name extends keyof JournalFigures>(scenario: Name, details: object = {}, libraries = LIBRARY_IDS) =>
		measure<Scores<JournalFigures[Name]>>(
			"profiles/journal",
			libraries.map((library) => ({ scenario, library, seed, players: 20, ...details })),
		);
	const lost = async (title: string, scores: Promise<Scores<JournalFigures["crash"]>>, most: number) =>
		compare(await scores, {
			title,
			show: ({ lostSeconds }) => `${lostSeconds} s`,
			// A change a second: one more can be lost in the round trip.
			target: [`${most} s and a round trip`, (ours) => ours.lostSeconds <= most + 1],
		});
	const writes = async (title: string, details: object, most: number) =>
		compare(await run("writes", details), {
			title,
			show: (rate) => rate.toFixed(2),
			target: [`${most} or fewer`, (ours) => ours <= most],
		});
	const trade = async (players: number): Promise<Row> => {
		const [{ writes: most, wait }] = await run("trade", { players }, ["safe"]);
		const cell = `${most} write, median ${duration(wait.median)}, worst ${duration(wait.worst)}`;
		const target = { text: "1 write, 0.5 s", met: most === 1 && wait.worst <= 0.5 };
		return { cells: [`A trade of ${players}`, cell, "None", "None"], target };
	};
	const crash = run("crash");
	const slow = { autosaveSeconds: 30 };
	return Promise.all([
		lost("Progress lost in a crash, at worst", crash, 2),
		lost("The same, when the players return after 60 days", run("crash", { awaySeconds: SIXTY_DAYS }), 2),
		crash.then((scores) =>
			compare(scores, {
				title: "All 20 rejoin after a crash, on 10 servers, at worst",
				show: ({ refused, rejoinSeconds }) =>
					refused > 0 ? `${percent(refused)} refused` : duration(rejoinSeconds),
				target: ["6 s", (ours) => ours.refused === 0 && ours.rejoinSeconds <= 6],
			}),
		),
		...WRITE_TARGETS.map(([players, most]) =>
			writes(`Writes a player-minute, ${players} to a server`, { players }, most),
		),
		writes("The same, 20 to a server with three sets of profiles", { sets: 3 }, 2.3),
		writes("Autosave of 30 s: writes a player-minute", slow, 0.35),
		lost("Autosave of 30 s: progress lost, at worst", run("crash", slow), 30),
		...[2, 10].map(trade),
	]);
}

export const journal: Section = {
	name: "journal",
	run: async (bench) => ({ header: ["Simulated", ...LIBRARY_NAMES], rows: await measureRows(bench) }),
};
