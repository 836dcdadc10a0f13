import { Address } from "../engine/address";
import { Platform } from "../engine/platform";
import { Threads } from "../engine/threads";
import { KeyTraffic } from "../scheduler/events";
import { Lane, Needs } from "../scheduler/lane";
import { KEY_THROUGHPUT } from "../shared/limits";
import { countBytes } from "../validation/jsonBytes";
import { sizeOf } from "../validation/values";
import { Snapshot } from "./entry";
import { FadingMap } from "./fadingMap";
import { Traffic, Weight, WINDOW_SECONDS } from "./traffic";
import { Turns } from "./turns";

const BUSIEST_KEYS = 20;

/** What this server has lately used of one key's throughput. */
export interface Usage {
	readonly address: Address;
	readonly reads: Traffic;
	readonly writes: Traffic;
	/** The size of the value when it was last seen, and the version that had it. */
	valueBytes: number;
	measuredVersion?: string;
	/** Other servers have used up the key's write throughput, probably until then. */
	crowdedUntil?: number;
	/** Made when one of the game's writes first loses to another server's. */
	turns?: Turns;
}

export class KeyUsage {
	private readonly usages: FadingMap<Usage>;

	public constructor(
		private readonly platform: Platform,
		threads: Threads,
	) {
		this.usages = new FadingMap(threads, WINDOW_SECONDS);
	}

	/** The usage lasts a full window from now, and longer if it is asked for again. */
	public of({ id, address }: Pick<Lane, "id" | "address">): Usage {
		const usage = this.usages.get(id) ?? {
			address,
			reads: new Traffic(KEY_THROUGHPUT.readBytes),
			writes: new Traffic(KEY_THROUGHPUT.writeBytes),
			valueBytes: 0,
		};
		this.usages.set(id, usage);
		return usage;
	}

	/** Counts a read against the key's throughput. A version is measured once, however often it is read. */
	public countRead(lane: Lane, { value, info }: Snapshot): void {
		const usage = this.of(lane);
		if (info === undefined || info.version !== usage.measuredVersion) {
			this.noteSize(lane, this.weigh(lane, "reads", value), info?.version);
		}
		usage.reads.add(lane.now(), usage.valueBytes);
	}

	/** It runs `JSONEncode` only when a count would be rough and the key is busy enough for that to matter. */
	public weigh(lane: Lane, direction: "reads" | "writes", value: unknown): Weight {
		const { most, slack } = countBytes(value);
		if (slack < KEY_THROUGHPUT.unitBytes) return { bytes: most };
		if (this.of(lane)[direction].staysLight(lane.now(), most)) return { bytes: most, isRough: true };
		return { bytes: sizeOf(this.platform, value) };
	}

	public noteSize(lane: Lane, { bytes, isRough }: Weight, version: string | undefined): void {
		const usage = this.of(lane);
		usage.valueBytes = bytes;
		usage.measuredVersion = isRough ? undefined : version;
	}

	/** When the key's read throughput has room for its value again, or `notBefore` if that is later. */
	public readNeeds(lane: Lane, notBefore = -math.huge, because?: string): Needs {
		const usage = this.of(lane);
		const fitsAt = usage.reads.fitsAt(lane.now(), usage.valueBytes);
		if (fitsAt <= notBefore) return { notBefore, because };
		return { notBefore: fitsAt, because: "the key's read throughput of 25 MB a minute" };
	}

	/** The same for an update that writes `bytes`, if their number is known yet. */
	public writeNeeds(lane: Lane, bytes: number | undefined, notBefore: number, because: string): Needs {
		const { writes, crowdedUntil = -math.huge } = this.of(lane);
		const fitsAt = math.max(crowdedUntil, bytes === undefined ? -math.huge : writes.fitsAt(lane.now(), bytes));
		if (fitsAt <= notBefore) return this.readNeeds(lane, notBefore, because);
		return this.readNeeds(lane, fitsAt, "the key's write throughput of 4 MB a minute");
	}

	/**
	 * Each try at a write reads the value first. Quick tries on a large value would use up the key's reads as well, so
	 * after a few they are spaced out, though not past the moment when the key's latest write leaves the window.
	 */
	public noteCrowded(lane: Lane, { info }: Snapshot): void {
		const usage = this.of(lane);
		const share = KEY_THROUGHPUT.readBytes / 3;
		if (usage.reads.total(lane.now()) < share) return;
		const spacing = (KEY_THROUGHPUT.seconds * usage.valueBytes) / share;
		const untilFree = (info?.updatedTime ?? 0) / 1000 + WINDOW_SECONDS + 1 - this.platform.unixTime();
		usage.crowdedUntil = lane.now() + (untilFree > 0 ? math.min(spacing, untilFree) : spacing);
	}

	public busiest(): KeyTraffic[] {
		const now = this.platform.clock();
		const busiest: KeyTraffic[] = [];
		const loads: number[] = [];
		for (const generation of [this.usages.recent, this.usages.older]) {
			for (const [, { address, reads, writes }] of generation) {
				const [bytesRead, bytesWritten] = [reads.total(now), writes.total(now)];
				const load = math.max(bytesRead / KEY_THROUGHPUT.readBytes, bytesWritten / KEY_THROUGHPUT.writeBytes);
				let place = loads.size();
				while (place > 0 && loads[place - 1] < load) place -= 1;
				if (place === BUSIEST_KEYS || load === 0) continue;
				loads.insert(place, load);
				busiest.insert(place, { address, bytesRead, bytesWritten });
				if (loads.size() <= BUSIEST_KEYS) continue;
				loads.pop();
				busiest.pop();
			}
		}
		return busiest;
	}
}
