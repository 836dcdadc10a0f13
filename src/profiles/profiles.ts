import { Address } from "../engine/address";
import { Latch } from "../engine/latch";
import { fail, isProblem, Problem } from "../engine/problem";
import { Result, StoreError } from "../shared/result";
import { CallOptions, METHODS } from "../scheduler/call";
import { CALL_RULES, Keyed } from "../stores/keyed";
import { Listing } from "../stores/listing";
import { ListVersionsOptions, VersionInfo } from "../stores/listings";
import { StandardStore, VERSION } from "../stores/store";
import { requireColon } from "../validation/methods";
import { Key } from "../validation/names";
import { CALLBACK, checkArgument, checkOptions, Rules, TABLE } from "../validation/options";
import { STANDARD } from "../writes/protocol";
import { acquire } from "./acquire";
import { Claim } from "./claim";
import { ProfileRecord } from "../shared/profileFormat";
import { DONE, Holding } from "./holding";
import { Hub } from "./hub";
import { Importer } from "./importer";
import { sendStep } from "./inbox";
import { loadIntent } from "./loadIntent";
import { Tracker } from "./players";
import { LoadedProfile, WAIT_RULES } from "./profile";
import { EMPTY_RECORD, readRecord } from "./record";
import { Shape } from "./shape";
import {
	Change,
	Frozen,
	LoadOptions,
	PlayerProfiles,
	Profile,
	Profiles,
	TrackOptions,
	ViewOptions,
	WaitOptions,
} from "./types";

export interface Settings<T> {
	readonly hub: Hub;
	readonly shape: Shape;
	readonly importer?: Importer;
	readonly onMessage?: Change<T, [message: unknown]>;
	readonly autosaveSeconds: number;
}

const LOAD_RULES: Rules<LoadOptions> = { ...WAIT_RULES, userIds: TABLE, cancelIf: CALLBACK };
const VIEW_RULES: Rules<ViewOptions> = { ...CALL_RULES, version: VERSION };
const NO_SUCH_VERSION: Problem = {
	kind: "notFound",
	reason: "that version holds no data, or is no longer kept. Choose another from listVersions.",
};

export class ProfileSet<T> implements Profiles<T> {
	public readonly keyed: Keyed;

	public constructor(
		private readonly store: StandardStore<unknown>,
		private readonly settings: Settings<T>,
	) {
		this.keyed = store.keyed;
	}

	public load(key: Key, options?: LoadOptions): Result<Profile<T>> {
		return this.claiming(key, options, LOAD_RULES, (claim, timeLeft) => {
			const { shape, importer, onMessage } = this.settings;
			const tags = this.keyed.gate.admitTags!({ userIds: options?.userIds });
			if (isProblem(tags)) return fail(claim.address, tags);
			const intent = loadIntent(claim.address, shape, importer, tags);
			const taken = acquire(claim, { ...intent, timeout: timeLeft(), cancelIf: options?.cancelIf });
			return taken.ok ? { ...taken, value: new LoadedProfile(claim, taken.value, shape, onMessage) } : taken;
		});
	}

	public trackPlayers(options?: TrackOptions<T>): PlayerProfiles<T> {
		const { scheduler, place } = this.keyed;
		return new Tracker(scheduler, place, this, options);
	}

	public view(key: Key, options?: ViewOptions): Result<Frozen<T> | undefined> {
		const address = this.keyed.locate(key);
		if (isProblem(address)) return fail(this.keyed.place, address);
		const problem = checkOptions(options, VIEW_RULES);
		if (problem !== undefined) return fail(address, problem);
		const read = this.read(address, options?.version, { timeout: options?.timeout, priority: options?.priority });
		return read.ok ? { ...read, value: read.value.data as Frozen<T> | undefined } : read;
	}

	public send(key: Key, message: unknown, options?: CallOptions): Result<undefined> {
		const makeStep = () => sendStep(this.settings.hub, message);
		return this.announce(this.keyed.write(METHODS.update, STANDARD, key, options, CALL_RULES, makeStep));
	}

	public resolve(failure: StoreError, options?: CallOptions): Result<undefined> {
		return this.announce(this.store.resolve(failure, options));
	}

