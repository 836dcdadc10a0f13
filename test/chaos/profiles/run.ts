import { Findings } from "../findings";
import { shutDown, startOutage, unleash } from "../misfortunes";
import { Stage } from "../stage";
import { checkConfirmed, checkGift, checkItems, checkSend, checkTrade } from "./checkExchanges";
import { checkMoments, checkSupport, ruleFor } from "./checkMoments";
import { checkJournals, checkSession } from "./checkSessions";
import { Game, Release } from "./game";
import { GUILD, History, itemsOf, purchaseEntry, STORE, subjectFor } from "./history";
import { showStored, Timeline } from "./timeline";

/** Outlasts every outage, deadline and late commit. */
const SETTLING_SECONDS = 200;

interface Player {
	readonly userId: number;
	readonly purchases: string[];
	readonly version?: string;
}

/** Players who hop between servers, buy things and are sent gifts. */
class Crowd {
	public readonly history = new History();
	public readonly players: Player[] = [];
	private readonly games: Game[] = [];
	private readonly staysUntil = new Map<number, number>();
	private lastProduct = 0;

	private readonly release: Release;

	public constructor(
		private readonly stage: Stage,
		private readonly endsAt: number,
	) {
		const { dice } = stage;
		stage.hasLargeValues = dice.chance(0.1);
		this.release = { imports: dice.chance(0.25), padding: stage.hasLargeValues ? "x".rep(300_000) : undefined };
		const hasSupport = dice.chance(0.25);
		for (const userId of $range(1, dice.whole(1, 5)))
			this.players.push({ userId, purchases: [], version: this.plant(userId) });
		// The hour turns, so Roblox keeps the planted versions.
		stage.world.advance(1);
		for (const _ of $range(1, dice.whole(2, 4))) this.addGame();
		for (const player of this.players) {
			const { userId, version } = player;
			this.move(userId);
			stage.every(dice.pick([5, 15, 40, 200]), endsAt, () => this.move(userId));
			stage.every(15, endsAt, () => this.buy(player));
			stage.every(12, endsAt, () => this.pickGame().send(userId));
			if (dice.chance(0.3)) stage.every(25, endsAt, () => this.pickGame().visit(userId));
			if (hasSupport)
				stage.every(endsAt, endsAt, () =>
					this.pickGame().doSupport(userId, dice.chance(0.5) ? version : undefined),
				);
		}
		if (dice.chance(0.5)) stage.every(8, endsAt, () => this.pickGame().visit());
		unleash(stage, endsAt, () => this.addGame());
	}

	public addGame(loadTimeout?: number): Game {
		const { stage, endsAt, players } = this;
		const added = new Game(stage, stage.addHost(0), this.history, this.release, loadTimeout);
		this.games.push(added);
		const act = () => added.play(stage.dice.pick(players).userId);
		stage.every(stage.dice.pick([0.7, 2, 20]), endsAt, act, added.host.server.task);
		return added;
	}

	/** Some players start with a profile of format 1, whose version this gives, and some with data to import. */
	private plant(userId: number): string | undefined {
		const { dice, world } = this.stage;
		const items = itemsOf(tostring(userId));
		if (this.release.imports && dice.chance(0.7)) {
			const old = {
				Data: { entries: ["imported"], items },
				MetaData: {},
				GlobalUpdates: [1, [[1, { entry: "m0" }]]],
			};
			world.backend.plant({ store: "Old", key: userId }, old);
		} else if (dice.chance(0.5)) {
			return world.backend.plant(
				{ store: STORE, key: userId },
				{ safeProfile: 1, data: { entries: ["old"], items } },
			);
		}
		return undefined;
	}

	public leave(userId: number): void {
		for (const { server } of this.stage.openHosts()) server.leave(userId);
	}

	private pickGame(): Game {
		const host = this.stage.dice.pick(this.stage.openHosts());
		return this.games.find((other) => other.host === host)!;
	}

