import type { Frozen, PlayerProfiles, Profiles } from "../../../src";
import type { Server } from "../../../src/testing";
import {
	Diary,
	OLD_STORE,
	OldGame,
	OldLibraryName,
	OldSession,
	openOldGame,
	templateFor,
} from "../../support/oldGames";
import { verdictOf } from "../calls";
import { purchaseEntry, receiptOf, STORE, subjectFor } from "../profiles/history";
import { Host, Stage } from "../stage";
import { Story, Visit } from "./story";

/** The game on one server, of either release. */
export interface Game {
	readonly server: Server;
	/** Only the new release has one. */
	readonly host?: Host;
	/** Changes the data of a player who is here. It may also save, or give to `other`. */
	play(userId: number, other: number): void;
	send(userId: number): void;
	entriesOf(userId: number): readonly string[] | undefined;
}

/** The new release keeps the entries under another name, when it converts. */
interface Data extends Diary {
	log: string[];
	/** Only the new template has it. */
	gems?: number;
}

export class OldRelease implements Game {
	private readonly sessions = new Map<number, { session: OldSession; visit: Visit }>();
	private game?: OldGame;

	public constructor(
		private readonly stage: Stage,
		private readonly story: Story,
		public readonly server: Server,
		library: OldLibraryName,
	) {
		const { Players, MarketplaceService, task: tasks } = server;
		tasks.spawn(() => (this.game = openOldGame(library, server)));
		Players.PlayerAdded.Connect((player) => this.load(player));
		Players.PlayerRemoving.Connect(({ UserId }) => {
			const held = this.sessions.get(UserId);
			this.sessions.delete(UserId);
			if (held?.session.isActive()) held.session.release();
		});
		MarketplaceService.ProcessReceipt = (receipt) => {
			const { PlayerId, PurchaseId } = receipt;
			while (Players.GetPlayerByUserId(PlayerId) !== undefined && !this.sessions.has(PlayerId)) tasks.wait(1);
			const session = this.sessions.get(PlayerId)?.session;
			const isGranted = session?.isActive() && session.grant(PurchaseId, purchaseEntry(receipt));
			return Enum.ProductPurchaseDecision[isGranted ? "PurchaseGranted" : "NotProcessedYet"];
		};
	}

	public play(userId: number): void {
		const held = this.sessions.get(userId);
		if (!held?.session.isActive()) return;
		held.session.add(this.story.change(held.visit));
		if (this.stage.dice.chance(0.05)) held.session.save();
	}

	public send(userId: number): void {
		this.game?.send?.(tostring(userId), this.story.newEntry("o"));
	}

	public entriesOf(userId: number): readonly string[] | undefined {
		return this.sessions.get(userId)?.session.data().entries;
	}

	private load(player: Player): void {
		const { server } = this;
		const hasLeft = () => server.Players.GetPlayerByUserId(player.UserId) !== player;
		while (this.game === undefined) server.task.wait();
		const session = this.game.load(tostring(player.UserId), hasLeft);
		if (!session?.isActive()) return;
		if (hasLeft()) return session.release();
		this.sessions.set(player.UserId, { session, visit: this.story.open(this, player.UserId) });
	}
}

export class NewRelease implements Game {
	public readonly server: Server;
	private readonly profiles: Profiles<Data>;
	private readonly players: PlayerProfiles<Data>;
	private readonly visits = new Map<number, Visit>();
	private readonly field: "entries" | "log";

	public constructor(
		private readonly stage: Stage,
		private readonly story: Story,
		public readonly host: Host,
		library: OldLibraryName,
		converts: boolean,
	) {
		const { server } = host;
		const toNew = (data: Diary) => ({ ...data, entries: undefined, log: data.entries });
		const writeBack = (data: Data) => ({ ...data, log: undefined, entries: data.log });
		this.server = server;
		this.field = converts ? "log" : "entries";
		this.profiles = host.library.getProfiles<Data>(STORE, {
			template: { ...(converts ? toNew(templateFor(library)) : templateFor(library)), gems: 3 } as Data,
			migrations: converts ? [toNew] : [],
			onMessage: (data, letter) => this.append(data, (letter as { entry: string }).entry),
			importFrom: { library, store: OLD_STORE, ...(converts ? { writeBack, oldMigrations: 0 } : {}) },
		});
		this.players = this.profiles.trackPlayers({
			onLoaded: ({ UserId }, profile) => {
				const visit = story.open(this, UserId);
				this.visits.set(UserId, visit);
				visit.lacksNewField = profile.get().gems === undefined;
				profile.onEnded((result) => (visit.ending = result));
			},
		});
		const { processReceipt } = this.players.receipts((data, receipt) => this.append(data, purchaseEntry(receipt)));
		server.MarketplaceService.ProcessReceipt = processReceipt;
	}

	public play(userId: number, other: number): void {
		const { stage, story } = this;
		const [profile, visit] = [this.profileOf(userId), this.visits.get(userId)];
		if (profile === undefined || visit === undefined) return;
		profile.update((data) => this.append(data, story.change(visit)));
		if (stage.dice.chance(0.05)) {
			stage.finish(this.begin(userId, "save"), profile.save());
		} else if (stage.dice.chance(0.1)) {
			const entry = story.newEntry("g");
			story.gifts.push({ from: userId, to: other, entry });
			const pay = (data: Frozen<Data>) => this.append(data, entry);
			stage.finish(this.begin(userId, `give ${entry}`), profile.give(other, { entry: receiptOf(entry) }, pay));
		}
	}

	public send(userId: number): void {
		const entry = this.story.newEntry("m");
		const call = this.begin(userId, `send ${entry}`);
		this.story.sends.push({ userId, entry, verdict: () => verdictOf(call) });
		this.stage.finish(call, this.profiles.send(userId, { entry }));
	}

	public entriesOf(userId: number): readonly string[] | undefined {
		return this.profileOf(userId)?.get()[this.field];
	}

	private profileOf(userId: number) {
		const player = this.server.Players.GetPlayerByUserId(userId);
		return player && this.players.get(player);
	}

	private append(data: Frozen<Data>, entry: string): Frozen<Data> {
		return { ...data, [this.field]: [...data[this.field], entry] };
	}

	private begin(userId: number, label: string) {
		return this.stage.begin({ host: this.host, subject: subjectFor(userId), label, saves: false, timeout: 60 });
	}
}
