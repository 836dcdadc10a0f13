import { Address } from "../engine/address";
import { KEY_THROUGHPUT } from "../shared/limits";
import { Platform } from "../engine/platform";
import { KeyTraffic } from "./events";
import { Fifo } from "./fifo";

/** Roblox counts a request from its arrival, a little after we do. */
const WINDOW_SECONDS = KEY_THROUGHPUT.seconds + 0.5;
const BUSIEST_KEYS = 20;

export function chargedBytes(bytes: number): number {
	return math.max(1, math.ceil(bytes / KEY_THROUGHPUT.unitBytes)) * KEY_THROUGHPUT.unitBytes;
}

/** The bytes that one key moved, in one direction, over the last minute. */
export class Traffic {
	private transfers?: Fifo<{ readonly endsAt: number; readonly bytes: number }>;
	private bytes = 0;

	public constructor(private readonly limit: number) {}

	public total(now: number): number {
		const oldest = this.transfers?.at(0);
		if (oldest === undefined || oldest.endsAt > now) return this.bytes;
		this.transfers!.front((transfer) => {
			if (transfer.endsAt > now) return false;
			this.bytes -= transfer.bytes;
			return true;
		});
		return this.bytes;
	}

	public add(now: number, bytes: number): void {
		const charged = chargedBytes(bytes);
		this.bytes = this.total(now) + charged;
		this.transfers ??= new Fifo();
		this.transfers.push({ endsAt: now + WINDOW_SECONDS, bytes: charged });
	}

	/** When `bytes` more will fit. A value larger than the whole allowance gets the window to itself. */
	public fitsAt(now: number, bytes: number): number {
		let excess = this.total(now) + math.min(chargedBytes(bytes), this.limit) - this.limit;
		let fitsAt = now;
		for (let offset = 0; excess > 0; offset++) {
			const transfer = this.transfers!.at(offset)!;
			excess -= transfer.bytes;
			fitsAt = transfer.endsAt;
		}
		return fitsAt;
	}
}

/** What must be remembered about a key for a while after its calls have been answered. */
export interface KeyHistory {
	readonly address: Address;
	readonly reads: Traffic;
	readonly writes: Traffic;
	/** The size of the value when it was last seen, and the version that had it. */
	valueBytes: number;
	measuredVersion?: string;
	changedAt: number;
	/** Until then a removal may still land, and would take a newer write with it. */
	writesHeldUntil: number;
	/** Until then a first write may still land, and a removal would make its condition true again. */
	removalsHeldUntil: number;
}

/** Keeps histories in two generations, so forgetting any number of quiet keys is one assignment. */
export class KeyHistories {
	private recent = new Map<string, KeyHistory>();
	private older = new Map<string, KeyHistory>();
	private ageing = false;

	public constructor(private readonly platform: Platform) {}

	/** The history lasts a full window from now, and longer if it is asked for again. */
	public touch(id: string, address: Address, inUse?: KeyHistory): KeyHistory {
		let history = this.recent.get(id);
		if (history !== undefined) return history;
		history = inUse ??
			this.older.get(id) ?? {
				address,
				reads: new Traffic(KEY_THROUGHPUT.readBytes),
				writes: new Traffic(KEY_THROUGHPUT.writeBytes),
				valueBytes: 0,
				changedAt: -math.huge,
				writesHeldUntil: -math.huge,
				removalsHeldUntil: -math.huge,
			};
		this.older.delete(id);
		this.recent.set(id, history);
		if (!this.ageing) this.ageLater();
		return history;
	}

	public busiest(): KeyTraffic[] {
		const now = this.platform.clock();
		const busiest: KeyTraffic[] = [];
		const loads: number[] = [];
		for (const generation of [this.recent, this.older]) {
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

	private ageLater(): void {
		this.ageing = true;
		this.platform.task.delay(WINDOW_SECONDS, () => {
			this.older = this.recent;
			this.recent = new Map();
			this.ageing = false;
			if (!this.older.isEmpty()) this.ageLater();
		});
	}
}
