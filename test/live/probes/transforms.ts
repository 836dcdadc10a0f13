import { DataStoreService } from "@rbxts/services";
import { Scratch } from "../../simulator/scratch";
import { notSettled, Probe } from "./probe";

/** Whether a transform can do `work`, and go on to write. The engine hides a transform's error, so it is caught. */
function tryInTransform(scratch: Scratch, work: () => void): string {
	const key = scratch.key();
	let answer = notSettled("the transform did not run");
	scratch.store.UpdateAsync(key, () => {
		answer = "No: the transform did not get past it";
		const [ok, problem] = pcall(work);
		answer = ok ? "Yes" : `No: ${problem}`;
		return $tuple("written");
	});
	return answer === "Yes" && scratch.read(key) !== "written" ? "No: it returns, but the write is dropped" : answer;
}

export const TRANSFORM_PROBES: readonly Probe[] = [
	{
		question: "May a transform resume a coroutine?",
		observe: (scratch) =>
			tryInTransform(scratch, () => {
				const [ok, value] = coroutine.resume(coroutine.create(() => coroutine.yield("reached")));
				if (!ok || value !== "reached") error(`resume gave ${ok}, ${value}`, 0);
			}),
	},
	{
		question: "May a transform read a budget?",
		observe: (scratch) =>
			tryInTransform(scratch, () => {
				const budget = DataStoreService.GetRequestBudgetForRequestType(Enum.DataStoreRequestType.StandardWrite);
				if (!typeIs(budget, "number")) error(`the budget is ${budget}`, 0);
			}),
	},
	{
		question: "May an ordered transform return trailing nils?",
		observe: (scratch) => {
			const [store, key] = [scratch.ordered as unknown as DataStore, scratch.orderedKey()];
			const [ok, problem] = pcall(() => store.UpdateAsync(key, () => $tuple(5, undefined, undefined)));
			if (ok) return scratch.ordered.GetAsync(key) === 5 ? "Yes" : "No: the call returns, but writes nothing";
			// This throws if the fault is not with the nils.
			store.UpdateAsync(key, () => $tuple(5));
			return `The call failed with them and passed without: ${problem}`;
		},
	},
];
