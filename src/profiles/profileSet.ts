import { Address } from "../engine/address";
import { Latch } from "../engine/latch";
import { fail, isProblem, Problem } from "../engine/problem";
import { Timer } from "../engine/threads";
import { CallOptions, METHODS } from "../scheduler/call";
import { checkThread } from "../scheduler/scheduler";
import { Failure, Result, StoreError } from "../shared/result";
import { CALL_RULES } from "../stores/keyed";
import { Listing } from "../stores/listing";
import { ListVersionsOptions, VersionInfo } from "../stores/listSources";
import { StandardStore, VERSION } from "../stores/store";
import { requireColon } from "../validation/methods";
import { Key } from "../validation/names";
import { CALLBACK, checkArgument, checkOptions, Rules, TABLE } from "../validation/options";
import { protect } from "../validation/protect";
import { STANDARD } from "../writes/protocol";
import { Step, write } from "../writes/step";
import { newId } from "../writes/trail";
import { Frozen } from "./data/frozen";
import type { Importer } from "./import/importer";
import { addMessage, captureMessage } from "./ledgers/inbox";
import { loadPurpose } from "./loadPurpose";
import { OnLoad, Tracker } from "./players";
import { LoadedProfile, WAIT_RULES } from "./profile";
import { readRecord } from "./record/readRecord";
import { SessionSettings } from "./session/session";
import { Cancel, Sessions } from "./session/sessions";
import { DONE } from "./session/waiters";
import { Support } from "./support";
import {
	Change,
	LoadOptions,
	PlayerProfiles,
	Profile,
	Profiles,
	TrackOptions,
	ViewOptions,
	WaitOptions,
} from "./types";

export interface Settings<T> extends SessionSettings {
	readonly importer?: Importer;
	readonly onMessage?: Change<T, [message: unknown]>;
}

const CANCEL_CHECK_SECONDS = 0.25;
const LOAD_RULES: Rules<LoadOptions> = { ...WAIT_RULES, userIds: TABLE, cancelIf: CALLBACK };
const VIEW_RULES: Rules<ViewOptions> = { ...CALL_RULES, version: VERSION };
const CANCELLED = new Problem({ kind: "cancelled", reason: "the load was cancelled." });

/** The game's handle on one store of profiles. */
export class ProfileSet<T> implements Profiles<T> {
	private readonly support: Support;

	public constructor(
		private readonly store: StandardStore<unknown>,
		private readonly sessions: Sessions,
		private readonly settings: Settings<T>,
	) {
		this.support = new Support(store, sessions, settings, settings.importer);
	}

	public load(key: Key, options?: LoadOptions): Result<Profile<T>> {
		return this.checked("a load of", key, options, LOAD_RULES, (address) => {
			const { platform, threads } = this.sessions.runtime;
			const { cancelIf } = options ?? {};
			const caller = coroutine.running();
			const answer = new Latch<Result<Profile<T>>>(platform.task);
			const findObjection = () => {
				const [problem, isCancelled] = protect("cancelIf callback", cancelIf ?? (() => false));
				return problem ?? (isCancelled === true || coroutine.status(caller) === "dead" ? CANCELLED : undefined);
			};
			const objection = findObjection();
			if (objection !== undefined) return fail(address, objection);

			let timer: Timer | undefined;
			const cancel = this.open(address, options ?? {}, (result) => {
				threads.cancel(timer);
				const late = result.ok ? findObjection() : undefined;
				answer.open(late === undefined ? result : fail(address, late));
				// If the caller's script has gone, nobody is left to release the profile.
				if (result.ok && (late !== undefined || answer.isAwaited)) result.value.session.release("released");
			});
			const poll = () => {
				const found = findObjection();
				if (found !== undefined) cancel(found);
				else timer = threads.delay(CANCEL_CHECK_SECONDS, poll);
			};
			if (answer.value === undefined) timer = threads.delay(CANCEL_CHECK_SECONDS, poll);
			return answer.wait();
		});
	}

