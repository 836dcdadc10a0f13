import { Address, describeAddress } from "../engine/address";
import { isProblem } from "../engine/problem";
import { Result } from "../shared/result";
import { Call, METHODS, Priority } from "../scheduler/call";
import { writeJob } from "../stores/keyed";
import { sizeOf } from "../validation/values";
import { Step } from "../writes/draft";
import { STANDARD } from "../writes/protocol";
import { Lock, ProfileRecord } from "../shared/profileFormat";
import { Hub } from "./hub";
import { seal } from "./shape";
import { autosaveInterval, isOversize } from "./timing";

const SHORT_BUDGET = 5;
const LOW_PRIORITY_SECONDS = 5;
/** With the key's metadata, which may count towards its throughput too. */
const LOCK_BYTES = 500;

/** One session's claim on one key. */
export interface Claim {
	readonly hub: Hub;
	readonly address: Address;
	readonly session: string;
	readonly autosaveSeconds: number;
	/** The game's thread that asked. If the game cancels it, nobody is left to release the profile. */
	readonly caller: thread;
}

/** The lock to write with `record`. It tells waiting servers how long a silence may last. */
export function makeLock(
	{ hub, address, session, autosaveSeconds }: Claim,
	record: ProfileRecord,
	writes: number,
): Lock {
	const { dispatcher, platform, monitor } = hub.scheduler;
	// Sealed data knows its size, so only what is around it has to be encoded.
	const sealed = seal(record.data);
	const bytes =
		(isProblem(sealed) ? 0 : sealed.bytes) + sizeOf(platform, { ...record, data: undefined }) + LOCK_BYTES;
	if (isOversize(bytes)) {
		const subject = describeAddress(address);
		monitor.warn("oversize", `${subject} is over 2 MB, so Roblox can save it only once a minute. Store less.`);
	}
	const budgetIsShort = dispatcher.budgets.StandardWrite.spare() < SHORT_BUDGET;
	const interval = autosaveInterval(autosaveSeconds, bytes, budgetIsShort);
	return { server: hub.server, session, writes, interval, at: platform.unixTime() };
}

/**
 * Queues a step with no deadline, so that a lock is never left in doubt. A session has one such call at a time, and
 * once it may hold the lock, a full queue must not turn that call away.
 */
export function submitStep({ hub, address }: Claim, step: Step, priority: Priority, mayHoldLock: boolean): Call {
	const job = { ...writeJob(address, METHODS.update, STANDARD, step), ignoresQueueLimit: mayHoldLock };
	return hub.scheduler.submit(job, { timeout: math.huge, priority });
}

/** A low call gives way for a while only: a game that always has other calls waiting would never save its players. */
export function awaitStep<T>(call: Call): Result<T> {
	if (call.answer.wait(LOW_PRIORITY_SECONDS) === undefined) call.lane.scheduler.hurry(call, "normal");
	return call.answer.wait() as Result<T>;
}
