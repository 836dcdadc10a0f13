import { DataStoreService } from "@rbxts/services";
import { RequestType, SERVER_LIMITS } from "../../../src/shared/limits";
import { together } from "../place";
import { notSettled, Probe } from "./probe";

const CANCELS = 20;
/** Ceilings to test for, in minutes of refill. */
const MULTIPLES = [2, 4, 10, 30];

function budgetOf(requestType: RequestType): number {
	return DataStoreService.GetRequestBudgetForRequestType(Enum.DataStoreRequestType[requestType]);
}

/** Runs `work` under a limit of `perMinute`, and then puts Roblox's default back. */
function withLimit<T>(requestType: RequestType, perMinute: number, work: () => T): T {
	const [item, usual] = [Enum.DataStoreRequestType[requestType], SERVER_LIMITS[requestType]];
	DataStoreService.SetRateLimitForRequestType(item, perMinute, 0);
	try {
		return work();
	} finally {
		DataStoreService.SetRateLimitForRequestType(item, usual.base, usual.perPlayer);
	}
}

/** Filling a budget takes minutes, so this lowers the limit until what the server already has is too much. */
function findCeiling(): string {
	let isAbove = 0;
	for (const multiple of MULTIPLES) {
		const before = budgetOf("OrderedRead");
		const perMinute = math.min(math.floor(before / multiple), 1000);
		if (perMinute < 5) return notSettled(`a budget of ${before} is too small to tell more than: over ${isAbove}`);
		const after = withLimit("OrderedRead", perMinute, () => {
			// Long enough to gain three units.
			task.wait(180 / perMinute);
			return budgetOf("OrderedRead");
		});
		const minutes = math.round((after / perMinute) * 10) / 10;
		if (after < before) return `${minutes}: a limit of ${perMinute} a minute cut ${before} to ${after}`;
		if (after === before) {
			const seen = `${before} did not grow at ${perMinute} a minute`;
			return isAbove > 0 ? `Between ${isAbove} and ${minutes}: ${seen}` : notSettled(seen);
		}
		isAbove = math.floor(minutes);
	}
	return `At least ${isAbove}: the budget kept growing`;
}

export const BUDGET_PROBES: readonly Probe[] = [
	{
		question: "Does setting a limit trim the starting budget?",
		observe: () => {
			const before = budgetOf("OrderedRemove");
			const after = withLimit("OrderedRemove", 5, () => {
				task.wait(1);
				return budgetOf("OrderedRemove");
			});
			return `${after < before ? "Yes" : "Not seen"}: ${before} before a limit of 5 a minute, ${after} after`;
		},
	},
	{ question: "How many minutes of budget can a server save up?", observe: findCeiling },
	{
		question: "Does a cancelled update spend a write?",
		observe: ({ store }) => {
			const [reads, writes] = [budgetOf("StandardRead"), budgetOf("StandardWrite")];
			together(CANCELS, (index) => store.UpdateAsync(`key${index}`, () => $tuple(undefined)));
			const [read, written] = [reads - budgetOf("StandardRead"), writes - budgetOf("StandardWrite")];
			const seen = `${CANCELS} cancels lowered the read budget by ${read} and the write budget by ${written}`;
			// The budgets refill meanwhile. The reads, which are certainly spent, show whether that hides too much.
			if (written >= CANCELS / 2) return `Yes: ${seen}`;
			return read >= CANCELS / 2 && written <= 0 ? `No: ${seen}` : notSettled(seen);
		},
	},
];