	/** The old server may hear of it only after the new one has, or much later. */
	private move(userId: number): void {
		const { dice, world, climate } = this.stage;
		if (world.now() < (this.staysUntil.get(userId) ?? 0)) return;
		const { server } = this.pickGame().host;
		for (const host of this.stage.openHosts()) {
			const old = host.server;
			const player = old.Players.GetPlayerByUserId(userId);
			if (player === undefined) continue;
			const leave = () => old.Players.GetPlayerByUserId(userId) === player && old.leave(userId);
			if (old === server || dice.chance(0.4)) {
				leave();
			} else if (climate.weather === "calm" || dice.chance(0.65)) {
				world.task.delay(dice.pick([0.1, 0.5, 3, 30]), leave);
			} else {
				// Left to chance, a holder that is alive would hardly ever lose its lock.
				const seconds = dice.pick([15, 30, 50]);
				startOutage(this.stage, host, seconds);
				world.task.delay(seconds, leave);
				this.staysUntil.set(userId, world.now() + seconds + 10);
			}
		}
		this.stage.note(`server ${server.id} ${subjectFor(userId)} joins`);
		this.history.claims.push({ subject: subjectFor(userId), at: world.now() });
		server.join(userId);
	}

	private buy({ userId, purchases }: Player): void {
		const host = this.stage
			.openHosts()
			.find(({ server }) => server.Players.GetPlayerByUserId(userId) !== undefined);
		if (host === undefined) return;
		this.lastProduct += 1;
		purchases.push(purchaseEntry(host.server.buy(userId, this.lastProduct)));
	}
}

/** After the storm every player visits a healthy server, which has to deliver whatever they are still owed. */
function play(stage: Stage): Crowd {
	const { world, dice } = stage;
	const endsAt = dice.pick([40, 120]);
	const crowd = new Crowd(stage, endsAt);
	world.advance(endsAt);
	for (const { userId } of crowd.players) crowd.leave(userId);
	world.setFaults({});
	// Its players lift the experience's limits.
	world.addServer({ players: 300 });
	world.advance(SETTLING_SECONDS);
	// Twice, so that a gift is sent in the first visit and opened by the second. A lock can outlast the default timeout.
	for (const _ of $range(1, 2)) {
		const last = crowd.addGame(SETTLING_SECONDS);
		for (const { userId } of crowd.players) last.host.server.join(userId);
		world.advance(SETTLING_SECONDS);
		shutDown(stage, last.host);
		world.advance(70);
	}
	for (const host of stage.openHosts()) shutDown(stage, host);
	world.advance(70);
	return crowd;
}

function checkOwed(findings: Findings, timeline: Timeline, { userId, purchases }: Player): void {
	const subject = subjectFor(userId);
	const { inbox, record } = timeline.latest(subject)!;
	const missing = purchases.filter((entry) => timeline.arrivals(subject, entry).isEmpty());
	for (const entry of [...missing, ...inbox]) findings.report(ruleFor(entry), `${subject} never got ${entry}`);
	if (record.lock !== undefined) findings.report("oneWriter", `${subject} is still locked in the end`);
	if (record.gifts !== undefined) findings.report("giftsOnce", `${subject} is still sending gifts in the end`);
	findings.count("purchases", purchases.size());
}

/** Plays one seed of profiles, and checks it. */
export function runProfiles(stage: Stage, findings: Findings): void {
	if (stage.trace !== undefined) stage.trace.show = showStored;
	const { history, players } = play(stage);
	const timeline = new Timeline(stage);
	const subjects = [GUILD, ...players.map(({ userId }) => subjectFor(userId))];
	for (const subject of subjects) checkMoments(findings, timeline, history, subject);
	for (const player of players) checkOwed(findings, timeline, player);
	for (const session of history.sessions) checkSession(stage, findings, timeline, history, session);
	for (const save of history.saves) checkConfirmed(findings, timeline, "savesKept", save);
	for (const grant of history.grants) checkConfirmed(findings, timeline, "purchasesOnce", grant);
	for (const call of history.sends) checkSend(findings, timeline, call);
	for (const call of history.trades) checkTrade(findings, timeline, call);
	for (const call of history.gifts) checkGift(findings, timeline, history, call);
	for (const call of history.support) checkSupport(findings, timeline, history, call);
	checkJournals(stage, findings, timeline);

	const items: string[] = [];
	for (const { userId } of players) for (const [item] of pairs(itemsOf(tostring(userId)))) items.push(item);
	// A restore or an erasure takes items away, and brings others back.
	if (history.support.isEmpty()) checkItems(findings, timeline, subjects, items);
	const seals = [...timeline.journals].filter(([, commits]) => commits.some(({ value }) => value?.sealed === true));
	const { sessions, sends: messages, trades, gifts, support } = history;
	for (const [name, list] of pairs({ sessions, messages, trades, gifts, support, seals }))
		findings.count(name, list.size());
}
