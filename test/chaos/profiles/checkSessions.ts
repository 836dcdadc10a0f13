import { Exception, Findings } from "../findings";
import { Host, Stage } from "../stage";
import { History, Session } from "./history";
import { isTaking, JournalCommit, Moment, Timeline } from "./timeline";

// The checker keeps its own copies of the documented figures, so that a change to the module's cannot move them.
const SILENCE_SECONDS = 4.5;
const NUDGES_IN_A_SILENCE = 3;
/** A request that hangs is reported only when the module gives up on it. */
const PATIENCE_SECONDS = 20;
const FAILURES_IN_A_SHUTDOWN = 4;

function isWithin(from: number, to: number): (at: number) => boolean {
	return (at) => at >= from && at <= to;
}

function hadOutage(stage: Stage, host: Host, from: number, to: number): boolean {
	return stage.outages.some(
		(it) => (it.host ?? host) === host && it.scope !== "messaging" && it.from <= to && it.to >= from,
	);
}

/** The commits that took the session's lock and that ended it. */
function findLock(timeline: Timeline, { subject, host, loadedAt }: Session): [taking: Moment, ending?: Moment] {
	const moments = timeline.of(subject);
	const taking = moments
		.filter((it) => isTaking(it) && it.commit.server === host.server.id && it.commit.time <= loadedAt)
		.pop()!;
	const { session } = taking.record.lock!;
	return [taking, moments.find(({ index, record }) => index > taking.index && record.lock?.session !== session)];
}

/** The seal of a journal that the session's lock named. */
function findSeal(timeline: Timeline, session: Session): { seal: JournalCommit; commits: JournalCommit[] } | undefined {
	const [taking] = findLock(timeline, session);
	const own = timeline
		.of(session.subject)
		.filter(({ record }) => record.lock?.session === taking.record.lock!.session);
	for (const index of $range(own.size() - 1, 0, -1)) {
		const commits = timeline.journals.get(own[index].record.lock!.journal) ?? [];
		const seal = commits.find(({ value }) => value?.sealed === true);
		if (seal !== undefined) return { seal, commits };
	}
	return undefined;
}

/**
 * The documented exception, clause by clause: for the whole silence before the seal no write of the holder's journal
 * landed, the sealing server went on nudging it and heard no answer, and any change that was due met a failure.
 */
function excuseCutOff(stage: Stage, timeline: Timeline, session: Session, changedAt: number): Exception | undefined {
	const found = findSeal(timeline, session);
	if (found === undefined) return undefined;
	const { host, interval } = session;
	const { sentAt, server } = found.seal.commit;
	const sealer = stage.hosts.find((other) => other.server.id === server)!;
	const decidedAt = math.min(sentAt, sealer.sealsTried.get(found.seal.commit.key) ?? math.huge);
	const inSilence = isWithin(decidedAt - SILENCE_SECONDS, decidedAt);
	const holder = findLock(timeline, session)[0].record.lock!.server;
	if (found.commits.some(({ commit }) => commit.server === host.server.id && inSilence(commit.time)))
		return undefined;
	if (sealer.answers.some(({ from, at }) => from === holder && inSilence(at))) return undefined;
	if (sealer.nudges.filter(({ to, at }) => to === holder && inSilence(at)).size() < NUDGES_IN_A_SILENCE)
		return undefined;

	const wasDue = changedAt + interval + 8 * stage.world.settings.latency < decidedAt;
	const wasFailing = host.setbacks.some(isWithin(changedAt, decidedAt + PATIENCE_SECONDS)) || stage.climate.scarce;
	return !wasDue || wasFailing || hadOutage(stage, host, changedAt, decidedAt) ? "holderCutOff" : undefined;
}

/** The key was named, and the server kept trying to the end with nothing of the profile's getting through. */
function excuseShutdown(
	stage: Stage,
	timeline: Timeline,
	{ host, subject }: Session,
	changedAt: number,
): Exception | undefined {
	const [from, to] = [math.max(changedAt, host.closingAt!), host.closingAt! + host.server.shutdownSeconds!];
	const failures = host.setbacks.filter(isWithin(from, to)).size();
	const isLastToLand = ({ commit }: Moment) => commit.server === host.server.id && commit.sentAt > to - 1;
	const keptFailing = failures >= FAILURES_IN_A_SHUTDOWN || hadOutage(stage, host, to - 2, to);
	const wasInVain = host.server.shutdownSeconds! >= 29 && keptFailing && !timeline.of(subject).some(isLastToLand);
	return host.unsaved.has(subject) && wasInVain ? "failedShutdown" : undefined;
}