	public trackPlayers(options?: TrackOptions<T>): PlayerProfiles<T> {
		const { keyed } = this.store;
		const open = (userId: number, how: LoadOptions, onLoad: OnLoad<T>) =>
			this.open(keyed.locate(userId) as Address, how, onLoad);
		return new Tracker(keyed.runtime, keyed.place, open, options);
	}

	public view(key: Key, options?: ViewOptions): Result<Frozen<T> | undefined> {
		return this.checked(undefined, key, options, VIEW_RULES, (address) => {
			const read = this.support.view(address, options?.version, options ?? {});
			return read.ok ? { ...read, value: read.value.data as Frozen<T> | undefined } : read;
		});
	}

	public send(key: Key, message: unknown, options?: CallOptions): Result<undefined> {
		const { platform } = this.sessions.runtime;
		const makeStep = (): Step | Problem => {
			const body = captureMessage(platform, message);
			if (isProblem(body)) return body;
			const letter = { id: newId(platform.random), body: body.value };
			return ({ value }) => {
				const stored = readRecord(value);
				const record = isProblem(stored) ? stored : addMessage(stored, letter);
				return isProblem(record) ? record : write({ value: record });
			};
		};
		return this.announce(this.store.keyed.write(METHODS.update, STANDARD, key, options, CALL_RULES, makeStep));
	}

	public resolve(failure: StoreError, options?: CallOptions): Result<undefined> {
		return this.announce(this.store.resolve(failure, options));
	}

	public listVersions(key: Key, options?: ListVersionsOptions): Listing<VersionInfo> {
		return this.store.listVersions(key, options);
	}

	public restore(key: Key, version: string, options?: WaitOptions): Result<undefined> {
		return this.checked("support work on", key, options, WAIT_RULES, (address) => {
			const problem = checkArgument("the version", version, VERSION);
			if (problem !== undefined) return this.report(address, fail(address, problem), "support work on");
			return this.support.restore(address, version, options?.timeout);
		});
	}

	public erase(key: Key, options?: WaitOptions): Result<undefined> {
		return this.checked("support work on", key, options, WAIT_RULES, (address) =>
			this.support.erase(address, options?.timeout),
		);
	}

	private open(address: Address, { userIds, timeout }: LoadOptions, onLoad: OnLoad<T>): Cancel {
		const { sessions, settings } = this;
		const tags = this.store.keyed.gate.admitTags!({ userIds });
		if (isProblem(tags)) {
			onLoad(this.report(address, fail(address, tags), "a load of"));
			return () => {};
		}
		const { shape, importer } = settings;
		const purpose = loadPurpose(address, shape, tags, importer !== undefined);
		return sessions.open(address, settings, importer?.around(address, purpose) ?? purpose, timeout, (opened) => {
			if (opened.ok)
				return onLoad({
					...opened,
					value: new LoadedProfile(opened.value, sessions.signals, settings.onMessage),
				});
			onLoad(opened.error.kind === "cancelled" ? opened : this.report(address, opened, "a load of"));
		});
	}

	/** Checks the key, the options and the thread. `what` names the call in a warning. */
	private checked<O, R>(
		what: string | undefined,
		key: Key,
		options: O | undefined,
		rules: Rules<O>,
		work: (address: Address) => Result<R>,
	): Result<R> {
		const { keyed } = this.store;
		const address = keyed.locate(key);
		if (isProblem(address)) return this.report(keyed.place, fail(keyed.place, address), what);
		const problem = checkOptions(options, rules) ?? checkThread();
		return problem === undefined ? work(address) : this.report(address, fail(address, problem), what);
	}

	private report(address: Address, failure: Failure, what: string | undefined): Failure {
		this.sessions.runtime.monitor.failed(address, failure.error, what);
		return failure;
	}

	/** Tells the holder of a profile that was sent a message. If that is lost, its next save or load finds the message. */
	private announce(sent: Result<unknown>): Result<undefined> {
		if (!sent.ok) return sent;
		const record = readRecord(sent.value);
		const lock = isProblem(record) ? undefined : record.lock;
		if (lock !== undefined) this.sessions.signals.send("mail", lock.session, lock.server);
		return DONE;
	}
}
requireColon(ProfileSet, "profiles");
