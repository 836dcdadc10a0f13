import { connect, Server } from "../../src/testing";
import { PATIENCE_SECONDS, raiseLimit, retry } from "../careful";
import type { WriterName } from "../figures";

export const STORE = "Bench";

type Transform = (old: number | undefined) => number;

/** Yields until the update has succeeded or been given up. */
export type Writer = (key: string, transform: Transform) => void;

function safe(server: Server): Writer {
	const store = connect(server).getStore<number>(STORE);
	return (key, transform) => store.update(key, transform);
}

/** `UpdateAsync` on a server that, as it closes, raises its rate limits and stays up until every call has returned. */
class Baseline {
	public isClosing = false;
	private pending = 0;
	private inFlight = 0;
	private readonly line: thread[] = [];

	public constructor(private readonly server: Server) {
		server.platform.bindToClose(() => {
			this.isClosing = true;
			raiseLimit(server, "StandardRead");
			raiseLimit(server, "StandardWrite");
			while (this.pending > 0) server.task.wait();
		});
	}

	public holdingShutdown(write: Writer): Writer {
		return (key, transform) => {
			this.pending += 1;
			write(key, transform);
			this.pending -= 1;
		};
	}

	/** It waits its turn for budget, so that the engine's short queue drops nothing, and throws as `UpdateAsync` does. */
	public update(key: string, transform: Transform): void {
		const { DataStoreService: service, platform, task: tasks } = this.server;
		const deadline = platform.clock() + PATIENCE_SECONDS;
		if (this.line.push(coroutine.running()) > 1) coroutine.yield();
		const hasBudget = () =>
			service.GetRequestBudgetForRequestType(Enum.DataStoreRequestType.StandardWrite) > this.inFlight;
		while (!hasBudget() && platform.clock() < deadline) tasks.wait();
		this.line.shift();
		if (!this.line.isEmpty()) tasks.defer(this.line[0]);
		assert(hasBudget(), "no budget");
		this.inFlight += 1;
		const [ok, problem] = pcall(() =>
			service.GetDataStore(STORE).UpdateAsync<number, number>(key, (old) => $tuple(transform(old))),
		);
		this.inFlight -= 1;
		if (!ok) error(problem, 0);
	}
}

function plain(server: Server): Writer {
	const baseline = new Baseline(server);
	return baseline.holdingShutdown((key, transform) => pcall(() => baseline.update(key, transform)));
}

interface Waiting {
	readonly transform: Transform;
	readonly caller: thread;
}

/** A queue for each key, with retries. Each request takes up to `batchSize` of the updates that wait. */
function queued(server: Server, batchSize: number): Writer {
	const baseline = new Baseline(server);
	const queues = new Map<string, Waiting[]>();
	const drain = (key: string, queue: Waiting[]) => {
		while (!queue.isEmpty()) {
			let taken = 1;
			const fold: Transform = (old) => {
				taken = math.min(batchSize, queue.size());
				for (const index of $range(0, taken - 1)) old = queue[index].transform(old);
				return old!;
			};
			retry(
				server,
				() => baseline.update(key, fold),
				() => baseline.isClosing,
			);
			for (const _ of $range(1, taken)) server.task.spawn(queue.shift()!.caller);
		}
		queues.delete(key);
	};
	return baseline.holdingShutdown((key, transform) => {
		const queue = queues.get(key) ?? [];
		if (!queues.has(key)) server.task.defer(drain, key, queue);
		queues.set(key, queue);
		queue.push({ transform, caller: coroutine.running() });
		coroutine.yield();
	});
}

export const WRITERS: Record<WriterName, (server: Server) => Writer> = {
	safe,
	plain,
	retries: (server) => queued(server, 1),
	batches: (server) => queued(server, math.huge),
};
