import { Fifo } from "../scheduler/fifo";
import { KEY_THROUGHPUT } from "../shared/limits";

/** Roblox counts a request from its arrival, a little after we do. */
export const WINDOW_SECONDS = KEY_THROUGHPUT.seconds + 0.5;

/** Below this share of its limit, a key has so much room that an overcount delays nothing. */
const LIGHT_SHARE = 1 / 8;

/** The bytes to count for a value. They are never too few. */
export interface Weight {
	readonly bytes: number;
	/** They may be too many by more than Roblox rounds up, so they are good for one request only. */
	readonly isRough?: boolean;
}

export interface Transfer {
	readonly endsAt: number;
	bytes: number;
}

export function chargedBytes(bytes: number): number {
	return math.max(1, math.ceil(bytes / KEY_THROUGHPUT.unitBytes)) * KEY_THROUGHPUT.unitBytes;
}

/** The bytes that one key moved, in one direction, over the last minute. */
export class Traffic {
	private transfers?: Fifo<Transfer>;
	private bytes = 0;

	public constructor(private readonly limit: number) {}

	public total(now: number): number {
		const oldest = this.transfers?.at(0);
		if (oldest === undefined || oldest.endsAt > now) return this.bytes;
		this.transfers!.front((transfer) => {
			if (transfer.endsAt > now) return false;
			this.takeBack(transfer);
			return true;
		});
		return this.bytes;
	}

	public staysLight(now: number, bytes: number): boolean {
		return this.total(now) + bytes <= LIGHT_SHARE * this.limit;
	}

	public add(now: number, bytes: number): Transfer {
		const transfer = { endsAt: now + WINDOW_SECONDS, bytes: chargedBytes(bytes) };
		this.bytes = this.total(now) + transfer.bytes;
		this.transfers ??= new Fifo();
		this.transfers.push(transfer);
		return transfer;
	}

	public takeBack(transfer: Transfer): void {
		this.bytes -= transfer.bytes;
		transfer.bytes = 0;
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
