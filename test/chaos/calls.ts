import type { Outcome, Result } from "../../src";
import type { Host } from "./stage";

export const DEFAULT_TIMEOUT = 60;

/** One call as its caller saw it. Times are the world's. */
export interface Call {
	readonly host: Host;
	/** The key, as the trace and the module's own messages name it. */
	readonly subject: string;
	readonly label: string;
	readonly madeAt: number;
	readonly timeout: number;
	/** Whether it is meant to change the key, so that a shutdown has to save it or name it. */
	readonly saves: boolean;
	answeredAt?: number;
	result?: Result<unknown>;
	/** Whether its caller's script was destroyed before the answer. */
	isOrphaned?: boolean;
	/** The `resolve` calls that were given its error, in order. */
	readonly resolves: Call[];
}

/** The call that gave the last word on `call`. */
export function lastWord(call: Call): Call {
	return call.resolves[call.resolves.size() - 1] ?? call;
}

/** A caller whose server stopped before the answer knows as little as one who was told `unknown`. */
export function verdictOf(call: Call): "ok" | Outcome {
	const { result } = lastWord(call);
	if (result === undefined) return "unknown";
	return result.ok ? "ok" : result.error.outcome;
}

export function endOf(call: Call): number {
	return call.answeredAt ?? math.huge;
}

export function nameOf({ subject, label, host, madeAt }: Call): string {
	return "%s %s (server %d, %.2f s)".format(subject, label, host.server.id, madeAt);
}
