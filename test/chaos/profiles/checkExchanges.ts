import { endOf, lastWord, nameOf, verdictOf } from "../calls";
import { Findings, Rule } from "../findings";
import { Confirmation, EntryCall, History, receiptOf } from "./history";
import { Moment, Timeline } from "./timeline";

/** What a caller was told is stored was in the log by then. */
export function checkConfirmed(
	findings: Findings,
	timeline: Timeline,
	rule: Rule,
	{ subject, entry, at }: Confirmation,
): void {
	if (timeline.hadBy(subject, entry, at)) return;
	findings.report(rule, "%s: %s was confirmed at %.2f s, and was not stored".format(subject, entry, at));
}

function checkVerdict(findings: Findings, rule: Rule, call: EntryCall, storedAt: number | undefined): void {
	const verdict = verdictOf(call);
	if (verdict === "ok" && (storedAt ?? math.huge) > endOf(lastWord(call))) {
		findings.report(rule, `${nameOf(call)} answered ok, and was not stored`);
	} else if (verdict === "notApplied" && storedAt !== undefined) {
		findings.report(rule, `${nameOf(call)} was called notApplied, and was stored`);
	}
}

export function checkSend(findings: Findings, timeline: Timeline, call: EntryCall): void {
	const first = timeline.of(call.subject).find(({ inbox }) => inbox.includes(call.entry));
	// An erasure by the same server can be folded into one commit behind it.
	const isFoldedAway = ({ commit, record }: Moment) =>
		record.erased &&
		record.data === undefined &&
		commit.server === call.host.server.id &&
		commit.sentAt >= call.madeAt;
	const erasure = verdictOf(call) === "ok" ? timeline.of(call.subject).find(isFoldedAway) : undefined;
	checkVerdict(findings, "messagesOnce", call, (first ?? erasure)?.commit.time);
}

/** Promise 8: one and the same commit gives every side its part, so no crash can come between them. */
export function checkTrade(findings: Findings, timeline: Timeline, call: History["trades"][number]): void {
	const arrivals = call.sides.mapFiltered((subject) => timeline.arrivals(subject, call.entry)[0]);
	const isWhole = arrivals.size() === call.sides.size() && arrivals.every(({ index }) => index === arrivals[0].index);
	if (!arrivals.isEmpty() && !isWhole)
		findings.report("tradesWhole", `${nameOf(call)} did not reach all its sides at once`);
	checkVerdict(findings, "tradesWhole", call, arrivals[0]?.commit.time);
}

/** Promise 9: a gift arrives only once it is paid for, and then it always does, unless an erasure takes it. */
export function checkGift(
	findings: Findings,
	timeline: Timeline,
	history: History,
	call: History["gifts"][number],
): void {
	const paidAt = timeline.arrivals(call.subject, call.entry)[0]?.commit.time as number | undefined;
	checkVerdict(findings, "giftsOnce", call, paidAt);
	const receipt = receiptOf(call.entry);
	const arrival = timeline.of(call.to).find(({ inbox }) => inbox.includes(receipt));
	if (arrival !== undefined && arrival.commit.time < (paidAt ?? math.huge)) {
		findings.report("giftsOnce", `${nameOf(call)} arrived before it was paid for`);
	}
	const mayBeErased = history.support.some(
		({ is, subject }) => is === "erase" && [call.subject, call.to].includes(subject),
	);
	if (paidAt !== undefined && !mayBeErased && timeline.arrivals(call.to, receipt).isEmpty()) {
		findings.report("giftsOnce", `${nameOf(call)} was paid for, and never arrived`);
	}
}

/** In the end every item has exactly one owner. */
export function checkItems(
	findings: Findings,
	timeline: Timeline,
	subjects: readonly string[],
	items: readonly string[],
): void {
	for (const item of items) {
		const owners = subjects.filter((subject) => timeline.latest(subject)?.record.data?.items[item] === true);
		if (owners.size() !== 1) findings.report("tradesWhole", `item ${item} ends with ${owners.size()} owners`);
	}
}
