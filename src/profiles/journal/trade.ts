import { isProblem, Problem } from "../../engine/problem";
import { copyValue } from "../../validation/copy";
import { Resealed } from "../data/reseal";
import { WorkingCopy } from "../data/workingCopy";
import { MAX_TRADE_BYTES } from "./compose";
import { Journal } from "./journal";
import { Member, Trade } from "./member";

const NOT_READY = new Problem({
	kind: "unavailable",
	retryable: true,
	reason: "this server is moving the profile to a new journal after an outage, so nothing changed. Try again shortly.",
});

/** Why a trade was refused, and the side that it concerns. */
export interface Refusal {
	readonly side: Member;
	readonly problem: Problem;
}

function checkSize(journal: Journal, bytes: number): Problem | undefined {
	const waiting = journal.trades.reduce((sum, trade) => sum + trade.bytes, 0);
	if (bytes > MAX_TRADE_BYTES) {
		const reason = `the trade changes ${bytes} bytes of JSON, and the limit is ${MAX_TRADE_BYTES}. Trade less at a time.`;
		return new Problem({ kind: "invalidValue", code: 105, reason });
	}
	if (waiting + bytes <= MAX_TRADE_BYTES) return undefined;
	const reason = `trades of ${waiting} bytes are already waiting to be stored, so nothing changed. Try again shortly.`;
	return new Problem({ kind: "queueFull", retryable: true, reason });
}

/** Changes all sides in memory together. The journal's next write commits them, and then `onSettled` is told. */
export function beginTrade(
	journal: Journal,
	sides: readonly Member[],
	exchange: Callback,
	onSettled: Trade["onSettled"],
): Refusal | undefined {
	const closed = sides.find(({ copy }) => !copy.isOpen);
	// One write can commit only the sides whose locks name this journal.
	const stranger = sides.find((side) => !journal.slots.has(side.id));
	if (closed === undefined && stranger !== undefined) return { side: stranger, problem: NOT_READY };

	const copies = sides.map(({ copy }) => copy);
	const drafts = closed === undefined ? copies.map(({ state }) => copyValue(state.data)) : [];
	const returned = WorkingCopy.runCallback(copies, "trade", exchange, drafts);
	if (isProblem(returned)) return { side: closed ?? sides[0], problem: returned };

	const proposals: Resealed[] = [];
	let bytes = 0;
	for (const index of $range(0, sides.size() - 1)) {
		const proposed = copies[index].propose(drafts[index], true);
		if (isProblem(proposed)) return { side: sides[index], problem: proposed };
		proposals.push(proposed);
		for (const difference of proposed.differences) bytes += difference.bytes;
	}
	const problem = checkSize(journal, bytes);
	if (problem !== undefined) return { side: sides[0], problem };

	const committed = sides.map((side, index) => {
		const { copy } = side;
		copy.beforeTrades.push(copy.state);
		copy.commit(proposals[index]);
		return { slot: journal.slots.get(side.id)!, unsaved: copy.unsaved() };
	});
	journal.trades.push({ sides: committed, bytes, onSettled });
	journal.writeNow();
	return undefined;
}
