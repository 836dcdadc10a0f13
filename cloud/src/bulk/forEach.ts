import { eachLimit } from "async";
import { CloudError } from "../errors";

/** How a long command tells of its progress, and learns that it is to stop. */
export interface Watcher {
	readonly concurrency: number;
	readonly signal: AbortSignal;
	/** There are this many entries to visit, or more unless the count is `final`. */
	expect(total: number, final: boolean): void;
	advance(): void;
	problem(key: string, error: CloudError): void;
}

export interface Visitor<Item> {
	visit(key: string, item: Item): Promise<void>;
	/** Told of each `CloudError` that `visit` throws, as the watcher is. */
	failed(error: CloudError, key: string): void;
}

/** After this many failures in a row the fault is not in the entries, and going on would only spend the budget. */
const MAX_OUTAGE = 5;

function isOutage({ kind, outcome, cause }: CloudError): boolean {
	// An unconfirmed write with no cause was read without trouble; its trail just proves nothing.
	if (outcome === "unknown") return cause !== undefined;
	return kind === "unavailable" || kind === "timeout" || kind === "throttled";
}

/** Visits each entry. If it has to stop early, it lets the visits in flight finish, and resolves to the reason. */
export async function forEachEntry<Item>(
	entries: AsyncIterable<readonly [string, Item]> | Iterable<readonly [string, Item]>,
	watcher: Watcher,
	visitor: Visitor<Item>,
): Promise<string | undefined> {
	let stopped: string | undefined;
	let crash: { thrown: unknown } | undefined;
	let outage = 0;

	async function* untilStopped() {
		for await (const entry of entries) {
			if (watcher.signal.aborted) stopped ??= "it was interrupted";
			if (stopped || crash) return;
			yield entry;
		}
	}

	await eachLimit(untilStopped(), watcher.concurrency, async ([key, item]) => {
		try {
			await visitor.visit(key, item);
			outage = 0;
		} catch (thrown) {
			if (!(thrown instanceof CloudError)) return void (crash ??= { thrown });
			visitor.failed(thrown, key);
			watcher.problem(key, thrown);
			outage = isOutage(thrown) ? outage + 1 : 0;
			if (thrown.kind === "accessDenied") stopped ??= "access was denied";
			if (outage >= MAX_OUTAGE) stopped ??= `${MAX_OUTAGE} entries in a row could not be reached`;
		}
		watcher.advance();
	});
	if (crash) throw crash.thrown;
	return stopped;
}
