// Questions that a run with no players, no shutdown and no outage cannot answer. Each row says what it would take.
import { notSettled, Probe } from "./probe";

const TIMED_WRITES = 5;

function needs(question: string, what: string): Probe {
	return { question, observe: () => notSettled(`it needs ${what}`) };
}

export const OUT_OF_REACH_PROBES: readonly Probe[] = [
	{
		question: "Can a write that timed out land afterwards?",
		observe: (scratch) => {
			const key = scratch.key();
			let slowest = 0;
			for (const value of $range(1, TIMED_WRITES)) {
				const began = os.clock();
				scratch.store.SetAsync(key, value);
				slowest = math.max(slowest, os.clock() - began);
			}
			const seen = `The slowest of ${TIMED_WRITES} writes took ${"%.2f".format(slowest)} s`;
			return notSettled(`no script can make a request time out. ${seen}`);
		},
	},
	needs("What does a 502 say when the HTTP request fails?", "an outage of Roblox's data stores"),
	needs("Which comes first, BindToClose or PlayerRemoving?", "a shutdown with players"),
	needs("Does a closing server's budget refill, or is it bypassed?", "a shutdown with players"),
	needs(
		"Does the experience's budget fall as soon as players leave?",
		"players who leave while the experience is at its limit, which no call reports",
	),
];
