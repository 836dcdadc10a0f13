import { Address, identify } from "../../engine/address";
import { fail, Problem, withOutcome } from "../../engine/problem";
import { CLOSED } from "../../scheduler/scheduler";
import { KEY_THROUGHPUT } from "../../shared/limits";
import { Lock } from "../../shared/profileFormat";
import { Failure, Result } from "../../shared/result";
import { Runtime } from "../../stores/runtime";
import { newId } from "../../writes/trail";
import { Journal } from "../journal/journal";
import { Host } from "./host";
import { Purpose, Taken } from "./purpose";
import { Session, SessionSettings } from "./session";
import { SignalKind, Signals } from "./signals";
import { Takeover } from "./takeover";
import { Watch } from "./watch";

/** So many final saves at once would be a good part of a server's budget. */
const CROWD = 8;
/** For a large key to get two more writes through, or for an old library's lock to be taken. */
const EXTRA_SECONDS = 2 * (KEY_THROUGHPUT.seconds + 5);

const TAKES_NO_MORE = new Problem({ ...CLOSED, reason: "the server is closing, so it takes no more profiles." });

/** Ends the wait for a lock, and fails its caller with the problem. It does nothing once the caller has an answer. */
export type Cancel = (problem: Problem) => void;

export interface Opening extends Purpose {
	/** Gets the session before it begins, unless the sequel failed. */
	readonly onOpened?: (session: Session, taken: Taken) => void;
}

/** All the sessions of this server, its journal, and its line to other servers. */
export class Sessions implements Host {
	public readonly id: string;
	public readonly signals: Signals;
	private readonly acquiring = new Map<string, Cancel>();
	private readonly sessions = new Map<string, Session>();
	private readonly watches = new Map<string, Watch>();
	private current?: Journal;
	private isFinishing = false;
	private crowdedAt?: number;

	public constructor(public readonly runtime: Runtime) {
		// Not the JobId, which is empty in Studio.
		this.id = newId(runtime.platform.random);
		this.signals = new Signals(runtime, this.id, (kind, session, from) => this.receive(kind, session, from));
		runtime.shutdown.closers.push({
			begin: () => {
				for (const [, cancel] of table.clone(this.acquiring)) cancel(TAKES_NO_MORE);
				for (const [, session] of this.sessions) this.current?.noteChange(session);
			},
			finish: () => {
				this.isFinishing = true;
				for (const [, session] of table.clone(this.sessions)) session.release("shutdown");
				this.retireIfDone();
			},
			isDone: () => !this.isFinishing || (this.sessions.isEmpty() && this.acquiring.isEmpty()),
			giveUp: () => {
				for (const [, session] of table.clone(this.sessions)) session.giveUp();
				for (const trade of this.current?.trades ?? []) trade.onSettled(undefined);
			},
		});
	}

	/**
	 * Takes a profile's lock, and gives `onResult` its session, which it must `begin`. With no `timeout` the default
	 * applies, lengthened where that is known to be too short. A lock that is taken after the caller has been answered is released.
	 */
	public open(
		address: Address,
		settings: SessionSettings,
		purpose: Opening,
		timeout: number | undefined,
		onResult: (result: Result<Session>) => void,
	): Cancel {
		const { threads, platform, scheduler } = this.runtime;
		if (this.runtime.isClosing()) {
			onResult(fail(address, TAKES_NO_MORE));
			return () => {};
		}
		const id = newId(platform.random);
		let isAnswered = false;
		const takeover = new Takeover(this, address, id, purpose, (outcome) => {
			threads.cancel(timer);
			this.acquiring.delete(id);
			const isUnwanted = isAnswered || outcome === undefined;
			isAnswered = true;
			if (outcome?.ok) {
				const session = new Session(this, address, id, outcome.value, settings);
				this.sessions.set(id, session);
				const { failure, info } = outcome.value;
				if (failure === undefined) purpose.onOpened?.(session, outcome.value);
				if (!isUnwanted && failure === undefined) return onResult({ ok: true, value: session, info });
				session.begin();
				session.release("released");
				if (!isUnwanted) onResult(failure!);
			} else if (!isUnwanted) {
				onResult(outcome);
			}
			this.retireIfDone();
		});
		const stop = (failure: Failure) => {
			if (isAnswered) return;
			isAnswered = true;
			const isInDoubt = purpose.isSupport && takeover.isInDoubt();
			takeover.stop();
			onResult(isInDoubt ? withOutcome(failure, "unknown") : failure);
		};
		let timer = threads.delay(timeout ?? scheduler.timeout, () => {
			const expire = () => stop(takeover.explainTimeout());
			if (timeout !== undefined || !takeover.needsLonger()) expire();
			else timer = threads.delay(EXTRA_SECONDS, expire);
		});
		const cancel: Cancel = (problem) => stop(fail(address, problem));
		this.acquiring.set(id, cancel);
		takeover.start();
		return cancel;
	}

	public journal(): Journal {
		if (this.current === undefined || this.current.isSealed) {
			this.current = new Journal(this.runtime, (session) => {
				if (this.stateOf(session) === undefined) this.current!.disown(session);
				else this.handOver(session);
			});
		}
		return this.current;
	}

	public watch(lock: Lock): Watch {
		const id = lock.journal ?? lock.session;
		const watch =
			this.watches.get(id) ?? new Watch(this.runtime, this.signals, lock, () => this.watches.delete(id));
		this.watches.set(id, watch);
		return watch;
	}

	public stateOf(id: string): "inPlay" | "passing" | undefined {
		const session = this.sessions.get(id);
		if (session?.phase === "held") return "inPlay";
		return session !== undefined || this.acquiring.has(id) ? "passing" : undefined;
	}

	public isReleasing(address: Address): boolean {
		const id = identify(address);
		for (const [, session] of this.sessions)
			if (!session.copy.isOpen && identify(session.address) === id) return true;
		return false;
	}

	public handOver(id: string): void {
		this.sessions.get(id)?.release("handedOver");
	}

	public isCrowded(): boolean {
		const now = this.runtime.platform.clock();
		if (this.crowdedAt === now) return true;
		let [releasing, atRisk] = [0, 0];
		for (const [, { phase, final, copy }] of this.sessions) {
			if (phase !== "releasing" || final !== undefined) continue;
			releasing += 1;
			if (copy.storedRevision < copy.state.revision) atRisk += 1;
			if (releasing < CROWD && !(atRisk > 1 && this.runtime.isClosing())) continue;
			this.crowdedAt = now;
			return true;
		}
		return false;
	}

	public forget(id: string): void {
		this.sessions.delete(id);
		this.retireIfDone();
	}

	/** A clean shutdown leaves no journal behind. */
	private retireIfDone(): void {
		const isOutOfTime = this.runtime.scheduler.dispatcher.phase === "closed";
		if (this.isFinishing && !isOutOfTime && this.sessions.isEmpty() && this.acquiring.isEmpty())
			this.current?.retire();
	}

	private receive(kind: SignalKind, id: string, from: string): void {
		if (kind === "busy") {
			for (const [, watch] of this.watches) if (watch.lock.server === from) watch.heard();
		} else if (kind === "mail") {
			this.sessions.get(id)?.checkMail();
		} else if (this.stateOf(id) !== undefined) {
			this.signals.send("busy", id, from);
			this.handOver(id);
		}
	}
}
