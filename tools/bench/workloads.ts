import type { Tally, WorkloadFigures, WriterName } from "../../bench/figures";
import { compare, toPanel, type Scores } from "./comparison";
import type { Bench, Section } from "./section";
import { count, duration, percent, rate } from "./units";

const WRITERS: Record<WriterName, string> = {
	safe: "SafeDataStore",
	plain: "Plain pcall",
	retries: "Ordered retries",
	batches: "Batched retries",
};
const NAMES = Object.values(WRITERS);

function run<Name extends keyof WorkloadFigures>({ measure, seed }: Bench, workload: Name, size?: number) {
	const inputs = Object.keys(WRITERS).map((writer) => ({ workload, writer, seed, size }));
	return measure<Scores<WorkloadFigures[Name]>>("workloads/main", inputs);
}

const share = ({ applied, asked }: Tally) => applied / asked;
const wrong = ({ asked, applied, twice }: Tally) => asked - applied + twice;
const isExact = (tally: Tally) => wrong(tally) === 0;
const applied = (tally: Tally) => `${percent(share(tally))} applied`;
const p99 = ({ wait }: Tally) => `p99 ${duration(wait.p99)}`;

const FAULTS = "**Failing writes.** Of all writes, 8% fail before the commit, 8% lose their reply and 4% commit late.";
const SHUTDOWN =
	"**Shutdown.** Each player saves three keys on leaving. The ceiling is the minutes of budget that a server can save up, which Roblox does not document.";
const BURST =
	"**Burst.** The least time is what the write budget takes to refill for the keys beyond the starting budget, plus one update.";
const LIMIT =
	"**Experience limit.** Each server has 10 players, and every update a key of its own, so folding cannot help and no writer can apply everything. " +
	"The use of the limit is counted over the last three of six minutes, when the experience's saved budget is gone.";

export const workloads: Section = {
	name: "workloads",
	title: "Stores",
	method:
		"Simulated. Every baseline waits for its budget, holds a closing server open, and raises its rate limits then as SafeDataStore does. " +
		"Plain pcall tries once. Ordered retries are the pattern of Roblox's guide, a queue for each key, with SafeDataStore's backoff and its 60 s. " +
		"Batched retries also fold a key's waiting updates into one request. " +
		'"Applied" and "twice" are read from the stored data. A wait runs from a call to its answer, even if that is a failure.',
	async run(bench) {
		const [ordinary, faulty, hotKeys, burst, lowCeiling, highCeiling, limit, shared] = await Promise.all([
			run(bench, "ordinary"),
			run(bench, "faulty"),
			run(bench, "hotKeys"),
			run(bench, "burst"),
			run(bench, "shutdown", 3),
			run(bench, "shutdown", 100),
			run(bench, "experienceLimit"),
			run(bench, "sharedKey", 50),
		]);
		const shutdownRow = (scores: Scores<Tally>, ceiling: number) =>
			compare(scores, {
				title: `Shutdown: 100 players, 300 keys, 20% of writes failing, budget ceiling ${ceiling}x`,
				show: (tally) => `${percent(share(tally))} saved, ${tally.twice} twice`,
				target: ["100% saved, none twice", isExact],
				isHeadline: ceiling === 3,
				method: SHUTDOWN,
			});
		const showPlay = (tally: Tally) =>
			`${applied(tally)}, ${tally.twice} twice, ${p99(tally)}, ${count(tally.requests)} requests`;
		const rows = [
			compare(ordinary, {
				title: "Ordinary play: 900 updates in five minutes over 30 keys",
				show: showPlay,
				isHeadline: true,
			}),
			compare(faulty, {
				title: "The same, with 20% of writes failing",
				show: showPlay,
				isHeadline: true,
				method: FAULTS,
			}),
			compare(hotKeys, {
				title: "Hot keys: 30 players, 6,000 updates in a minute over 30 keys",
				show: (tally) => `${applied(tally)}, ${p99(tally)}`,
				isHeadline: true,
				target: [
					"all applied, p99 2 s or less, none queued by the engine",
					(ours) => isExact(ours) && ours.wait.p99 <= 2 && ours.engineQueued === 0,
				],
			}),
			compare(burst, {
				title: "Burst: 30 players, 900 different keys at once",
				show: (tally) => `${count(tally.asked - tally.applied)} fail, over in ${duration(tally.wait.worst)}`,
				isHeadline: true,
				method: BURST,
				target: [
					`all applied, within 5% of the ${duration(burst[0].leastSeconds)} that the budget needs`,
					(ours) => isExact(ours) && ours.wait.worst <= 1.05 * ours.leastSeconds,
				],
			}),
			shutdownRow(lowCeiling, 3),
			shutdownRow(highCeiling, 100),
			compare(limit, {
				title: "Experience limit: 20 servers ask for 1.5 times the write limit",
				show: (tally) =>
					`${percent(tally.limitUsed)} of the limit used, ${count(tally.throttled)} throttle errors, ${p99(tally)}`,
				method: LIMIT,
				target: [
					"95% used, with at most a tenth of the errors of ordered retries",
					(ours, _, retries) => ours.limitUsed >= 0.95 && ours.throttled <= retries.throttled / 10,
				],
			}),
			compare(shared, {
				title: "Shared key: 50 servers each write one key every 5 s",
				show: (tally) => `${applied(tally)} at ${rate(tally.perSecond)}, ${p99(tally)}`,
				isHeadline: true,
				target: [
					"twice the rate of ordered retries, or half their p99",
					(ours, _, retries) =>
						ours.perSecond >= 2 * retries.perSecond || ours.wait.p99 <= retries.wait.p99 / 2,
				],
			}),
		];
		const doubles = (title: string, scores: Scores<Tally>) =>
			toPanel(title, "Updates lost or applied twice (fewer is better)", NAMES, scores.map(wrong), count);
		const waits = (title: string, scores: Scores<Tally>) =>
			toPanel(
				title,
				"p99 wait, failures included (less is better)",
				NAMES,
				scores.map(({ wait }) => wait.p99),
				duration,
			);
		const panels = [
			doubles("900 updates, 20% of writes failing", faulty),
			doubles("300 saves at shutdown, 20% of writes failing", lowCeiling),
			waits("6,000 updates over 30 keys", hotKeys),
			waits("50 servers on one key", shared),
		];
		return { header: ["Simulated workload", ...NAMES], rows, panels };
	},
};

export const sharedKey: Section = {
	name: "shared-key",
	title: "Where one key tops out",
	method:
		'Simulated, with the writers of "Stores". Each server updates one key every 5 s for three minutes, and the rate is applied updates over the time until the last commit. ' +
		"An update commits only if no other server wrote between its read and its write, so a key takes at most one commit for each round trip, and writes that lose also use up its throughput. " +
		"SafeDataStore's servers take turns and fold, which raises the rate and costs waiting time. Once calls come near their timeout, use a counter or several keys.",
	async run(bench) {
		const rows = [5, 10, 20, 100].map(async (servers) =>
			compare(await run(bench, "sharedKey", servers), {
				title: `${servers} servers, ${rate(servers / 5)}`,
				show: (tally) => `${applied(tally)} at ${rate(tally.perSecond)}, ${p99(tally)}`,
			}),
		);
		return { header: ["Simulated demand on one key", ...NAMES], rows: await Promise.all(rows) };
	},
};
