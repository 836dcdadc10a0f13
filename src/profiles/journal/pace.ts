//!native
//!optimize 2
import { Runtime } from "../../stores/runtime";
import { Slot } from "./member";
import { defaultInterval, LONGEST_QUIET_INTERVAL, LOOK_SECONDS, SHORTEST_INTERVAL } from "./timing";

/** Together these stay a fifth under a key's 4 MB a minute, which leaves room for other servers' requests and seals. */
const BYTES_PER_SECOND = 45_000;
const BURST_SECONDS = 11;
/** A save that is this prompt makes a write of the journal needless. */
const SAVE_SECONDS = 1;
/** How long the entry of a session that has ended may stay, if no other write takes it out. */
const TIDY_SECONDS = 30;
/** A timer fires on a frame, which can come a rounding error before its time. */
const EARLY_SECONDS = 0.02;

/** Decides when a journal is next written, or looked at. */
export class Pace {
	/** Set when something cannot wait for the interval. The next write to be composed clears it. */
	public isUrgent = false;
	private wroteAt = -math.huge;
	private lookedAt = -math.huge;
	private tidyAt = math.huge;
	/** What waiting servers have been told. The next write must keep to it, even if the interval has grown since. */
	private announced = math.huge;
	/** No write before this, for the key's throughput or after a final error. */
	private notBefore = -math.huge;
	private refusals = 0;
	private interval = LONGEST_QUIET_INTERVAL;

	public constructor(private readonly runtime: Runtime) {}

	public changeDueAt({ member }: Slot): number {
		const interval = this.runtime.isClosing() ? 0 : (member.interval ?? this.interval);
		const dueAt = this.wroteAt + math.min(interval, this.announced);
		return math.max(dueAt, (member.savingSince() ?? -math.huge) + SAVE_SECONDS);
	}

	public tidyUpAt(): number {
		return (this.tidyAt = math.min(this.tidyAt, this.now() + TIDY_SECONDS));
	}

	public dueAt(slots: ReadonlyMap<string, Slot>): number {
		let dueAt = this.isUrgent ? -math.huge : this.tidyAt;
		for (const [, slot] of slots) {
			const { copy } = slot.member;
			if (copy.state.revision <= copy.storedRevision) continue;
			// What did not fit into the last write is not worth another at once.
			const isLeftOut = slot.isLeftOut === true;
			dueAt = math.min(
				dueAt,
				math.max(this.changeDueAt(slot), isLeftOut ? this.wroteAt + SHORTEST_INTERVAL : -math.huge),
			);
		}
		return dueAt;
	}

	/** When there is next something to do, given when the next write is due. */
	public wakeAt(dueAt: number): number {
		return math.min(math.max(dueAt, this.notBefore), dueAt < math.huge ? this.lookAt() : math.huge);
	}

	public whatIsDue(dueAt: number): "write" | "look" | undefined {
		const now = this.now() + EARLY_SECONDS;
		if (math.max(dueAt, this.notBefore) <= now) return "write";
		return this.wakeAt(dueAt) <= now ? "look" : undefined;
	}

	/** A player's profiles in several sets share a key. Profiles that a game loads for itself count as players too. */
	public countPlayers(slots: ReadonlyMap<string, Slot>): void {
		const keys = new Set<string>();
		for (const [, { member }] of slots) keys.add(member.address.key!);
		this.interval = defaultInterval(math.max(keys.size(), this.runtime.platform.players().GetPlayers().size()));
	}

	/** The interval for the write that is being composed. */
	public announce(slots: readonly Slot[], bytes: number): number {
		this.isUrgent = false;
		this.tidyAt = math.huge;
		const longest = slots.reduce((most, { member }) => math.max(most, member.interval ?? this.interval), 0);
		const interval = math.max(SHORTEST_INTERVAL, longest, bytes / BYTES_PER_SECOND);
		this.announced = math.min(this.announced, interval);
		return interval;
	}

	public noteLook(): void {
		this.lookedAt = this.now();
	}

	public noteWrite(): void {
		this.wroteAt = this.now();
		this.lookedAt = this.wroteAt;
	}

	public noteLanded(interval: number, bytes: number): void {
		this.announced = interval;
		this.refusals = 0;
		this.notBefore = math.max(this.notBefore, this.now() - BURST_SECONDS) + bytes / BYTES_PER_SECOND;
	}

	public noteFailure(isFinal: boolean): void {
		this.isUrgent = true;
		if (!isFinal) return;
		this.notBefore = this.now() + math.min(LONGEST_QUIET_INTERVAL, 2 ** this.refusals / 4);
		this.refusals += 1;
	}

	private lookAt(): number {
		const isLong = this.announced > LONGEST_QUIET_INTERVAL && this.announced < math.huge;
		return isLong ? this.lookedAt + LOOK_SECONDS : math.huge;
	}

	private now(): number {
		return this.runtime.platform.clock();
	}
}
