import { Address } from "../engine/address";
import { Latch } from "../engine/latch";
import { fail, Problem } from "../engine/problem";
import { Result } from "../shared/result";
import { Scheduler } from "../scheduler/scheduler";
import { requireColon } from "../validation/methods";
import { CALLBACK, checkArgument, checkOptions, demand, Rules, SECONDS } from "../validation/options";
import { protect } from "../validation/protect";
import { LoadedProfile } from "./profile";
import { Change, PlayerProfiles, Profile, Profiles, ReceiptHandlers, TrackOptions } from "./types";

const TRACK_RULES: Rules<TrackOptions<unknown>> = {
	onLoaded: CALLBACK,
	onFailed: CALLBACK,
	onLost: CALLBACK,
	onLeaving: CALLBACK,
	timeout: SECONDS,
};

const FORGET_SECONDS = 1;
const NOT_HERE: Problem = { kind: "cancelled", reason: "the player is not in this server." };

interface Visit<T> {
	result?: Result<Profile<T>>;
	readonly waiters: Latch<Result<Profile<T>>>[];
	left: boolean;
}

function kickAfterFailure(player: Player): void {
	player.Kick("Your data could not be loaded. It is safe: please rejoin.");
}

function kickAfterLoss(player: Player): void {
	player.Kick("Your data was opened on another server. Please rejoin.");
}

/** Ties profiles to the players in this server. */
export class Tracker<T> implements PlayerProfiles<T> {
	private readonly visits = new Map<Player, Visit<T>>();
	private readonly options: TrackOptions<T>;

	public constructor(
		private readonly scheduler: Scheduler,
		private readonly place: Address,
		private readonly profiles: Profiles<T>,
		options: TrackOptions<T> | undefined,
	) {
		demand("trackPlayers", checkOptions(options, TRACK_RULES));
		this.options = { ...options };
		const players = scheduler.platform.players();
		players.PlayerAdded.Connect((player) => this.visit(player));
		players.PlayerRemoving.Connect((player) => this.leave(player));
		for (const player of players.GetPlayers()) this.visit(player);
	}

	public get(player: Player): Profile<T> | undefined {
		const result = this.visits.get(player)?.result;
		return result?.ok && result.value.isActive() ? result.value : undefined;
	}

	public waitFor(player: Player): Result<Profile<T>> {
		const problem = this.scheduler.checkThread();
		// The game's own PlayerAdded handler may run before ours.
		const isHere = this.scheduler.platform.players().GetPlayers().includes(player);
		if (problem !== undefined || !isHere) return fail(this.place, problem ?? NOT_HERE);
		const visit = this.visit(player);
		if (visit.result !== undefined) return visit.result;
		const answer = new Latch<Result<Profile<T>>>(this.scheduler.platform.task);
		visit.waiters.push(answer);
		return answer.wait()!;
	}

	public receipts(grant: Change<T, [receipt: ReceiptInfo]>): ReceiptHandlers {
		demand("receipts", checkArgument("the grant", grant, CALLBACK));
		const { ProductPurchaseDecision, ReceiptDecision } = Enum;
		return {
			processReceipt: (receipt) =>
				this.settle(receipt, grant)
					? ProductPurchaseDecision.PurchaseGranted
					: ProductPurchaseDecision.NotProcessedYet,
			receiptHandler: (receipt) =>
				this.settle(receipt, grant) ? ReceiptDecision.Processed : ReceiptDecision.NotProcessedYet,
		};
	}

	/** It waits without a deadline, because Roblox does not ask again until the player buys or joins once more. */
	private settle(receipt: ReceiptInfo, grant: Change<T, [receipt: ReceiptInfo]>): boolean {
		const { platform, monitor } = this.scheduler;
		const player = platform.players().GetPlayerByUserId(receipt.PlayerId);
		const loaded = player && this.waitFor(player);
		if (!loaded?.ok) return false;
		const profile = loaded.value as LoadedProfile<T>;
		const granted = profile.grantWithin(receipt.PurchaseId, (data) => grant(data, receipt), math.huge);
		if (granted.ok) return true;
		monitor.callFailed({ ...this.place, key: tostring(player!.UserId) }, granted.error, false);
		monitor.warn(
			"receipt",
			`product ${receipt.ProductId} was not granted (${granted.error.kind}). Roblox will ask again.`,
		);
		return false;
	}

	private visit(player: Player): Visit<T> {
		let visit = this.visits.get(player);
		if (visit === undefined) {
			visit = { waiters: [], left: false };
			this.visits.set(player, visit);
			this.scheduler.platform.task.spawn(() => this.load(player, visit!));
		}
		return visit;
	}

	private load(player: Player, visit: Visit<T>): void {
		const { onLoaded, onFailed = kickAfterFailure, onLost = kickAfterLoss, timeout } = this.options;
		const { monitor } = this.scheduler;
		const { UserId } = player;
		// Studio's test players have negative IDs, which name no user.
		const userIds = UserId > 0 ? [UserId] : undefined;
		const result = this.profiles.load(UserId, { userIds, timeout, cancelIf: () => visit.left });
		visit.result = result;
		if (result.ok) {
			result.value.onReleased((reason) => {
				if (!visit.left && (reason === "handedOver" || reason === "lockLost")) onLost(player, reason);
			});
			monitor.runListener(() => onLoaded?.(player, result.value));
		} else if (!visit.left && !this.scheduler.isClosing()) {
			monitor.runListener(() => onFailed(player, result.error));
		}
		for (const waiter of visit.waiters) waiter.open(result);
	}

	private leave(player: Player): void {
		const visit = this.visits.get(player);
		if (visit === undefined) return;
		visit.left = true;
		const profile = this.get(player) as LoadedProfile<T> | undefined;
		const { onLeaving } = this.options;
		if (profile !== undefined && onLeaving !== undefined) {
			const [problem] = protect("onLeaving callback", onLeaving, player, profile);
			if (problem !== undefined) this.scheduler.monitor.warn("onLeaving", problem.reason);
		}
		// Deferred, so that the game's own PlayerRemoving handlers still find the profile active.
		this.scheduler.platform.task.defer(() => {
			profile?.holding.letGo("released");
			// Until the player is out of the list, a caller of `waitFor` would start another load for them.
			this.scheduler.platform.task.delay(FORGET_SECONDS, () => this.visits.delete(player));
		});
	}
}
requireColon(Tracker, "players");
