//!native
//!optimize 2
import { Difference } from "../../shared/journalFormat";
import { Found } from "./reseal";

/** A difference, and about the size of its JSON. */
export interface Line {
	readonly difference: Difference;
	readonly bytes: number;
	/** The log's own mark, until it next drops such lines. */
	isOverwritten: boolean;
}

interface Node {
	/** Those at this path, and those below it that a splice here has since moved. */
	lines: Line[];
	children?: Map<string | number, Node>;
}

export function toLine(revision: number, { path, value, bytes, position, removed }: Found): Line {
	if (position === undefined) return { difference: [revision, path, value], bytes, isOverwritten: false };
	return { difference: [revision, path, position, removed!, value as unknown[]], bytes, isOverwritten: false };
}

/**
 * A session's differences since its last save, less those that a later one has overwritten. A value that changes and
 * then changes back still has its line, so the log is right on top of any save in between, confirmed or not.
 */
export class ChangeLog {
	public bytes = 0;
	private order: Line[] = [];
	private overwrittenCount = 0;
	private root: Node = { lines: [] };

	public add(line: Line): void {
		let node = this.root;
		for (const key of line.difference[1]) {
			const children = (node.children ??= new Map());
			node = children.get(key) ?? children.set(key, { lines: [] }).get(key)!;
		}
		this.gatherBelow(node, node.lines);
		node.children = undefined;
		const isSplice = line.difference[3] !== undefined;
		if (!isSplice) {
			for (const old of node.lines) {
				old.isOverwritten = true;
				this.bytes -= old.bytes;
			}
			this.overwrittenCount += node.lines.size();
			node.lines.clear();
		}
		node.lines.push(line);
		this.order.push(line);
		this.bytes += line.bytes;
		if (this.overwrittenCount > 16 + this.order.size() / 2) this.compact();
	}

	/** The lines in order, in an array of their own. */
	public lines(): readonly Line[] {
		this.compact();
		return table.clone(this.order);
	}

	public dropUpTo(revision: number): void {
		const kept = this.lines().filter(({ difference }) => difference[0] > revision);
		this.order = [];
		this.root = { lines: [] };
		this.bytes = 0;
		for (const line of kept) this.add(line);
	}

	private gatherBelow({ children }: Node, into: Line[]): void {
		if (children === undefined) return;
		for (const [, child] of children) {
			for (const line of child.lines) into.push(line);
			this.gatherBelow(child, into);
		}
	}

	private compact(): void {
		if (this.overwrittenCount === 0) return;
		// In place, as every write of the journal does this for every busy profile.
		const { order } = this;
		let kept = 0;
		for (const line of order) if (!line.isOverwritten) order[kept++] = line;
		for (const _ of $range(1, this.overwrittenCount)) order.pop();
		this.overwrittenCount = 0;
	}
}
