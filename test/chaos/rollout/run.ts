import { OLD_LIBRARIES, OLD_STORE, OldLibraryName } from "../../support/oldGames";
import { Findings } from "../findings";
import { crash, delayRequest, refuseRequests, shutDown, startOutage } from "../misfortunes";
import { purchaseEntry } from "../profiles/history";
import { Stage } from "../stage";
import { checkRollout, Ending } from "./check";
import { Game, NewRelease, OldRelease } from "./games";
import { showOld } from "./oldLog";
import { Story } from "./story";

/** Outlasts every old library's lock. It costs nothing, as no server is running. */
const SETTLING_SECONDS = 1900;
/** Long enough for an old server to take a lock, and play. */
const STRANDED_SECONDS = 75;

/** Servers of the old release and the new, and players who hop between them. */
class Fleet {
	public readonly story: Story;
	public readonly userIds: number[] = [];
	public readonly library: OldLibraryName;
	private games: Game[] = [];
	private readonly converts: boolean;
	private readonly staysUntil = new Map<number, number>();
	private isReverted = false;

	public constructor(
		private readonly stage: Stage,
		private readonly endsAt: number,
	) {
		const { dice, world, climate } = stage;
		this.story = new Story(stage);
		this.library = dice.pick(OLD_LIBRARIES);
		this.converts = dice.chance(0.3);
		for (const isNew of [true, false, dice.chance(0.5)]) this.add(isNew);
		for (const userId of $range(1, dice.whole(2, 4))) {
			this.userIds.push(userId);
			this.move(userId);
			stage.every(dice.pick([15, 40, 150]), endsAt, () => this.move(userId));
			stage.every(4, endsAt, () => this.onEachOf(userId, (here) => here.play(userId, dice.pick(this.userIds))));
			stage.every(25, endsAt, () => this.buy(userId));
			stage.every(20, endsAt, () => {
				const sender = dice.pick(this.games);
				sender.server.task.spawn(() => sender.send(userId));
			});
		}
		stage.every(endsAt / 2, endsAt, () => this.replace(dice.pick(this.games), dice.chance(0.6)));
		if (dice.chance(0.5)) world.task.delay(dice.between(0.3, 0.9) * endsAt, () => this.revert());
		if (climate.weather === "calm") return;
		stage.every(endsAt / 12, endsAt, () => refuseRequests(stage, dice.pick(this.games)));
		stage.every(endsAt / 2, endsAt - STRANDED_SECONDS, () => this.strand());
		if (climate.weather === "rough") return;
		stage.every(endsAt / 6, endsAt, () => delayRequest(stage, dice.pick(this.games), endsAt));
		stage.every(endsAt / 3, endsAt, () => {
			const [{ host, server }, seconds] = [dice.pick(this.games), dice.pick([5, 25, 70])];
			if (host === undefined && dice.chance(0.6)) server.startOutage("all", seconds);
			else startOutage(stage, host, seconds);
		});
	}

	public add(isNew: boolean): Game {
		const { stage, story, library } = this;
		const added = isNew
			? new NewRelease(stage, story, stage.addHost(0), library, this.converts)
			: new OldRelease(stage, story, stage.world.addServer(), library);
		this.games.push(added);
		return added;
	}

	public closeAll(): void {
		for (const open of this.games) this.stop(open, false);
		this.stage.world.advance(35);
	}

	private stop(stopped: Game, crashes: boolean): void {
		const { stage } = this;
		const { host, server } = stopped;
		this.games = this.games.filter((other) => other !== stopped);
		if (crashes) this.story.crashes.set(server, stage.world.now());
		if (host !== undefined) return (crashes ? crash : shutDown)(stage, host);
		stage.note(`server ${server.id} ${crashes ? "crashes" : "begins to shut down"}`);
		if (crashes) server.crash();
		else server.beginShutdown();
	}

