import { Address } from "../../engine/address";
import { ProfileRecord, Uncopied } from "../../shared/profileFormat";
import { Result } from "../../shared/result";
import { Runtime } from "../../stores/runtime";
import { Lists, State, WorkingCopy } from "../data/workingCopy";

/** A session, as its ledgers see it. */
export interface Account {
	readonly runtime: Runtime;
	readonly id: string;
	readonly address: Address;
	readonly copy: WorkingCopy;
	readonly mirror?: Mirror;
	/** The latest moment at which this server is known to have held the profile, by its own clock. */
	heldAt(): number;
	/** Makes a write whose landing brings `heldAt` up to date, and stores every change so far. */
	storeNow(): void;
	/** Writes the profile's own key well before that is due. */
	saveSoon(): void;
}

/** A part of the record that is the library's own, and the work that keeps it. */
export interface Ledger {
	/** Puts its part of `state` into the record that is about to be written. It must change nothing. */
	write(record: ProfileRecord, state: State): ProfileRecord;
	/** Given the stored record after the load, each save, and each look for mail. */
	read?(record: ProfileRecord): void;
	/** A write of the profile's key or of the journal has landed. */
	onStored?(): void;
}

/** The ledger that keeps another library's key in step with a session. */
export interface Mirror extends Ledger {
	/** The list to change along with a change that must happen once. */
	note(item: Uncopied): Pick<Lists, "uncopied">;
	/** Whether the old key may lack the cost of a gift. Were it sent, an old server would give the cost back. */
	lacksGift(id: string): boolean;
	/** Whether more mail may be opened. Each message is kept until the old key has its effect. */
	hasRoom(): boolean;
	writeNow(): void;
	/** Answers `ok` once the old key has every purchase so far, or fails once it never will. */
	awaitPurchases(onResult: (result: Result<undefined>) => void): void;
}
