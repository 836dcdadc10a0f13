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

const CRASHES =
	"**Crashes.** The worst of eight, spread over five minutes. Progress comes in whole seconds, so the round trip allows one more. ProfileStore passes over a profile in the first half of its autosave period, and Lapis keeps a crashed server's lock for 30 minutes.";
const WRITES =
	"**Writes** are those charged to the server's budget over 20 minutes, journal included. They are what bounds the loss in a crash, and `autosaveSeconds` trades one for the other.";
const TRADES =
	"**Trades.** There are 100, at random moments. On a busy server, one that comes during a write of the journal waits for the next.";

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
			method: CRASHES,
		});
	const writes = async (title: string, details: object, most: number) =>
		compare(await run("writes", details), {
			title,
			show: (rate) => rate.toFixed(2),
			target: [`${most} or fewer`, (ours) => ours <= most],
			method: WRITES,
		});
	const trade = async (players: number, isQuiet: boolean): Promise<Row> => {
		const [{ writes: most, wait }] = await run("trade", { players, isQuiet }, ["safe"]);
		const title = `A trade of ${players}, on a ${isQuiet ? "quiet" : "busy"} server`;
		const cell = `${most} write, median ${duration(wait.median)}, worst ${duration(wait.worst)}`;
		const target = { text: "1 write, 0.5 s", met: most === 1 && wait.worst <= 0.5 };
		return { cells: [title, cell, ...LIBRARY_IDS.slice(1).map(() => "No trades")], target, method: TRADES };
	};
	const headline = async (row: Promise<Row>) => ({ ...(await row), isHeadline: true });
	const crash = run("crash");
	const slow = { autosaveSeconds: 30 };
	return Promise.all([
		headline(lost("Progress lost in a crash, at worst", crash, 2)),
		lost("Progress lost when the players return after 60 days", run("crash", { awaySeconds: SIXTY_DAYS }), 2),
		crash.then((scores) =>
			compare(scores, {
				title: "All 20 rejoin after a crash, on 10 servers, at worst",
				show: ({ refused, rejoinSeconds }) =>
					refused > 0 ? `${percent(refused)} refused` : duration(rejoinSeconds),
				target: ["6 s", (ours) => ours.refused === 0 && ours.rejoinSeconds <= 6],
				isHeadline: true,
			}),
		),
		...WRITE_TARGETS.map(([players, most]) => {
			const row = writes(`Writes a player-minute, ${players} to a server`, { players }, most);
			return players === 1 || players === 20 ? headline(row) : row;
		}),
		writes("Writes a player-minute, with three sets of profiles", { sets: 3 }, 2.3),
		headline(writes("All with an autosave of 30 s: writes a player-minute", slow, 0.35)),
		lost("All with an autosave of 30 s: progress lost, at worst", run("crash", slow), 30),
		trade(2, true),
		headline(trade(2, false)),
		trade(10, false),
	]);
}

export const journal: Section = {
	name: "journal",
	title: "Crashes, writes and trades",
	method:
		"Simulated, beside the unmodified `@rbxts/profile-store` and `@rbxts/lapis`. A server has 20 players unless stated, who change their data every second, and ask again for 60 s if a load is refused. " +
		"SafeDataStore and the first ProfileStore have their defaults. The tuned ProfileStore saves every 30 s, asks for a lock every second and takes it after 5 s. " +
		"Lapis asks every 0.25 s, never gives up a save, and has changed data saved every 30 s.",
	run: async (bench) => ({ header: ["Simulated", ...LIBRARY_NAMES], rows: await measureRows(bench) }),
};