	private replace(stopped: Game, crashes: boolean): void {
		const moving = this.userIds.filter((userId) => stopped.server.Players.GetPlayerByUserId(userId) !== undefined);
		this.stop(stopped, crashes);
		this.add(stopped.host !== undefined && !this.isReverted);
		for (const userId of moving) this.stage.world.task.delay(this.stage.dice.pause(3), () => this.move(userId));
	}

	private revert(): void {
		this.stage.note("the release is reverted");
		this.isReverted = true;
		for (const open of this.games) if (open.host !== undefined) this.replace(open, false);
	}

	/** Left to chance, a player would hardly ever stay on an old server until it takes the lock of a new one that crashed. */
	private strand(): void {
		const { dice, world } = this.stage;
		const doomed = dice.pick(this.games);
		if (doomed.host === undefined) return;
		if (dice.chance(0.7)) doomed.server.failNext({ store: OLD_STORE, times: 1000 });
		world.task.delay(dice.between(5, 25), () => {
			const old = this.games.find(({ host }) => host === undefined);
			if (old === undefined || !this.games.includes(doomed)) return;
			for (const { UserId } of doomed.server.Players.GetPlayers()) {
				this.move(UserId, old);
				this.staysUntil.set(UserId, world.now() + STRANDED_SECONDS);
			}
			this.replace(doomed, true);
		});
	}

	private onEachOf(userId: number, act: (here: Game) => void): void {
		for (const here of this.games)
			if (here.server.Players.GetPlayerByUserId(userId) !== undefined) here.server.task.spawn(() => act(here));
	}

	/** The server that they leave may hear of it only after the next one has. */
	private move(userId: number, to = this.stage.dice.pick(this.games)): void {
		const { dice, world } = this.stage;
		if (world.now() >= this.endsAt || world.now() < (this.staysUntil.get(userId) ?? 0)) return;
		const { server } = to;
		for (const { server: old } of this.games) {
			const player = old.Players.GetPlayerByUserId(userId);
			const leave = () => old.Players.GetPlayerByUserId(userId) === player && old.leave(userId);
			if (player === undefined) continue;
			if (old === server || dice.chance(0.5)) leave();
			else world.task.delay(dice.pick([0.5, 3, 12, 90]), leave);
		}
		this.stage.note(`server ${server.id} Players/${userId} joins`);
		server.join(userId);
	}

	private buy(userId: number): void {
		const here = this.games.find(({ server }) => server.Players.GetPlayerByUserId(userId) !== undefined);
		const { purchases } = this.story;
		if (here !== undefined)
			purchases.push({ userId, entry: purchaseEntry(here.server.buy(userId, purchases.size() + 1)) });
	}
}

/** Plays one seed of a rollout beside a real old library, and checks it. */
export function runRollout(stage: Stage, findings: Findings): void {
	const { world, dice, trace } = stage;
	if (trace !== undefined) trace.show = showOld;
	const endsAt = dice.pick([150, 150, 400]);
	const fleet = new Fleet(stage, endsAt);
	world.advance(endsAt);
	fleet.closeAll();
	world.setFaults({});
	// Its players lift the experience's limits.
	world.addServer({ players: 300 });
	world.advance(SETTLING_SECONDS);

	/** Every player visits a healthy server, which has to deliver whatever they are still owed. */
	const visit = (isNew: boolean, seconds: number) => {
		const last = fleet.add(isNew);
		for (const userId of fleet.userIds) last.server.join(userId);
		world.advance(seconds);
		const entries = fleet.userIds.map((userId) => ({ entries: last.entriesOf(userId) }));
		fleet.closeAll();
		return entries;
	};
	// A gift is sent in the first visit, and opened by the second.
	visit(true, 200);
	const [onNew, onOld] = [visit(true, 200), visit(false, 40)];
	const endings = fleet.userIds.map((userId, at): Ending => ({
		userId,
		onNew: onNew[at].entries ?? ["no profile"],
		onOld: onOld[at].entries,
	}));
	checkRollout(stage, findings, fleet.story, fleet.library, endings);
}
