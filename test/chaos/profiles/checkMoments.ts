import { endOf, nameOf, verdictOf } from "../calls";
import { Exception, Findings, Rule } from "../findings";
import { History } from "./history";
import { isTaking, JOURNALS, Moment, Timeline } from "./timeline";

/** Entries that a load adds: those of the planted record or the old library, and one for each migration. */
const FROM_LOADS = ["old", "imported", "v1", "v2"];
const RULES: Record<string, Rule | undefined> = {
	p: "purchasesOnce",
	m: "messagesOnce",
	r: "giftsOnce",
	t: "tradesWhole",
};

export function ruleFor(entry: string): Rule {
	return RULES[entry.sub(1, 1)] ?? "savesKept";
}

function isErasure(moment: Moment): boolean {
	return isTaking(moment) && moment.record.data === undefined;
}

/** The call of `restore` or `erase` that the commit belongs to, if any. */
export function findSupport({ support }: History, subject: string, moment: Moment): History["support"] {
	const { commit, entries } = moment;
	const isRestore = entries[0] === "old" && entries.every((entry) => FROM_LOADS.includes(entry));
	if (!isTaking(moment) || !(isErasure(moment) || isRestore)) return [];
	return support.filter(
		(call) =>
			call.subject === subject &&
			call.is === (isRestore ? "restore" : "erase") &&
			call.host.server.id === commit.server &&
			call.madeAt <= commit.sentAt &&
			(endOf(call) >= commit.sentAt || verdictOf(call) === "unknown"),
	);
}

/** The write that created the key was made again, straight after another server had removed the key. */
function excuseFirstWrite({ commit, before }: Moment): Exception | undefined {
	let first = before!;
	while (first.before !== undefined) first = first.before;
	const isAfterRemoval = before!.commit.json === undefined && before!.commit.server !== commit.server;
	return isAfterRemoval && first.commit.json === commit.json ? "firstWriteRace" : undefined;
}

function checkLock(findings: Findings, where: string, moment: Moment, owners: Map<string, number>): void {
	const { commit, record, before, journalBefore, entries } = moment;
	const [was, lock] = [before?.record.lock, record.lock];
	if (isTaking(moment)) {
		if (owners.has(lock!.session))
			findings.report("oneWriter", `${where} brought back a lock that had ended`, excuseFirstWrite(moment));
		owners.set(lock!.session, commit.server);
		// One commit can fold a server's release and its next load.
		const isOwn = owners.get(was?.session ?? "") === commit.server;
		const isFree =
			was === undefined || isOwn || journalBefore?.sealed || journalBefore?.entries.get(was.session)?.released;
		if (!isFree) findings.report("oneWriter", `${where} took a lock that was neither released nor sealed`);
		return;
	}
	const isHoldersWork =
		entries.size() > (before?.entries.size() ?? math.huge) || (was !== undefined && lock === undefined);
	if (isHoldersWork && owners.get(was?.session ?? "") !== commit.server && commit.json !== undefined) {
		findings.report("oneWriter", `${where} changed the profile without the lock`);
	}
}

/** What a load would find only ever grows, holds nothing twice, and grows only by the lock's holder. */
export function checkMoments(findings: Findings, timeline: Timeline, history: History, subject: string): void {
	const owners = new Map<string, number>();
	let seen = new Set<string>();
	for (const moment of timeline.of(subject)) {
		const { commit, before, entries, inbox } = moment;
		const key = commit.store === JOURNALS ? "journal commit" : "commit";
		const where = "%s: server %d's %s at %.2f s".format(subject, commit.server, key, commit.time);
		checkLock(findings, where, moment, owners);

		const present = new Set<string>();
		for (const entry of [...entries, ...inbox]) {
			if (present.has(entry)) return findings.report(ruleFor(entry), `${where} holds ${entry} twice`);
			present.add(entry);
		}
		const isSupport = !findSupport(history, subject, moment).isEmpty();
		const isGone = commit.json === undefined && commit.store !== JOURNALS;
		// An erasure forgets the purchases and gifts too, so one that is still open comes again.
		if (isGone || (isSupport && isErasure(moment))) seen = new Set(seen.has("imported") ? ["imported"] : []);
		const old = before?.entries ?? [];
		const dropped = isSupport ? undefined : old.find((entry, index) => entries[index] !== entry);
		const isLateRemoval = isGone && commit.time - commit.sentAt > 20;
		if (dropped !== undefined)
			findings.report("savesKept", `${where} rolled back ${dropped}`, isLateRemoval ? "lateRemoval" : undefined);
		const lost = isGone || isErasure(moment) ? undefined : before?.inbox.find((entry) => !present.has(entry));
		if (lost !== undefined) findings.report(ruleFor(lost), `${where} dropped ${lost} from the inbox`);

		for (const entry of entries) {
			const mayRecur = FROM_LOADS.includes(entry) && entry !== "imported";
			if (seen.has(entry) && !old.includes(entry) && !mayRecur)
				findings.report(ruleFor(entry), `${where} brought back ${entry}`);
			seen.add(entry);
		}
	}
}

/** `restore` and `erase` tell the truth, and an erasure leaves nothing of the player's in any journal. */
export function checkSupport(
	findings: Findings,
	timeline: Timeline,
	history: History,
	call: History["support"][number],
): void {
	const { subject } = call;
	const own = timeline.of(subject).filter((moment) => findSupport(history, subject, moment).includes(call));
	if (verdictOf(call) !== "ok") return;
	const done = own.filter(({ commit }) => commit.time <= endOf(call))[0] as Moment | undefined;
	if (done === undefined) return findings.report("atMostOnce", `${nameOf(call)} answered ok, and did nothing`);
	if (call.is !== "erase") return;
	const earlier = timeline.of(subject).filter(({ index }) => index < done.index);
	for (const [id, commits] of timeline.journals) {
		const { entries } = commits[commits.size() - 1].value ?? {};
		if (!earlier.some(({ record }) => entries?.get(record.lock?.session ?? "")?.differences.isEmpty() === false))
			continue;
		findings.report("erased", `${nameOf(call)} left the player's data in the journal ${id}`);
	}
}
