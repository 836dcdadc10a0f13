import type { Frozen, PlayerProfiles, Profile, Profiles, ProfilesOptions, Result } from "../../../src";
import { Call } from "../calls";
import { Host, Stage } from "../stage";
import { Data, GUILD, History, itemsOf, Letter, purchaseEntry, receiptOf, Session, STORE, subjectFor } from "./history";

/** What all the servers of a run have in common. */
export interface Release {
	readonly padding?: string;
	readonly imports: boolean;
}

const LONGEST_DEFAULT_INTERVAL = 15;

function append(data: Frozen<Data>, entry: string, item?: string): Frozen<Data> {
	return {
		...data,
		entries: [...data.entries, entry],
		items: item === undefined ? data.items : { ...data.items, [item]: true },
	};
}

function anyItem({ items }: Frozen<Data>): string | undefined {
	const names: string[] = [];
	for (const [name] of pairs(items)) names.push(name);
	names.sort();
	return names[0];
}

/** The game on one server. */
export class Game {
	private readonly profiles: Profiles<Data>;
	private readonly guilds: Profiles<Data>;
	private readonly players: PlayerProfiles<Data>;
	private readonly sessions: Session[] = [];
	private readonly interval: number;

	public constructor(
		private readonly stage: Stage,
		public readonly host: Host,
		private readonly history: History,
		{ padding, imports }: Release,
		loadTimeout?: number,
	) {
		const { dice, world } = stage;
		const { library, server } = host;
		const autosaveSeconds = dice.chance(0.5) ? undefined : dice.pick([2, 2, 40]);
		const migrations = [
			(data: Data) => append(data, "v1"),
			{ migrate: (data: Data) => append(data, "v2"), backwardsCompatible: true },
		];
		const options: ProfilesOptions<Data> = { template: { entries: [], items: {} }, autosaveSeconds };
		this.interval = autosaveSeconds ?? LONGEST_DEFAULT_INTERVAL;
		this.guilds = library.getProfiles("Guilds", options);
		this.profiles = library.getProfiles<Data>(STORE, {
			...options,
			template: (key) => ({ entries: [], items: itemsOf(key), padding }),
			// Half the servers run the release before the second migration.
			migrations: dice.chance(0.5) ? migrations : [migrations[0]],
			onMessage: (data, letter) => append(data, (letter as Letter).entry, (letter as Letter).item),
			importFrom: imports ? { library: "ProfileStore", store: "Old", writeBack: false } : undefined,
		});
		this.players = this.profiles.trackPlayers({
			timeout: loadTimeout,
			onLoaded: (player, profile) => this.open(subjectFor(player.UserId), profile, true),
			onLeaving: (player, profile) => {
				const session = this.open(subjectFor(player.UserId), profile, true);
				session.leavings += 1;
				if (dice.chance(0.3)) server.task.wait(dice.pick([0.1, 2, 6]));
				this.change(session);
			},
		});
		server.Players.PlayerRemoving.Connect(({ UserId }) => {
			for (const session of this.sessions)
				if (session.subject === subjectFor(UserId)) session.givenUpAt ??= world.now();
		});
		const { processReceipt } = this.players.receipts((data, receipt) => append(data, purchaseEntry(receipt)));
		server.MarketplaceService.ProcessReceipt = (receipt) => {
			const decision = processReceipt(receipt);
			const subject = subjectFor(receipt.PlayerId);
			stage.note(`server ${server.id} ${subject} receipt ${purchaseEntry(receipt)} -> ${decision.Name}`);
			if (decision.Name === "PurchaseGranted")
				history.grants.push({ subject, entry: purchaseEntry(receipt), at: world.now() });
			return decision;
		};
	}

	/** Changes a profile that this server holds. Sometimes it saves it, trades, gives to `userId`, or fails a teleport. */
	public play(userId: number): void {
		const { stage, host } = this;
		const { dice } = stage;
		const active = this.sessions.filter(({ profile }) => profile.isActive());
		if (active.isEmpty()) return;
		const session = dice.pick(active);
		const sides = active.filter((other) => other === session || dice.chance(0.7));
		stage.launch(host, () => {
			if (dice.chance(0.9)) this.change(session);
			if (dice.chance(0.3) && sides.size() > 1) this.trade(sides);
			else if (dice.chance(0.2)) this.store(session, "save");
			else if (dice.chance(0.15) && session.subject !== GUILD) this.give(session, userId);
		});
		if (dice.chance(0.02) && session.isTracked) host.server.task.spawn(() => this.failTeleport(session));
	}

	/** Loads a profile without its player, as an admin's tool or a guild's bank would, and lets go of it again. */
	public visit(userId?: number): void {
		const { stage, host, history } = this;
		const subject = userId === undefined ? GUILD : subjectFor(userId);
		const stay = stage.dice.pause(6);
		stage.launch(host, () => {
			const call = this.begin(subject, "load", {});
			history.claims.push({ subject, at: call.madeAt });
			const loaded = (userId === undefined ? this.guilds : this.profiles).load(userId ?? 1, {
				timeout: call.timeout,
			});
			stage.finish(call, loaded.ok ? { ok: true, value: undefined } : loaded);
			if (!loaded.ok) return;
			const session = this.open(subject, loaded.value, false);
			// In a thread of the world's, as this script may not live to release it.
			stage.world.task.delay(stay, () => stage.launch(host, () => this.store(session, "release")));
			this.change(session);
			const partner = this.sessions.find((other) => other.profile.isActive() && other.subject !== subject);
			if (partner !== undefined) this.trade([session, partner]);
		});
	}

