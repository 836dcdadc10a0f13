// The door to this folder, which is loaded only by a game that has `importFrom`.
import { Address } from "../../engine/address";
import { fail, isProblem, Problem } from "../../engine/problem";
import { ProfileRecord } from "../../shared/profileFormat";
import { Result, Success } from "../../shared/result";
import { Keyed } from "../../stores/keyed";
import { waitFor } from "../../stores/waitFor";
import { Shape } from "../data/shape";
import { Purpose, Taken } from "../session/purpose";
import { Session } from "../session/session";
import { Opening } from "../session/sessions";
import { DONE } from "../session/waiters";
import { Arrival } from "./arrival";
import { Claimed } from "./claim";
import { compare, mayBeNewer } from "./compare";
import { OldKeyMirror } from "./mirror";
import { Found, OldKey } from "./oldKey";
import { ImportOptions, makePlan, Plan } from "./options";
import { takeUp } from "./takeUp";

/** One set of profiles' dealings with the keys of the library that the game is leaving. */
export class Importer {
	private readonly mirrors = new Set<OldKeyMirror>();

	public constructor(
		private readonly plan: Plan,
		private readonly onMessage: Callback | undefined,
	) {
		const { shutdown, monitor } = plan.old.runtime;
		shutdown.closers.push({
			begin: () => {},
			finish: () => {},
			isDone: () => {
				for (const { session } of this.mirrors) if (!session.copy.isOpen) return false;
				return true;
			},
			giveUp: () => {
				for (const mirror of this.mirrors) if (mirror.lacksChanges()) monitor.noteUnsaved(mirror.key.address);
			},
		});
	}

	/** Adds the import, and keeping in step, to a load or a restore. */
	public around(address: Address, purpose: Purpose): Opening {
		const key = OldKey.of(this.plan, address);
		if (isProblem(key)) return { ...purpose, read: () => key };
		const arrival = new Arrival(key, purpose);
		return {
			...purpose,
			prepare: (stored, session) => arrival.prepare(stored, session),
			getReady: (onDone) => arrival.getReady(onDone),
			sequel: this.plan.writer && ((taken, onDone) => arrival.sequel(taken, onDone)),
			onOpened: (session, taken) => {
				const claimed = arrival.finish(taken);
				if (claimed !== undefined) this.keepInStep(key, session, taken, claimed, purpose);
			},
		};
	}

	/** The record as a load would make it, before the migrations. It yields. */
	public view(address: Address, stored: Success<ProfileRecord>, timeLeft: () => number): Result<ProfileRecord> {
		if (!mayBeNewer(stored.value)) return stored;
		const key = OldKey.of(this.plan, address);
		if (isProblem(key)) return fail(address, key);
		const old = waitFor<Found>(key.runtime, (onResult) => key.fetch("normal", timeLeft, onResult));
		// A load plays on beside an old key that holds something else.
		if (!old.ok) return old.error.kind === "migrationFailed" && stored.value.data !== undefined ? stored : old;
		if (compare(stored.value, stored.info, old.value, key) !== "theirs") return stored;
		const record = takeUp(this.plan, stored.value, old.value);
		return isProblem(record) ? fail(address, record) : { ...stored, value: record };
	}

	/** Erases the old data of a profile that `session` has blanked. `turn` is the last that the profile had. It yields. */
	public erase(session: Session, turn: number | undefined, timeLeft: () => number): Result<undefined> {
		const key = OldKey.of(this.plan, session.address);
		const erased = isProblem(key) ? fail(session.address, key) : key.erase(timeLeft);
		if (!erased.ok) {
			const { kind, message, cause } = erased.error;
			const reason = `the profile is erased, but its old data may not be. Erase it again. (${message})`;
			return fail(session.address, new Problem({ kind, reason, cause }), "unknown");
		}
		if (this.plan.writer === undefined) return DONE;
		// These libraries cannot save to a key that is gone, so whatever is there later is a new history.
		const origin = { key: (key as OldKey).name, inStep: true, turn: (turn ?? 0) + 1 };
		session.ledgers.push({
			write(record) {
				return { ...record, origin };
			},
		});
		return DONE;
	}

	private keepInStep(
		key: OldKey,
		session: Session,
		{ record, info }: Taken,
		claimed: Claimed,
		purpose: Purpose,
	): void {
		const mirror: OldKeyMirror = new OldKeyMirror(key, session, claimed, {
			versions: { dataVersion: record.dataVersion, compatible: record.compatible },
			userIds: info?.userIds ?? [],
			onMessage: purpose.isSupport ? undefined : this.onMessage,
			onOver: () => this.mirrors.delete(mirror),
		});
		this.mirrors.add(mirror);
		session.mirror = mirror;
		session.ledgers.push(mirror);
	}
}

/** Throws on a wrong option. */
export function createImporter(
	profiles: Keyed,
	options: ImportOptions,
	shape: Shape,
	onMessage: Callback | undefined,
): Importer {
	return new Importer(makePlan(profiles, options, shape), onMessage);
}
