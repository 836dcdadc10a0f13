import { REQUEST_TYPES, storageLimitBytes } from "../../../../src/shared/limits";
import { largestOf, measureStore, type StoreUsage } from "../../bulk/measureStore";
import { unwrap } from "../../errors";
import { planLimits } from "../../plan";
import { checkGameStore } from "../../profiles/journals";
import { subjectOf } from "../../writes/entryApi";
import { fraction, lifetimeUsersOption, wholeNumber } from "../arguments";
import { formatBytes, formatDate, note, table } from "../output";
import { connect, exitWith, outputOf, type Program, type Session } from "../session";
import { watch } from "../watch";

function printUsage({ output }: Session, usages: StoreUsage[], lifetimeUsers: number, top: number): void {
	const stores = usages.map(({ largest: _, ...usage }) => usage);
	const largest = largestOf(
		usages.flatMap((usage) => usage.largest),
		top,
	);
	const bytes = stores.reduce((sum, store) => sum + store.bytes, 0);
	const limitBytes = storageLimitBytes(lifetimeUsers);
	const share = ((100 * bytes) / limitBytes).toFixed(1);
	output.result(
		{ bytes, limitBytes, stores, largest },
		...table([
			["Store", "Keys", "Read", "Size"],
			...stores.map((s) => [s.store, s.keys, s.read, formatBytes(s.bytes)]),
		]),
		"",
		...table([
			["Largest keys read", "Size"],
			...largest.map((item) => [`${subjectOf(item.store, item.scope)}/${item.key}`, formatBytes(item.bytes)]),
		]),
		"",
		`About ${formatBytes(bytes)} of JSON: ${share}% of the ${formatBytes(limitBytes)} allowed for ${lifetimeUsers} lifetime users.`,
		"Roblox counts the compressed size, which is usually less. Ordered and deleted stores are not included.",
	);
}

export function addExperienceCommands(program: Program): void {
	program
		.command("snapshot")
		.description("have Roblox keep every key's current value as a version; once a UTC day")
		.action(async () => {
			const { client, output } = connect(program);
			const { value } = unwrap(await client.snapshot());
			const what = value.taken ? "Snapshot taken" : "No new snapshot: today's was taken";
			output.result(value, `${what} at ${formatDate(value.time)}.`);
		});

	program
		.command("plan")
		.description("work out the limits for a fleet; sends no request")
		.requiredOption("--servers <count>", "the most servers that run at once", wholeNumber(1))
		.requiredOption("--players <count>", "concurrent players over all of them", wholeNumber(0))
		.option("--share <fraction>", "the part of each budget to leave for Open Cloud (default: 0.1)", fraction)
		.addOption(lifetimeUsersOption())
		.action(({ share, ...fleet }) => {
			const plan = planLimits({ ...fleet, openCloudShare: share });
			const { experience, rateLimits, openCloud } = plan;
			const rows = REQUEST_TYPES.map((budget) => {
				const { base, perPlayer } = rateLimits[budget];
				return [budget, experience[budget], `${base} + ${perPlayer} a player`, openCloud[budget]];
			});
			const { StandardRead: read, StandardWrite: write, StandardList: list } = openCloud;
			outputOf(program).result(
				plan,
				...table([["Requests a minute", "Experience", "Each server", "Open Cloud"], ...rows]),
				"",
				`Storage limit: ${formatBytes(plan.storageBytes)}`,
				Math.min(read, write, list) > 0
					? `While that many are playing: --read-rate ${read} --write-rate ${write} --list-rate ${list}`
					: "This share leaves too little for Open Cloud to run.",
			);
		});

	program
		.command("usage")
		.description("estimate the storage in use, and list the largest keys")
		.argument("[stores...]", "default: every standard store")
		.addOption(lifetimeUsersOption().default(0))
		.option("--sample <count>", "the most entries to read in each store", wholeNumber(1), 100)
		.option("--top <count>", "how many of the largest keys to list", wholeNumber(1), 10)
		.action(async (names, { lifetimeUsers, ...options }) => {
			const session = connect(program);
			names.forEach(checkGameStore);
			if (names.length === 0) for await (const { name } of session.client.listStores()) names.push(name);
			const usages: StoreUsage[] = [];
			for (const store of new Set(names)) {
				const usage = await watch(session, { subject: store }, (watcher) =>
					measureStore(session.transport, store, options, watcher),
				);
				usages.push(usage);
				if (usage.failed > 0 || usage.stopped) exitWith("failed");
				if (!usage.stopped) continue;
				note(`Stopped in ${store}, because ${usage.stopped}. The estimate is incomplete.`);
				break;
			}
			printUsage(session, usages, lifetimeUsers, options.top);
		});
}
