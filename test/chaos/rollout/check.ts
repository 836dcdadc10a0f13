import { OldLibraryName } from "../../support/oldGames";
import { Findings, Rule } from "../findings";
import { receiptOf } from "../profiles/history";
import { Host, Stage } from "../stage";
import { OldMoment, readOldLog } from "./oldLog";
import { Story, Visit } from "./story";

/** What a player has in the end, on a server of each release. */
export interface Ending {
	readonly userId: number;
	readonly onNew: readonly string[];
	readonly onOld?: readonly string[];
}

/** Each library's own figures: between autosaves, from asking for a lock to taking it, and until a lock is dead. */
const SECONDS: Record<OldLibraryName, { autosave: number; steal: number; dead: number }> = {
	ProfileStore: { autosave: 300, steal: 45, dead: 630 },
	ProfileService: { autosave: 30, steal: 56, dead: 1800 },
	Lapis: { autosave: 300, steal: math.huge, dead: 1800 },
};
/** For a write's round trips, and for clocks that differ. */
const SLACK_SECONDS = 10;

function isOurs(holder: string | undefined): boolean {
	return holder?.sub(1, 13) === "SafeDataStore";
}

function count(entries: readonly string[], entry: string): number {
	return entries.filter((other) => other === entry).size();
}

class Check {
	public constructor(
		private readonly stage: Stage,
		private readonly findings: Findings,
		private readonly story: Story,
		private readonly library: OldLibraryName,
		private readonly moments: readonly OldMoment[],
		private readonly ending: Ending,
	) {}

	/** Both releases end with one history, in which nothing stands twice that the old library did not send twice. */
	public history(): void {
		const last = this.moments[this.moments.size() - 1] as OldMoment | undefined;
		// Lapis locks itself out when the engine repeats its load.
		const isLockedOut = this.library === "Lapis" && last?.commit.repeated === true && !isOurs(last.holder);
		const { onNew, onOld = isLockedOut ? last.entries : ["no profile"] } = this.ending;
		if (onNew.join(" ") !== onOld.join(" "))
			this.report("oneHistory", `ends with [${onNew.join(" ")}] and [${onOld.join(" ")}]`);
		const mail = new Map<number, string>();
		for (const moment of this.moments) for (const [number, entry] of moment.mail) mail.set(number, entry);
		const sent = [...mail].map(([, entry]) => entry);
		for (const entry of new Set([...onNew, ...sent])) {
			const expected = entry.sub(1, 1) === "o" ? count(sent, entry) : 1;
			this.expect(entry.sub(1, 1) === "o" ? "messagesOnce" : "oneHistory", entry, expected);
		}
	}

	/** Whatever else goes wrong, receipts, our mail and our gifts happen once. */
	public exchanges(endings: readonly Ending[]): void {
		const { story, ending } = this;
		const isHere = ({ userId }: { userId: number }) => userId === ending.userId;
		for (const { entry } of story.purchases.filter(isHere)) this.expect("purchasesOnce", entry, 1);
		for (const { entry, verdict } of story.sends.filter(isHere))
			if (verdict() === "ok" || verdict() === "notApplied")
				this.expect("messagesOnce", entry, verdict() === "ok" ? 1 : 0);
		for (const { from, to, entry } of story.gifts) {
			const giver = endings.find(({ userId }) => userId === from)!;
			if (to === ending.userId) this.expect("giftsOnce", receiptOf(entry), count(giver.onNew, entry));
		}
	}

	/** A new server writes only under the lock, and takes an old server's no sooner than another old server would. */
	public locks(): void {
		const { steal, dead } = SECONDS[this.library];
		const owners = new Map<string, number>();
		let [askedAt, renewedAt] = [math.huge, 0];
		for (const { commit, before, holder, wantedBy, entries } of this.moments) {
			const isTaking = holder !== undefined && holder !== before?.holder;
			const where = "server %d's commit at %.2f s".format(commit.server, commit.time);
			if (isTaking) owners.set(holder, commit.server);
			if (this.hostOf(commit.server) !== undefined && before !== undefined) {
				const isFree = before.holder === undefined || isOurs(before.holder);
				const hasWaited = commit.time - askedAt >= steal || commit.time - renewedAt >= dead - SLACK_SECONDS;
				const isHolder = owners.get(before.holder ?? "") === commit.server;
				const changes = entries.join(" ") !== before.entries.join(" ") || holder !== before.holder;
				if (isTaking ? !isFree && !hasWaited : changes && !isHolder)
					this.report("oneWriter", `had no right to ${where}`);
			}
			if (wantedBy !== before?.wantedBy) askedAt = wantedBy === undefined ? math.huge : commit.time;
			if (owners.get(holder ?? "") === commit.server) renewedAt = commit.time;
		}
	}

