import { inDoomedScript } from "../doomedScript";
import { notSettled, Probe } from "./probe";

const TIMER_SECONDS = 1;

type Way = "script" | "coroutine" | "event";

/** The ways by which a timer was started that outlived the script that asked for it. */
const survivors = new Set<Way>();

function startTimer(way: Way): void {
	task.delay(TIMER_SECONDS, () => survivors.add(way));
}

// Both are made while this module is being required, as the library's own are.
const parked = task.spawn(() => {
	while (true) {
		coroutine.yield();
		startTimer("coroutine");
	}
});
const bindable = new Instance("BindableEvent");
bindable.Event.Connect(() => startTimer("event"));

function survives(way: Way, ask: () => void): string {
	survivors.clear();
	const hasRun = inDoomedScript(() => {
		startTimer("script");
		ask();
	});
	if (!hasRun) return notSettled("scripts do not start here, so none can be destroyed");
	task.wait(TIMER_SECONDS * 2);
	if (survivors.has("script")) return notSettled("even the destroyed script's own timer fired");
	return survivors.has(way) ? "Yes" : "No";
}

export const OWNERSHIP_PROBES: readonly Probe[] = [
	{
		question: "Does a timer started by a module's parked coroutine outlive the calling script?",
		observe: () => survives("coroutine", () => coroutine.resume(parked)),
	},
	{
		question: "Does a timer started by a module's BindableEvent outlive the calling script?",
		observe: () => survives("event", () => bindable.Fire()),
	},
];
