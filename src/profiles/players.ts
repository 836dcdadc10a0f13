import { Address } from "../engine/address";
import { fail, Problem } from "../engine/problem";
import { checkThread } from "../scheduler/scheduler";
import { Result } from "../shared/result";
import { Runtime } from "../stores/runtime";
import { requireColon } from "../validation/methods";
import { CALLBACK, checkArgument, checkOptions, demand, Rules, SECONDS } from "../validation/options";
import { LoadedProfile } from "./profile";
import { Cancel } from "./session/sessions";
import { Change, LoadOptions, PlayerProfiles, Profile, ReceiptHandlers, TrackOptions } from "./types";
import { waitFor } from "../stores/waitFor";

const TRACK_RULES: Rules<TrackOptions<unknown>> = {
	onLoaded: CALLBACK,
	onFailed: CALLBACK,
	onLost: CALLBACK,
	onLeaving: CALLBACK,
	timeout: SECONDS,
};

const FORGET_SECONDS = 1;
const NOT_HERE = new Problem({ kind: "cancelled", reason: "the player is not in this server." });
const RELEASED = new Problem({
	kind: "released",
	reason: "this server no longer holds the player's profile. To load it again, call players.reload.",
});

export type OnLoad<T> = (result: Result<LoadedProfile<T>>) => void;

/** A player's stay in this server, and the latest load of their profile. */
interface Visit<T> {
	/** Absent while a load is under way. */
	result?: Result<LoadedProfile<T>>;
	cancel?: Cancel;
	/** Told of the end of the next load, or that the player has left. */
	waiters: OnLoad<T>[];
	hasLeft: boolean;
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
		private readonly runtime: Runtime,
		private readonly place: Address,
		private readonly open: (userId: number, options: LoadOptions, onLoad: OnLoad<T>) => Cancel,
		options: TrackOptions<T> | undefined,
	) {
		demand("trackPlayers", checkOptions(options, TRACK_RULES));
		this.options = { ...options };
		const players = runtime.platform.players();
		runtime.threads.connectForGood(() => {
			players.PlayerAdded.Connect((player) => this.visit(player));
			players.PlayerRemoving.Connect((player) => this.leave(player));
			for (const player of players.GetPlayers()) this.visit(player);
		});
	}

	public get(player: Player): Profile<T> | undefined {
		const result = this.visits.get(player)?.result;
		return result?.ok && result.value.isActive() ? result.value : undefined;
	}

	public waitFor(player: Player): Result<Profile<T>> {
		return this.withVisit(player, (visit) => {
			const { result } = visit;
			if (result === undefined) return this.nextLoad(visit);
			return result.ok && !result.value.isActive() ? fail(result.value.session.address, RELEASED) : result;
		});
	}

	public reload(player: Player): Result<Profile<T>> {
		return this.withVisit(player, (visit) => {
			const { result } = visit;
			if (result?.ok && result.value.session.phase === "held") return result;
			if (result !== undefined) this.load(player, visit);
			return visit.result ?? this.nextLoad(visit);
		});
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
		const { PlayerId, PurchaseId } = receipt;
		const player = this.runtime.platform.players().GetPlayerByUserId(PlayerId);
		if (player === undefined) return false;
		const loaded = this.withVisit(player, (visit) => {
			let { result } = visit;
			// A released profile comes back with `reload`, as when a teleport fails.
			while (result === undefined || (result.ok && !result.value.isActive())) result = this.nextLoad(visit);
			return result;
		});
		if (!loaded.ok) return false;
		const profile = loaded.value;
		const change: Change<T> = (data) => grant(data, receipt);
		const granted = waitFor<undefined>(this.runtime, (done) =>
			profile.grantWithin(PurchaseId, change, math.huge, done),
		);
		if (!profile.report(`the grant of product ${receipt.ProductId} to`, granted).ok) return false;
		// Until the old key has the purchase, an old server could play on without it, and must be asked for it again.
		const { mirror } = profile.session;
		return mirror === undefined || waitFor<undefined>(this.runtime, (done) => mirror.awaitPurchases(done)).ok;
	}

	private withVisit(player: Player, work: (visit: Visit<T>) => Result<LoadedProfile<T>>): Result<LoadedProfile<T>> {
		// The game's own PlayerAdded handler may run before ours.
		const isHere = this.runtime.platform.players().GetPlayers().includes(player);
		const problem = checkThread() ?? (isHere ? undefined : NOT_HERE);
		return problem === undefined ? work(this.visit(player)) : fail(this.place, problem);
	}

	private nextLoad(visit: Visit<T>): Result<LoadedProfile<T>> {
		if (visit.hasLeft) return fail(this.place, NOT_HERE);
		return waitFor(this.runtime, (onResult) => visit.waiters.push(onResult));
	}

	private visit(player: Player): Visit<T> {
		let visit = this.visits.get(player);
		if (visit === undefined) {
			visit = { waiters: [], hasLeft: false };
			this.visits.set(player, visit);
			this.load(player, visit);
		}
		return visit;
	}

	private load(player: Player, visit: Visit<T>): void {
		if (visit.hasLeft) return;
		const { onLoaded, onLeaving, onFailed = kickAfterFailure, onLost = kickAfterLoss, timeout } = this.options;
		const { monitor } = this.runtime;
		const { UserId } = player;
		// Studio's test players have negative IDs, which name no user.
		const userIds = UserId > 0 ? [UserId] : undefined;
		visit.result = undefined;
		visit.cancel = this.open(UserId, { userIds, timeout }, (result) => {
			visit.result = table.freeze(table.clone(result));
			if (result.ok) {
				const profile = result.value;
				profile.session.onLeaving = onLeaving && ((reason) => onLeaving(player, profile, reason));
				profile.onReleased((reason) => {
					if (!visit.hasLeft && (reason === "handedOver" || reason === "lockLost")) onLost(player, reason);
				});
				monitor.runListener(() => onLoaded?.(player, profile));
			} else if (!visit.hasLeft && !this.runtime.isClosing()) {
				monitor.runListener(() => onFailed(player, result.error));
			}
			this.tell(visit, visit.result);
		});
	}

	private tell(visit: Visit<T>, result: Result<LoadedProfile<T>>): void {
		const { waiters } = visit;
		visit.waiters = [];
		for (const onLoad of waiters) onLoad(result);
	}

	private leave(player: Player): void {
		const visit = this.visits.get(player);
		if (visit === undefined || visit.hasLeft) return;
		visit.hasLeft = true;
		visit.cancel?.(NOT_HERE);
		if (visit.result?.ok) visit.result.value.session.release("released", true);
		this.tell(visit, fail(this.place, NOT_HERE));
		// Until the player is out of the list, a caller of `waitFor` would start another load for them.
		this.runtime.threads.delay(FORGET_SECONDS, () => this.visits.delete(player));
	}
}
requireColon(Tracker, "players");
