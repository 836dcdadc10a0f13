import { Address } from "../engine/address";
import { RawEntry, RawStore } from "../engine/engine";
import { CACHE_SECONDS } from "../shared/limits";
import { fail, isProblem } from "../engine/problem";
import { Call, isAnswered, Job, METHODS } from "../scheduler/call";
import { Lane } from "../scheduler/lane";
import { copyValue, meter, VISITS_PER_FRAME } from "../validation/copy";
import { Step, StepJob } from "../writes/draft";
import { Entry } from "../writes/entry";
import { countRead, readNeeds, readTypeOf, sendForEntry, sendRead } from "../writes/read";
import { isTiedToDraft, serveWrites } from "../writes/write";

interface GetJob extends StepJob {
	readonly cached: boolean;
}

function answerWith(lane: Lane, call: Call, step: Step, entry: Entry): void {
	const made = step(entry);
	if (isProblem(made)) return lane.scheduler.answer(call, fail(call.job.address, made));
	lane.scheduler.answer(call, { ok: true, value: (made as { answer: unknown }).answer, info: copyValue(entry.info) });
}

/** One read for all the gets at the front of a lane. One that comes later might predate it, so it waits for its own. */
function serveGets(lane: Lane, front: Call): void {
	if (isTiedToDraft(front)) return serveWrites(lane, front);
	if (lane.ready(front, readTypeOf(lane), readNeeds(lane)) === undefined) return;
	const calls = lane.leading((call) => call.job.serve === serveGets) as Call<GetJob>[];
	// A write whose reply was lost leaves the engine's cache behind the key.
	const cached = lane.now() - lane.history().changedAt > CACHE_SECONDS && calls.every((call) => call.job.cached);
	const reply = sendRead(lane, front, cached);

	let stopAt = meter.visited + VISITS_PER_FRAME;
	for (const call of calls) {
		if (meter.visited > stopAt) {
			lane.breathe();
			stopAt = meter.visited + VISITS_PER_FRAME;
		}
		if (isAnswered(call)) continue;
		if (reply.ok) answerWith(lane, call, call.job.step, reply.value);
		else lane.refuseIfFinal(call, reply.error);
	}
}

export function getJob(address: Address, step: Step, cached = false): Job {
	return identity<GetJob>({ address, method: METHODS.get, serve: serveGets, step, cached });
}

/** A read of one of the key's earlier versions. */
export function versionJob(address: Address, step: Step, ask: (store: RawStore, key: string) => RawEntry): Job {
	const serve = (lane: Lane, call: Call): void => {
		if (lane.ready(call, "StandardRead", readNeeds(lane)) === undefined) return;
		const reply = sendForEntry(lane, call, ask);
		if (!reply.ok) return lane.refuseIfFinal(call, reply.error);
		countRead(lane, reply.value);
		answerWith(lane, call, step, reply.value);
	};
	return { address, method: METHODS.inspect, serve };
}
