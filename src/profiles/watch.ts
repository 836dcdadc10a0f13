import { KEY_THROUGHPUT } from "../shared/limits";
import { KeyHistory } from "../scheduler/keyHistory";
import { Lock } from "../shared/profileFormat";
import { Hub } from "./hub";
import { takeoverSilence } from "./timing";

/** An ordinary hand-over is over within a few quick polls. After that the wait is likely to be long. */
const QUICK_POLL_SECONDS = 0.4;
const QUICK_POLLS_FOR_SECONDS = 4;
const SLOW_POLL_SECONDS = 2;
/** Polls may read this much at once and this much a minute after that. The holder needs to read the key to save it. */
const POLL_BYTES = KEY_THROUGHPUT.readBytes / 3;
const BLIP_SECONDS = 1.5;
const NUDGE_SECONDS = 3;
const WRITE_REQUEST_AFTER_SECONDS = 1.5;

/** A waiting server's view of the session that holds the profile. */
export class Watch {
	private lock?: Lock;
	private seenAt = 0;
	private takeAt = math.huge;
	private nudgedAt = -math.huge;
	private readonly onBusy = (session: string) => {
		if (session === this.lock?.session) this.restart();
	};

	public constructor(private readonly hub: Hub) {
		hub.watchers.add(this.onBusy);
	}

	public close(): void {
		this.hub.watchers.delete(this.onBusy);
	}

	/** Notes the lock that a poll found, and nudges its holder when that is due. */
	public see(lock: Lock): void {
		const before = this.lock;
		this.lock = lock;
		if (lock.session !== before?.session) {
			this.seenAt = this.now();
			this.nudgedAt = -math.huge;
		}
		if (lock.session !== before?.session || lock.writes !== before.writes) this.restart();
		if (this.isLocal(lock) || this.now() - this.nudgedAt < NUDGE_SECONDS) return;
		this.nudgedAt = this.now();
		this.hub.listen();
		this.hub.signal("nudge", lock);
	}

	/**
	 * Whatever made a poll fail may have kept the holder from saving too. One quick failure only extends the wait:
	 * were it to restart it, a steady trickle of errors would keep a dead server's lock alive for ever.
	 */
	public allowFor(failures: number, pollSeconds: number): void {
		if (failures === 1 && pollSeconds < BLIP_SECONDS) this.takeAt += BLIP_SECONDS;
		else if (failures > 0) this.restart();
	}

	private restart(): void {
		if (this.lock === undefined) return;
		this.takeAt = this.now() + takeoverSilence(this.lock, this.hub.scheduler.platform.unixTime());
	}

	public mayTake(lock: Lock): boolean {
		// This server knows its own sessions, so it need not wait to learn that one is gone.
		if (this.isLocal(lock)) return !this.hub.holders.has(lock.session);
		return lock.session === this.lock?.session && lock.writes === this.lock.writes && this.now() >= this.takeAt;
	}

	/** Whether the nudge has had its chance, so that the request should go into the value. */
	public shouldAsk(lock: Lock): boolean {
		if (lock.wanted || this.isLocal(lock) || lock.session !== this.lock?.session) return false;
		return this.now() - this.seenAt >= WRITE_REQUEST_AFTER_SECONDS;
	}

	public nextPollAt(lastPollAt: number, { reads, valueBytes }: KeyHistory): number {
		const usual = this.now() - this.seenAt < QUICK_POLLS_FOR_SECONDS ? QUICK_POLL_SECONDS : SLOW_POLL_SECONDS;
		const isGreedy = reads.total(this.now()) + valueBytes > POLL_BYTES;
		const gap = isGreedy ? math.max(usual, (KEY_THROUGHPUT.seconds * valueBytes) / POLL_BYTES) : usual;
		return math.max(lastPollAt + QUICK_POLL_SECONDS, math.min(lastPollAt + gap, this.takeAt));
	}

	private isLocal(lock: Lock): boolean {
		return lock.server === this.hub.server;
	}

	private now(): number {
		return this.hub.scheduler.platform.clock();
	}
}
