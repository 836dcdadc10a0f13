import { Address } from "../../engine/address";
import { isProblem } from "../../engine/problem";
import { RANKS } from "../../scheduler/call";
import { ProfileRecord } from "../../shared/profileFormat";
import { Runtime } from "../../stores/runtime";
import { readOf } from "../../stores/submit";
import { WorkingCopy } from "../data/workingCopy";
import { readRecord } from "../record/readRecord";

const READ_SECONDS = 60;

/** Reads a held profile's key for new mail. However many ask during one read, one more follows it. */
export class MailCheck {
	private state: "idle" | "reading" | "again" = "idle";

	public constructor(
		private readonly runtime: Runtime,
		private readonly address: Address,
		private readonly copy: WorkingCopy,
		private readonly onRead: (record: ProfileRecord) => void,
	) {}

	public start(): void {
		if (!this.copy.isOpen) return;
		const wasReading = this.state !== "idle";
		this.state = wasReading ? "again" : "reading";
		if (wasReading) return;
		readOf(this.runtime, this.address).submit({ rank: RANKS.low, timeout: READ_SECONDS }, (result) => {
			const record = result.ok ? readRecord(result.value) : undefined;
			if (record !== undefined && !isProblem(record)) this.onRead(record);
			const again = this.state === "again";
			this.state = "idle";
			if (again) this.start();
		});
	}
}