/** A change that a profile accepted is stored in the end, and the game is told the truth if it is not. */
function checkProgress(stage: Stage, findings: Findings, timeline: Timeline, session: Session): void {
	const { host, subject, changes, endings, interval } = session;
	const lost = changes.find(({ entry }) => timeline.arrivals(subject, entry).isEmpty());
	if (lost === undefined) return;
	const message = "%s: server %d lost %s, made at %.2f s".format(subject, host.server.id, lost.entry, lost.at);
	if (endings[0]?.ok) return findings.report("lifeCycle", `${message}, and said that the final save was stored`);

	const cutOff = excuseCutOff(stage, timeline, session, lost.at);
	if (cutOff !== undefined) return findings.report("savesKept", message, cutOff);
	if (host.crashedAt !== undefined && endings.isEmpty()) {
		const isQuiet = stage.climate.weather === "calm" && !stage.climate.scarce && !stage.hasLargeValues;
		if (isQuiet && host.crashedAt - lost.at > interval + 1.5)
			findings.report("savesKept", `${message}, long before its crash`);
		return;
	}
	if (host.closingAt === undefined || (findSeal(timeline, session)?.seal.commit.time ?? math.huge) < host.closingAt) {
		return findings.report("savesKept", message);
	}
	findings.report("shutdown", `${message}, at a shutdown`, excuseShutdown(stage, timeline, session, lost.at));
}

/** Each session ends once, for a reason that the run bears out, and after one `onLeaving`. */
function checkEnding(findings: Findings, timeline: Timeline, history: History, session: Session): void {
	const { host, subject, reasons, endings, leavings, loadedAt } = session;
	const report = (what: string) =>
		findings.report(
			"lifeCycle",
			"%s: server %d's session from %.2f s %s".format(subject, host.server.id, loadedAt, what),
		);
	if (reasons.size() > 1 || endings.size() > 1 || leavings > 1) return report("ended more than once");
	if (reasons.isEmpty() || endings.isEmpty()) return host.crashedAt === undefined ? report("never ended") : undefined;

	const [{ reason, at }] = reasons;
	const [, ending] = findLock(timeline, session);
	const isTrue = {
		released: (session.givenUpAt ?? math.huge) <= at,
		shutdown: (host.closingAt ?? math.huge) <= at,
		handedOver: history.claims.filter((claim) => claim.subject === subject && claim.at <= at).size() > 1,
		lockLost: (findSeal(timeline, session)?.seal.commit.time ?? ending?.commit.time ?? math.huge) <= at,
	};
	if (!isTrue[reason]) report(`gave the false reason ${reason}`);
	if (session.isTracked && reason !== "lockLost" && leavings === 0) report("skipped onLeaving");
}

export function checkSession(
	stage: Stage,
	findings: Findings,
	timeline: Timeline,
	history: History,
	session: Session,
): void {
	checkProgress(stage, findings, timeline, session);
	checkEnding(findings, timeline, history, session);
}

/** Only its holder removes a journal, and one that closes with nothing in its way does. */
export function checkJournals(stage: Stage, findings: Findings, timeline: Timeline): void {
	for (const [id, commits] of timeline.journals) {
		const beat = commits.find(({ value }) => value !== undefined && value.beat > 0 && !value.sealed);
		const host = stage.hosts.find(({ server }) => server.id === beat?.commit.server);
		if (host === undefined) continue;
		if (commits.some(({ value, commit }) => value === undefined && commit.server !== host.server.id)) {
			findings.report("oneWriter", `the journal ${id} was removed by a server that is not its holder`);
		}
		const isClean =
			stage.climate.weather === "calm" && host.closingAt !== undefined && host.server.shutdownSeconds! < 29;
		const last = commits[commits.size() - 1].value;
		if (isClean && last !== undefined)
			findings.report("shutdown", `server ${host.server.id} left its journal ${id} behind`);
	}
}
