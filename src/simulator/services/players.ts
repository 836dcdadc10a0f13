import { LASTING } from "../time/script";
import { Threads } from "../time/threads";
import { Signal } from "./signal";

/** Imitates the members of `Player` that data code uses. */
export class SimulatedPlayer {
	readonly ClassName = "Player";
	readonly Name: string;
	readonly DisplayName: string;
	Parent?: Roster;

	constructor(
		readonly UserId: number,
		private readonly roster: Roster,
	) {
		this.Name = `Player${UserId}`;
		this.DisplayName = this.Name;
		this.Parent = roster;
	}

	IsA(className: string): boolean {
		return className === "Player" || className === "Instance";
	}

	IsDescendantOf(ancestor: unknown): boolean {
		return this.Parent !== undefined && ancestor === this.Parent;
	}

	Kick(message = ""): void {
		this.roster.kick(this, message);
	}
}

/** Imitates `Players`. The members in camelCase are the server's own. */
export class Roster {
	readonly ClassName = "Players";
	readonly PlayerAdded: Signal<[SimulatedPlayer]>;
	readonly PlayerRemoving: Signal<[SimulatedPlayer]>;
	readonly kicks: { readonly userId: number; readonly message: string }[] = [];
	private readonly present: SimulatedPlayer[] = [];
	private readonly leaving = new Set<SimulatedPlayer>();

	constructor(
		private readonly threads: Threads,
		deferredSignals: boolean,
		private readonly onCountChanged: (change: number) => void,
	) {
		this.PlayerAdded = new Signal(threads, deferredSignals);
		this.PlayerRemoving = new Signal(threads, deferredSignals);
	}

	GetPlayers(): SimulatedPlayer[] {
		return table.clone(this.present);
	}

	GetPlayerByUserId(userId: number): SimulatedPlayer | undefined {
		return this.present.find((player) => player.UserId === userId);
	}

	count(): number {
		return this.present.size();
	}

	add(userId: number): SimulatedPlayer {
		if (this.GetPlayerByUserId(userId) !== undefined) error(`User ${userId} is already on this server`, 0);
		const player = new SimulatedPlayer(userId, this);
		this.present.push(player);
		this.onCountChanged(1);
		this.PlayerAdded.fire(player);
		return player;
	}

	remove(player: SimulatedPlayer): void {
		if (player.Parent === undefined || this.leaving.has(player)) return;
		this.leaving.add(player);
		this.PlayerRemoving.fire(player);
		this.leaving.delete(player);
		this.present.remove(this.present.indexOf(player));
		player.Parent = undefined;
		this.onCountChanged(-1);
	}

	removeAll(): void {
		for (const player of this.GetPlayers()) this.remove(player);
	}

	kick(player: SimulatedPlayer, message: string): void {
		this.kicks.push({ userId: player.UserId, message });
		this.threads.task.delay(
			0,
			this.threads.threadOf(() => this.remove(player), LASTING),
		);
	}
}
