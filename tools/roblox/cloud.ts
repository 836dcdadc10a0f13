import { expected } from "../../cloud/src/errors";
import type { Clock } from "../../cloud/src/http/clock";
import { readOptions } from "../../cloud/src/http/options";
import { Place, TASK_SECONDS, type TaskOutcome } from "../../cloud/src/http/place";
import { Transport } from "../../cloud/src/http/transport";
import { Failure } from "../command";
import type { Engine, PlaceIds } from "./engine";

/** The rest of a task's time is for the last spec, which may wait two minutes for a listing, and for cleaning up. */
const SECONDS_PER_PART = 120;
/** The place is a file of some megabytes. */
const REQUEST_SECONDS = 120;

const PERMISSIONS = "universe-places:write and universe.place.luau-execution-session:write";

function refusal(doing: string, { universe, place }: PlaceIds, thrown: unknown): Failure {
	const { kind, message } = expected(thrown);
	const advice = `\nPlace ${place} must belong to universe ${universe}, and the key needs ${PERMISSIONS} there.`;
	const mayBeSetUp = kind === "accessDenied" || kind === "notFound" || kind === "invalidArgument";
	return new Failure(`Could not ${doing}: ${message}${mayBeSetUp ? advice : ""}`);
}

function describeError({ error }: TaskOutcome): string | undefined {
	if (error === undefined) return undefined;
	if (error.code === "DEADLINE_EXCEEDED") return `Roblox stopped the task at its limit of ${TASK_SECONDS} s.`;
	return `The task ended with ${error.code}${error.message ? `: ${error.message}` : "."}`;
}

/** Checks the key and the address, and sends nothing. The universe never comes from the environment. */
export function openPlace(ids: PlaceIds, env: NodeJS.ProcessEnv, clock: Clock, print: (line: string) => void): Place {
	if (!env.ROBLOX_API_KEY) throw new Failure(`Set ROBLOX_API_KEY to an Open Cloud key that has ${PERMISSIONS}.`);
	try {
		const settings = readOptions({
			apiKey: env.ROBLOX_API_KEY,
			universeId: ids.universe,
			baseUrl: env.ROBLOX_BASE_URL || undefined,
			timeout: REQUEST_SECONDS,
			onRetry: ({ kind }, seconds) => print(`Open Cloud: ${kind}. Trying again in ${Math.ceil(seconds)} s.`),
		});
		return new Place(new Transport(settings, clock), ids.place);
	} catch (thrown) {
		throw new Failure(`Check ROBLOX_API_KEY and ROBLOX_BASE_URL: ${expected(thrown).message}`);
	}
}

/** Publishes `file` over the place. Each script then runs in that version, on a new Roblox server. */
export async function cloudEngine(place: Place, ids: PlaceIds, file: Uint8Array): Promise<Engine> {
	const version = await place.publish(file).catch((thrown: unknown) => {
		throw refusal("publish the test place", ids, thrown);
	});
	return {
		isLive: true,
		secondsPerPart: SECONDS_PER_PART,
		accessAdvice: "Roblox's data stores may be down. Try again later.",
		async run(script) {
			let outcome: TaskOutcome;
			try {
				outcome = await place.run(version, script);
			} catch (thrown) {
				return { output: [], problem: refusal(`run a task in version ${version}`, ids, thrown).message };
			}
			// The script returns its last line too, in case the log is incomplete.
			const returned = outcome.results.filter((result) => typeof result === "string");
			return { output: [...outcome.logs, ...returned], problem: describeError(outcome) };
		},
	};
}