	/** A change is lost only where the old library, left to itself, loses one too. */
	public progress(visit: Visit): void {
		if (visit.lacksNewField)
			this.report("oneHistory", "lacked the template's new field at %.2f s".format(visit.loadedAt));
		const lost = visit.changes.find(({ entry }) => !this.ending.onNew.includes(entry));
		if (lost === undefined) return;
		const isSaved = this.moments.some(({ entries }) => entries.includes(lost.entry));
		const isExcused =
			visit.host === undefined
				? (!isSaved && this.oldLoses(visit, lost.at)) || this.oldRolledBack(lost.entry)
				: this.newLoses(visit, visit.host, lost.at, isSaved);
		this.findings.count(visit.host === undefined ? "lostByOld" : "lostByNew");
		if (!isExcused)
			this.report(
				"savesKept",
				"lost %s, made on server %d at %.2f s".format(lost.entry, visit.server.id, lost.at),
			);
	}

	private oldLoses({ server }: Visit, changedAt: number): boolean {
		const { weather, scarce } = this.stage.climate;
		// ProfileService accepts changes while the save that gives its lock away is in flight.
		const wasReleasing = this.moments.some(
			({ commit, holder }) =>
				commit.server === server.id && holder === undefined && math.abs(commit.time - changedAt) < 1,
		);
		return wasReleasing || this.story.crashes.has(server) || weather !== "calm" || scarce;
	}

	/** ProfileStore can let the retried save of a player's earlier session on a server replace their later one there. */
	private oldRolledBack(entry: string): boolean {
		const added = this.moments.find(({ entries }) => entries.includes(entry));
		const dropped = this.moments.find(
			({ entries, before }) => before?.entries.includes(entry) && !entries.includes(entry),
		);
		return (
			dropped !== undefined &&
			dropped.commit.server === added!.commit.server &&
			this.hostOf(dropped.commit.server) === undefined
		);
	}

	private newLoses({ ending, loadedAt }: Visit, host: Host, changedAt: number, isSaved: boolean): boolean {
		const own = this.moments
			.filter(({ commit }) => commit.server === host.server.id && commit.time <= loadedAt)
			.pop()!;
		const taken = this.moments.find(({ commit, holder }) => commit.time > own.commit.time && holder !== own.holder);
		const endedAt = math.min(host.crashedAt ?? math.huge, taken?.commit.time ?? math.huge);
		const hadTrouble = (from: number) =>
			this.stage.climate.scarce ||
			host.setbacks.some((at) => at >= from && at <= endedAt + 2 * SLACK_SECONDS) ||
			this.stage.outages.some((it) => (it.host ?? host) === host && it.from <= endedAt && it.to >= from);
		const wasTakenByOld = taken?.holder !== undefined && !isOurs(taken.holder);
		if (isSaved || !wasTakenByOld) {
			// Then the profile's own promises hold: a crash costs seconds, and any other loss is told.
			if (ending !== undefined) return !ending.ok;
			return host.crashedAt !== undefined && (host.crashedAt - changedAt < 17 || hadTrouble(changedAt));
		}
		// An old server took the key from a holder that had crashed, or that could not be reached or could not save.
		const isRecent = endedAt - changedAt < SECONDS[this.library].autosave + SLACK_SECONDS;
		const { messageLoss = 0, messageErrors = 0 } = this.stage.climate.settings.faults!;
		const wasDeaf = this.library === "ProfileStore" && messageLoss + messageErrors > 0;
		return hadTrouble(changedAt) || (isRecent && (host.crashedAt !== undefined || wasDeaf));
	}

	private hostOf(id: number): Host | undefined {
		return this.stage.hosts.find(({ server }) => server.id === id);
	}

	private expect(rule: Rule, entry: string, times: number): void {
		const found = count(this.ending.onNew, entry);
		if (found !== times && !(found < times && this.oldRolledBack(entry)))
			this.report(rule, `ends with ${entry} ${found} times, not ${times}`);
	}

	private report(rule: Rule, message: string): void {
		this.findings.report(rule, `Players/${this.ending.userId} beside ${this.library} ${message}`);
	}
}

export function checkRollout(
	stage: Stage,
	findings: Findings,
	story: Story,
	library: OldLibraryName,
	endings: readonly Ending[],
): void {
	const log = readOldLog(stage);
	for (const ending of endings) {
		const check = new Check(stage, findings, story, library, log.get(ending.userId) ?? [], ending);
		check.history();
		check.exchanges(endings);
		check.locks();
		for (const visit of story.visits) if (visit.userId === ending.userId) check.progress(visit);
	}
	findings.count("rollouts");
	findings.count("oldVisits", story.visits.filter(({ host }) => host === undefined).size());
	findings.count("newVisits", story.visits.filter(({ host }) => host !== undefined).size());
}
