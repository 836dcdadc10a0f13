import { RawEntry, RawStore, Reply } from "../engine/engine";
import { RequestType } from "../shared/limits";
import { Call } from "../scheduler/call";
import { Lane, Needs } from "../scheduler/lane";
import { sizeOf } from "../validation/values";
import { Snapshot, toSnapshot } from "./entry";

/** Longer than any late commit that we plan for. See the guarantees page for what lands later still. */
export const LATE_COMMIT_SECONDS = 20;

export function readTypeOf(lane: Lane): RequestType {
	return lane.address.ordered ? "OrderedRead" : "StandardRead";
}

/** When the key's read throughput has room for its value again. */
export function readNeeds(lane: Lane, notBefore = -math.huge, because?: string): Needs {
	const history = lane.history();
	const fitsAt = history.reads.fitsAt(lane.now(), history.valueBytes);
	if (fitsAt <= notBefore) return { notBefore, because };
	return { notBefore: fitsAt, because: "the key's read throughput of 25 MB a minute" };
}

/** Counts a read against the key's throughput. A version is measured once, however often it is read. */
export function countRead(lane: Lane, { value, info }: Snapshot): void {
	const history = lane.history();
	if (info === undefined || info.version !== history.measuredVersion) {
		history.valueBytes = sizeOf(lane.scheduler.platform, value);
		history.measuredVersion = info?.version;
	}
	history.reads.add(lane.now(), history.valueBytes);
}

/** Spends the lane's permit on an engine call that gives a value and its info. */
export function sendForEntry(lane: Lane, call: Call, ask: (store: RawStore, key: string) => RawEntry): Reply<Snapshot> {
	let abandoned = false;
	const reply = lane.send(call, () => {
		const [value, info] = ask(lane.scheduler.engine.open(lane.address), lane.address.key!);
		// The engine caches this reply, however many newer writes it has missed.
		if (abandoned) lane.history().changedAt = lane.now();
		return toSnapshot(value, info);
	});
	abandoned = true;
	return reply;
}

/** One attempt to read the key, past the engine's cache unless `cached`. The lane must hold a read permit. */
export function sendRead(lane: Lane, call: Call, cached = false): Reply<Snapshot> {
	const { engine } = lane.scheduler;
	const reply = sendForEntry(lane, call, (store, key) => store.GetAsync(key, cached ? undefined : engine.uncached()));
	// An answer in no time came from the cache, which is free.
	const wasHit = cached && lane.now() - lane.sentAt < 0.005;
	if (reply.ok && !wasHit) countRead(lane, reply.value);
	return reply;
}
