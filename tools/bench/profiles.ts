import type { Moves, Outage, ProfileFigures, ProfileLibraryName } from "../../bench/figures";
import { compare, type Comparison, type Scores } from "./comparison";
import type { Section } from "./section";
import { count, duration, percent } from "./units";

const LIBRARIES: Record<ProfileLibraryName, string> = {
	safe: "SafeDataStore",
	profileStore: "ProfileStore",
	tunedProfileStore: "ProfileStore, tuned",
	lapis: "Lapis, tuned",
};
export const LIBRARY_IDS = Object.keys(LIBRARIES);
export const LIBRARY_NAMES = Object.values(LIBRARIES);

const OUTAGES: Record<Outage, string> = {
	short: "a 45 s outage",
	long: "a 5-minute outage",
	holder: "a 45 s data store outage of the holder alone",
	holderCutOff: "a 45 s outage of the holder alone, messaging included",
	messaging: "an outage of messaging",
};

const OUTAGE =
	"**Outages.** The players move during the first 30 s, and ask again for seven minutes. ProfileStore's load throws while messaging is down. " +
	"A holder that is cut off from both data stores and messaging looks crashed: that loss is the price of a quick rejoin.";
const ROUGH =
	'**Failing writes** are as under "Stores". Lapis locks itself out when a load\'s write lands and its reply is lost.';
const REQUESTS =
	"**Requests** include the load, the release and the journal. They are for a player alone on a server, who shares its journal with nobody.";
const IDLE =
	"**Idle.** The count is of threads started or resumed with one profile loaded, from three minutes after its last change. " +
	"Before that, SafeDataStore runs a timer once a minute to forget the key's traffic.";

const isClean = ({ refused, rolledBack }: Moves) => refused + rolledBack === 0;

/** The waits of the loads that succeeded, and then whatever went wrong. */
function showMoves(
	{ moves, refused, rolledBack, lostSeconds, wait }: Moves,
	waits: readonly ("median" | "p99" | "worst")[],
): string {
	const parts = refused === moves ? [] : waits.map((name) => `${name} ${duration(wait[name])}`);
	if (refused > 0) parts.push(`${percent(refused / moves)} refused`);
	if (rolledBack > 0)
		parts.push(
			`${percent(rolledBack / moves)} lose progress (median ${lostSeconds.median} s, worst ${lostSeconds.worst} s)`,
		);
	return parts.join(", ");
}

export const profiles: Section = {
	name: "profiles",
	title: "Moving between servers",
	method:
		'Simulated, with the libraries and settings of "Crashes, writes and trades". Players move 50 at a time, and change their data every second. Waits count the loads that succeeded. ' +
		'"Lose progress" means that the new server got data without the last change.',
	async run({ measure, seed }) {
		const run = <Name extends keyof ProfileFigures>(scenario: Name, details?: object) => {
			const inputs = LIBRARY_IDS.map((library) => ({ scenario, library, seed, ...details }));
			return measure<Scores<ProfileFigures[Name]>>("profiles/main", inputs);
		};
		const row = async <T>(scores: Promise<Scores<T>>, comparison: Comparison<T>) =>
			compare(await scores, comparison);
		const rows = await Promise.all([
			row(run("handOver", { releasesFirst: true }), {
				title: "The old server releases 0.5 s before the new one asks",
				show: (moves) => showMoves(moves, ["median", "worst"]),
				target: ["median 0.32 s", (ours) => isClean(ours) && ours.wait.median < 0.325],
				isHeadline: true,
			}),
			row(run("handOver"), {
				title: "The new server asks 0.5 s before the old one releases",
				show: (moves) => showMoves(moves, ["median", "worst"]),
				target: ["1.4 s at worst", (ours) => isClean(ours) && ours.wait.worst <= 1.4],
				isHeadline: true,
			}),
			row(run("roughMoves"), {
				title: "3,000 quick moves with 20% of writes failing",
				show: (moves) => showMoves(moves, ["p99"]),
				target: ["p99 3 s; none refused or rolled back", (ours) => isClean(ours) && ours.wait.p99 <= 3],
				isHeadline: true,
				method: ROUGH,
			}),
			...Object.entries(OUTAGES).map(([outage, during]) =>
				row(run("outage", { outage }), {
					title: `Move during ${during}`,
					show: (moves) => showMoves(moves, ["median"]),
					target: ["none refused, none lose progress", isClean],
					isHeadline: outage === "short" || outage === "holderCutOff",
					method: OUTAGE,
				}),
			),
			row(run("requests", { changing: false }), {
				title: "Reads plus writes in 30 idle minutes",
				show: count,
				target: ["8 or fewer", (ours) => ours <= 8],
				method: REQUESTS,
			}),
			row(run("requests", { changing: true }), {
				title: "Reads plus writes in 30 minutes, changing every second",
				show: count,
				target: ["250 or fewer", (ours) => ours <= 250],
			}),
			row(measure<Scores<number>>("cpu/idle", LIBRARY_IDS), {
				title: "Times that code runs in 10 idle minutes",
				show: count,
				target: ["never", (ours) => ours === 0],
				method: IDLE,
			}),
		]);
		return { header: ["Simulated", ...LIBRARY_NAMES], rows };
	},
};