	public send(userId: number): void {
		const { stage, host, profiles, history } = this;
		const entry = history.newEntry("m");
		stage.launch(host, () => {
			const call = this.begin(subjectFor(userId), `send ${entry}`, { entry, saves: true });
			history.sends.push(call);
			stage.finish(call, profiles.send(userId, { entry }, { timeout: call.timeout }));
			stage.pursue(call, (failure, options) => profiles.resolve(failure, options));
		});
	}

	/** Restores `version`, or with none, erases. */
	public doSupport(userId: number, version?: string): void {
		const { stage, host, profiles, history } = this;
		const is: "erase" | "restore" = version === undefined ? "erase" : "restore";
		stage.launch(host, () => {
			const call = this.begin(subjectFor(userId), is, { is });
			const options = { timeout: call.timeout };
			history.support.push(call);
			history.claims.push({ subject: call.subject, at: call.madeAt });
			stage.finish(
				call,
				version === undefined ? profiles.erase(userId, options) : profiles.restore(userId, version, options),
			);
			// An old server saves once more, which must not undo the erasure.
			if (is === "erase" && call.result!.ok)
				stage.world.backend.plant(
					{ store: "Old", key: userId },
					{ Data: { entries: ["imported"], items: {} }, MetaData: {} },
				);
		});
	}

	/** A shutdown waits for a profile's last write and not for these calls, so the log judges what it lost. */
	private begin<T extends object>(subject: string, label: string, more: T): Call & T {
		const { stage, host } = this;
		return stage.begin({ host, subject, label, saves: false, timeout: stage.drawTimeout(), ...more });
	}

	private open(subject: string, profile: Profile<Data>, isTracked: boolean): Session {
		const { stage, host, interval } = this;
		const known = this.sessions.find((session) => session.profile === profile);
		if (known !== undefined) return known;
		const { world } = stage;
		const session: Session = {
			host,
			subject,
			profile,
			interval,
			isTracked,
			loadedAt: world.now(),
			changes: [],
			reasons: [],
			endings: [],
			leavings: 0,
		};
		this.sessions.push(session);
		this.history.sessions.push(session);
		stage.note(`server ${host.server.id} ${subject} is loaded`);
		if (isTracked && host.server.Players.GetPlayerByUserId(tonumber(subject.split("/")[1])!) === undefined)
			session.givenUpAt = world.now();
		profile.onReleased((reason) => {
			session.reasons.push({ reason, at: world.now() });
			stage.note(`server ${host.server.id} ${subject} is inactive: ${reason}`);
		});
		profile.onEnded((result) => {
			session.endings.push(result);
			stage.note(`server ${host.server.id} ${subject} has ended: ${result.ok ? "stored" : result.error.kind}`);
		});
		return session;
	}

	private change(session: Session): void {
		const { stage, history } = this;
		const { profile, subject, changes } = session;
		const entry = history.newEntry("c");
		const call = this.begin(subject, `change ${entry}`, { timeout: 0 });
		const padding =
			stage.hasLargeValues && stage.dice.chance(0.05) ? entry.rep(stage.dice.pick([8000, 70_000])) : undefined;
		const changed = stage.dice.chance(0.5)
			? profile.edit(["entries"], (entries) => entries.push(entry))
			: profile.update((data) => ({ ...append(data, entry), padding: padding ?? data.padding }));
		stage.finish(call, changed.ok ? { ok: true, value: undefined } : changed);
		if (changed.ok) changes.push({ entry, at: call.madeAt });
	}

	/** Each side passes an item to the next. */
	private trade(sides: readonly Session[]): void {
		const { stage, host, history } = this;
		const entry = history.newEntry("t");
		const subjects = sides.map(({ subject }) => subject);
		const call = this.begin(subjects[0], `trade ${entry} of ${subjects.join(" ")}`, { entry, sides: subjects });
		history.trades.push(call);
		const exchange = (...all: Data[]) => {
			const items = all.map((data) => [anyItem(data)] as const);
			all.forEach((data, index) => {
				const [item] = items[index];
				data.entries.push(entry);
				if (item === undefined) return;
				data.items[item] = undefined;
				all[(index + 1) % all.size()].items[item] = true;
			});
		};
		stage.finish(
			call,
			host.library.trade(
				sides.map(({ profile }) => profile),
				exchange,
				{ timeout: call.timeout },
			),
		);
	}

	private give({ profile, subject }: Session, userId: number): void {
		const { stage, history } = this;
		const entry = history.newEntry("g");
		const item = anyItem(profile.get());
		const call = this.begin(subject, `give ${entry} to ${userId}`, { entry, to: subjectFor(userId) });
		history.gifts.push(call);
		const pay = (data: Frozen<Data>) =>
			this.host.library.edited(data, (draft) => {
				draft.entries.push(entry);
				if (item !== undefined) draft.items[item] = undefined;
			});
		stage.finish(call, profile.give(userId, { entry: receiptOf(entry), item }, pay, { timeout: call.timeout }));
	}

	private failTeleport(session: Session): void {
		const player = this.host.server.Players.GetPlayerByUserId(tonumber(session.subject.split("/")[1])!);
		this.store(session, "release");
		if (player === undefined) return;
		this.history.claims.push({ subject: session.subject, at: this.stage.world.now() });
		this.players.reload(player);
	}

	private store(session: Session, label: "save" | "release"): void {
		const { stage, history } = this;
		const { subject, profile } = session;
		const { entries } = profile.get();
		const call = this.begin(subject, label, {});
		if (label === "release") session.givenUpAt ??= call.madeAt;
		const result: Result<undefined> = stage.finish(call, profile[label]({ timeout: call.timeout }));
		if (result.ok && !entries.isEmpty())
			history.saves.push({ subject, entry: entries[entries.size() - 1], at: call.answeredAt! });
	}
}
