import { Address } from "../../engine/address";
import { Unsaved, WorkingCopy } from "../data/workingCopy";

/** A session, as its journal sees it. */
export interface Member {
	readonly id: string;
	readonly address: Address;
	readonly copy: WorkingCopy;
	/** The set's `autosaveSeconds`. */
	readonly interval?: number;
	/** When the save that is under way began, if it will store all that there is. */
	savingSince(): number | undefined;
	/** Its differences are large (`soon`), do not fit (`urgent`), or hold up a trade (`now`). */
	requestSave(urgency: "soon" | "urgent" | "now"): void;
	/** A write that was composed at `at` has landed. `released` says that it let other servers take the profile. */
	onJournalled(at: number, released: boolean): void;
	/** Another server has used its released entry. */
	onTaken(): void;
	onSealed(lostTrade: boolean): void;
}

/** A member's place in one journal. */
export interface Slot {
	readonly member: Member;
	/** The latest that any write has offered. Later writes never offer less. */
	offered?: Unsaved;
	/** Whether the latest write had no room for all its changes. */
	isLeftOut?: boolean;
	/** Whether a write that marks it released has landed. */
	isReleased?: boolean;
}

export interface Trade {
	readonly sides: readonly { readonly slot: Slot; readonly unsaved: Unsaved }[];
	/** The size of its own differences. */
	readonly bytes: number;
	/** It is given nothing if the server closed before that was known. */
	readonly onSettled: (committed: boolean | undefined) => void;
}