	public listVersions(key: Key, options?: ListVersionsOptions): Listing<VersionInfo> {
		return this.store.listVersions(key, options);
	}

	public restore(key: Key, version: string, options?: WaitOptions): Result<undefined> {
		return this.claiming(key, options, WAIT_RULES, (claim, timeLeft) => {
			const problem = checkArgument("the version", version, VERSION);
			if (problem !== undefined) return fail(claim.address, problem);
			// Read first: the write that takes the lock replaces a version from this same hour.
			const read = this.read(claim.address, version, { timeout: timeLeft() });
			if (!read.ok) return read;
			const { data, dataVersion, defaults } = read.value;
			if (data === undefined) return fail(claim.address, NO_SUCH_VERSION);
			const taken = acquire(claim, {
				timeout: timeLeft(),
				check: (stored) => this.settings.shape.checkVersion(stored),
			});
			if (!taken.ok) return taken;
			const compose = (stored: ProfileRecord) => ({ ...stored, data, dataVersion, defaults });
			return new Holding(claim, taken.value, { compose }).release(timeLeft());
		});
	}

	public erase(key: Key, options?: WaitOptions): Result<undefined> {
		return this.claiming(key, options, WAIT_RULES, (claim, timeLeft) => {
			const taken = acquire(claim, { timeout: timeLeft() });
			if (!taken.ok) return taken;
			// The lock is kept throughout, so the removal cannot take a new session's saves with it.
			if (this.settings.importer === undefined && this.store.remove(key, { timeout: timeLeft() }).ok) {
				claim.hub.holders.delete(claim.session);
				return DONE;
			}
			const compose = () => ({ ...EMPTY_RECORD, erased: true });
			const blanked = new Holding(claim, taken.value, { compose, tags: { userIds: [], metadata: {} } }).release(
				timeLeft(),
			);
			// If the lock has gone, a removal that was not confirmed may be why.
			return blanked.ok ? blanked : { ok: false, error: { ...blanked.error, outcome: "unknown" } };
		});
	}

	/** Checks the arguments of a call that takes the lock, and runs it against one deadline. */
	private claiming<O extends WaitOptions, R>(
		key: Key,
		options: O | undefined,
		rules: Rules<O>,
		work: (claim: Claim, timeLeft: () => number) => Result<R>,
	): Result<R> {
		const { hub, autosaveSeconds } = this.settings;
		const { scheduler } = hub;
		const address = this.keyed.locate(key);
		if (isProblem(address)) return fail(this.keyed.place, address);
		const problem = checkOptions(options, rules) ?? scheduler.checkThread();
		if (problem !== undefined) return fail(address, problem);
		const deadline = scheduler.platform.clock() + (options?.timeout ?? scheduler.timeout);
		const timeLeft = () => math.max(0.001, deadline - scheduler.platform.clock());
		const claim = { hub, address, session: hub.newId(), autosaveSeconds, caller: coroutine.running() };
		// In a thread of our own, which the game cannot cancel with the lock half taken.
		const answer = new Latch<Result<R>>(scheduler.platform.task);
		scheduler.platform.task.spawn(() => answer.open(work(claim, timeLeft)));
		return answer.wait()!;
	}

	/** A stored record, with its data as a load would give it. */
	private read(address: Address, version: string | undefined, options: CallOptions): Result<ProfileRecord> {
		const key = address.key!;
		const read =
			version === undefined ? this.store.get(key, options) : this.store.getVersion(key, version, options);
		if (!read.ok) return read;
		const stored = readRecord(read.value);
		const record = isProblem(stored) || stored.data === undefined ? stored : this.settings.shape.upgrade(stored);
		return isProblem(record) ? fail(address, record) : { ...read, value: record };
	}

	/** Tells the holder of a profile that was sent a message. If that is lost, its next save or load finds the message. */
	private announce(sent: Result<unknown>): Result<undefined> {
		if (!sent.ok) return sent;
		const record = readRecord(sent.value);
		if (!isProblem(record) && record.lock !== undefined) this.settings.hub.signal("mail", record.lock);
		return DONE;
	}
}
requireColon(ProfileSet, "profiles");
