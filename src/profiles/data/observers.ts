import { Monitor } from "../../scheduler/monitor";
import { Threads } from "../../engine/threads";
import { Path } from "../../shared/journalFormat";
import { isSameValue } from "./isSameValue";
import { Found } from "./reseal";

interface Observer {
	readonly callback: (value: unknown, previous: unknown) => void;
	isConnected: boolean;
}

/** The observers of one path, and the way to those of longer ones. */
interface Node {
	observers: readonly Observer[];
	readonly children: Map<string | number, Node>;
	/** The change that it was last told of. */
	toldAt: number;
}

function newNode(): Node {
	return { observers: [], children: new Map(), toldAt: 0 };
}

export function childOf(value: unknown, key: string | number): unknown {
	return typeIs(value, "table") ? (value as Map<unknown, unknown>).get(key) : undefined;
}

/**
 * Tells the game of changes to a profile's data: at the end of the frame, in order, and each callback in a thread of
 * its own. Only the paths that a change touches are looked at, so observers of other paths cost nothing.
 */
export class Observers {
	private root?: Node;
	private queue: (() => void)[] = [];
	private changes = 0;
	private isDelivering = false;
	private isClosed = false;

	public constructor(
		private readonly threads: Threads,
		private readonly monitor: Monitor,
	) {}

	/** Returns a function that disconnects the callback. Given `data`, it also calls back now with what is there. */
	public add(path: Path, callback: Observer["callback"], data?: object): () => void {
		const observer = { callback, isConnected: true };
		const way = table.clone(path);
		if (!this.isClosed) {
			let node = (this.root ??= newNode());
			for (const key of way) node = node.children.get(key) ?? node.children.set(key, newNode()).get(key)!;
			node.observers = [...node.observers, observer];
		}
		if (data !== undefined) {
			let value: unknown = data;
			for (const key of way) value = childOf(value, key);
			this.monitor.runListenerNow(() => callback(value, undefined));
		}
		return () => {
			observer.isConnected = false;
			if (this.root !== undefined) prune(this.root, way, 0);
		};
	}

	/** With no `differences`, anything may have changed. */
	public tell(before: object, after: object, differences?: readonly Found[]): void {
		const { root } = this;
		if (root === undefined) return;
		this.changes += 1;
		if (differences === undefined) return this.tellAll(root, before, after);
		for (const { path } of differences) {
			let [node, old, value]: [Node | undefined, unknown, unknown] = [root, before, after];
			// A difference's path starts with the record's field.
			for (let depth = 1; depth < path.size() && node !== undefined; depth++) {
				const key = path[depth];
				this.tellOne(node, old, value);
				node = node.children.get(key);
				old = childOf(old, key);
				value = childOf(value, key);
			}
			if (node !== undefined) this.tellAll(node, old, value);
		}
	}

	/** Lets go of every callback. Changes that have been made are still delivered. */
	public close(): void {
		this.isClosed = true;
		this.root = undefined;
	}

	private tellAll(node: Node, old: unknown, value: unknown): void {
		if (old === value) return;
		this.tellOne(node, old, value);
		for (const [key, child] of node.children) this.tellAll(child, childOf(old, key), childOf(value, key));
	}

	private tellOne(node: Node, old: unknown, value: unknown): void {
		if (node.observers.isEmpty() || node.toldAt === this.changes || isSameValue(old, value)) return;
		node.toldAt = this.changes;
		if (this.queue.isEmpty()) {
			// What a listener changes is told in the next frame, so one that always edits cannot stop the server.
			if (this.isDelivering) this.threads.delay(0, () => this.deliver());
			else this.threads.defer(() => this.deliver());
		}
		for (const observer of node.observers) {
			this.queue.push(() => {
				if (observer.isConnected) observer.callback(value, old);
			});
		}
	}

	private deliver(): void {
		const { queue } = this;
		this.queue = [];
		this.isDelivering = true;
		for (const call of queue) this.monitor.runListenerNow(call);
		this.isDelivering = false;
	}
}

/** Drops the disconnected observers at `way`, and the nodes that led only to them. Returns whether `node` is empty. */
function prune(node: Node, way: Path, depth: number): boolean {
	const child = depth < way.size() ? node.children.get(way[depth]) : undefined;
	if (depth === way.size()) node.observers = node.observers.filter(({ isConnected }) => isConnected);
	if (child !== undefined && prune(child, way, depth + 1)) node.children.delete(way[depth]);
	return node.observers.isEmpty() && node.children.isEmpty();
}
