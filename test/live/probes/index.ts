import { Players, RunService } from "@rbxts/services";
import { withScratch } from "../place";
import { BUDGET_PROBES } from "./budgets";
import { OUT_OF_REACH_PROBES } from "./outOfReach";
import { OWNERSHIP_PROBES } from "./ownership";
import { notSettled, Probe } from "./probe";
import { TRANSFORM_PROBES } from "./transforms";

const WHERE: Probe = {
	question: "Where did this run?",
	observe: () =>
		`IsStudio ${RunService.IsStudio()}, IsRunning ${RunService.IsRunning()}, ` +
		`${Players.GetPlayers().size()} players, ${os.date("!%Y-%m-%d")}`,
};

/** The budgets come first, while the server still has what it started with. */
export const PROBES: readonly Probe[] = [
	WHERE,
	...BUDGET_PROBES,
	...TRANSFORM_PROBES,
	...OWNERSHIP_PROBES,
	...OUT_OF_REACH_PROBES,
];

/** It yields, and never throws. */
export function answer({ observe }: Probe): string {
	const [ok, seen] = pcall(() => withScratch(observe));
	return ok ? seen : notSettled(`the probe failed with ${seen}`);
}
