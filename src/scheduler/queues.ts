import { Problem } from "../engine/problem";
import { Call, QueueName } from "./call";

const DEFAULT_LIMIT = 1000;

function queueOf({ address, method }: Call): QueueName {
	if (address.ordered) return method.writes ? "orderedSet" : "orderedGet";
	return method.writes ? "set" : "get";
}

/** The four bounded queues that mirror the engine's. Lanes keep the order, so these only count. */
export class Queues {
	public limit = DEFAULT_LIMIT;
	public readonly depths: Record<QueueName, number> = { get: 0, set: 0, orderedGet: 0, orderedSet: 0 };

	public checkRoom(call: Call): Problem | undefined {
		const queue = queueOf(call);
		if (this.depths[queue] < this.limit || call.isInternal) return undefined;
		const reason = `${this.depths[queue]} calls already wait in the ${queue} queue. Make fewer calls, or raise queueLimit.`;
		return new Problem({ kind: "queueFull", reason, retryable: true, code: call.method.overflowCode });
	}

	public setQueued(call: Call, isQueued: boolean): void {
		if (call.isQueued === isQueued) return;
		call.isQueued = isQueued;
		this.depths[queueOf(call)] += isQueued ? 1 : -1;
	}
}
