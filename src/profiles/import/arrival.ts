import { describeAddress } from "../../engine/address";
import { fail, isProblem, Problem } from "../../engine/problem";
import { ProfileRecord } from "../../shared/profileFormat";
import { Failure } from "../../shared/result";
import { Tags } from "../../validation/tags";
import { newId } from "../../writes/trail";
import { isSameValue } from "../data/isSameValue";
import { outOfStep } from "../record/outOfStep";
import { Prepared, Purpose, Sequel, Taken } from "../session/purpose";
import { Claimed } from "./claim";
import { compare, mayBeNewer } from "./compare";
import { Handshake } from "./handshake";
import { LOCK_ID } from "./libraries/plain";
import { openedAfter, OUR_NAME, withFilledFrom } from "./marker";
import { Found, OldKey } from "./oldKey";
import { repair } from "./repair";
import { takeUp } from "./takeUp";

const READ_SECONDS = 60;

function tagsOf({ info }: Found): Tags | undefined {
	return (
		info && {
			userIds: info.userIds,
			metadata: repair({ ...info.metadata, [LOCK_ID]: undefined, [OUR_NAME]: undefined }),
		}
	);
}

/** One load or restore of a profile that has an old key. It adds the import to what the lock is wanted for. */
export class Arrival {
	/** The old key as it was read, and the profile's turn when that read began. */
	private read?: { readonly found: Found; readonly turn?: number };
	private turnToRead?: number;
	/** The old data that the write which takes the lock brings in. */
	private imported?: Found;
	private savedBefore = 0;
	private handshake?: Handshake;

	public constructor(
		private readonly key: OldKey,
		private readonly purpose: Purpose,
	) {}

	public prepare(stored: ProfileRecord, session: string): Prepared | Problem | undefined {
		const { key, purpose } = this;
		const keepsInStep = key.plan.writer !== undefined;
		const isFirst = stored.data === undefined && mayBeNewer(stored) && !purpose.isSupport;
		const needsRead = isFirst || (!keepsInStep && stored.origin?.inStep === true);
		this.turnToRead = stored.origin?.turn;
		this.savedBefore = stored.origin?.saved ?? 0;
		if (needsRead && (this.read === undefined || this.read.turn !== this.turnToRead)) return undefined;

		const adopted = needsRead ? this.adopt(stored, this.read!.found) : stored;
		if (isProblem(adopted)) return adopted;
		const turn = (adopted.origin?.turn ?? 0) + 1;
		const record = keepsInStep ? { ...adopted, origin: { key: key.name, ...adopted.origin, turn } } : adopted;
		// Support work must answer notApplied if the old key cannot be had, so the handshake does it.
		if (keepsInStep && purpose.isSupport) return { record };
		const prepared = purpose.prepare(record, session)!;
		if (isProblem(prepared)) return prepared;
		const { defaults = {} } = record;
		const hasFilled = record.origin?.inStep === true && !isSameValue(defaults, prepared.record.defaults ?? {});
		return {
			record: hasFilled ? withFilledFrom(prepared.record, defaults) : prepared.record,
			tags: isFirst ? { ...tagsOf(this.read!.found), ...prepared.tags } : prepared.tags,
		};
	}

	public getReady(onDone: (failure?: Failure) => void): void {
		const { key, turnToRead: turn } = this;
		key.fetch(
			"normal",
			() => READ_SECONDS,
			(read) => {
				if (!read.ok) return onDone(read);
				// A claim asks the holder to let go, and then takes up what it saved.
				if (key.plan.writer === undefined && key.isHeldByOldServer(read.value))
					return onDone(fail(key.profile, key.stillHeld()));
				this.read = { found: read.value, turn };
				onDone();
			},
		);
	}

	public sequel(taken: Taken, onDone: (record: ProfileRecord, failure?: Failure) => void): Sequel {
		const { key, purpose } = this;
		const { record, info } = taken;
		// An old key gets its first marker from the claim, so until then its digest is all there is to go by.
		const judge = (old: Found) =>
			old.marker === undefined && old.digest === this.imported?.digest ? "ours" : compare(record, info, old, key);
		const claimant = { record, userIds: info?.userIds ?? [], copies: !purpose.isSupport, judge };
		this.handshake = new Handshake(key, purpose, claimant, onDone);
		this.handshake.start();
		return this.handshake;
	}

	/** Reports what the load came upon, and gives the old key's lock if it has that. */
	public finish(taken: Taken): Claimed | undefined {
		const outcome = this.handshake?.outcome;
		const claimed = outcome?.is === "claimed" ? outcome : undefined;
		const takenUp = claimed?.newer === "theirs" ? claimed.found : this.imported;
		this.reportRepairs(takenUp?.repairs ?? []);
		if (this.savedBefore > (takenUp?.marker?.stamp ?? math.huge)) this.reportDiverged(true);
		if (outcome?.is === "apart") this.reportDiverged(false);
		const isUnread = this.key.plan.writer === undefined && this.read === undefined;
		if (isUnread && !this.purpose.isSupport && (!taken.record.erased || taken.record.origin !== undefined))
			this.lookForChanges(taken);
		return claimed;
	}

	private adopt(stored: ProfileRecord, found: Found): ProfileRecord | Problem {
		const { key } = this;
		const newer = compare(stored, undefined, found, key);
		this.imported = newer === "theirs" ? found : undefined;
		if (newer === "apart") return outOfStep(stored);
		const record = newer === "theirs" ? takeUp(key.plan, stored, found) : stored;
		if (isProblem(record)) return record;
		const origin = { key: key.name, digest: found.digest, turn: stored.origin?.turn };
		if (key.plan.writer !== undefined)
			return { ...record, origin: { ...origin, inStep: true, stamp: found.marker?.stamp } };

		// The old key will not be written, so its mail moves to the inbox.
		const isOpened = openedAfter(record.uncopied, found.marker?.stamp ?? 0);
		const messages = found
			.messages!.filter(({ number }) => !isOpened(number))
			.map(({ body }) => ({ id: newId(key.runtime.platform.random), body }));
		const inbox = [...messages, ...(record.inbox ?? [])];
		return { ...record, inbox, uncopied: undefined, origin: { ...origin, mail: found.lastMessage ?? 0 } };
	}

	/** The player does not wait for this. */
	private lookForChanges({ record, info }: Taken): void {
		this.key.fetch(
			"low",
			() => READ_SECONDS,
			(read) => {
				if (!read.ok) return;
				const hasMail = (read.value.lastMessage ?? 0) > (record.origin?.mail ?? math.huge);
				if (hasMail || compare(record, info, read.value, this.key) === "apart") this.reportDiverged(false);
			},
		);
	}

	private reportRepairs(paths: readonly string[]): void {
		const { runtime, profile } = this.key;
		if (paths.isEmpty()) return;
		runtime.monitor.emit({ kind: "repaired", address: profile, paths: table.freeze([...paths]) });
		const message = `the import of ${describeAddress(profile)} replaced an infinity, NaN or gap at ${paths.join(", ")}.`;
		runtime.monitor.warn("repaired", message);
	}

	private reportDiverged(replaced: boolean): void {
		const { runtime, profile, address } = this.key;
		runtime.monitor.emit({ kind: "diverged", address: profile, old: address, replaced });
		const [ours, theirs] = [describeAddress(profile), describeAddress(address)];
		const message = replaced
			? `an old server played on from ${theirs} before the last save of ${ours} had been written back, and its data replaces that save.`
			: `${theirs} has changed since it was imported into ${ours}. Both are kept as they are.`;
		runtime.monitor.warn(`diverged ${replaced}`, message);
	}
}
