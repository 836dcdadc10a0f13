import type { Profile, ReleaseReason, Result } from "../../../src";
import { Call } from "../calls";
import { Host, subjectOf } from "../stage";

export const STORE = "Players";
export const GUILD = "Guilds/1";

/** Every change adds an entry that no other has, so the data tells its own history. */
export interface Data {
	entries: string[];
	items: Record<string, true | undefined>;
	/** Makes some profiles, and some changes, large. */
	padding?: string;
}

/** A gift, or with no item, a plain message. */
export interface Letter {
	readonly entry: string;
	readonly item?: string;
}

/** A profile from its load to its end. */
export interface Session {
	readonly host: Host;
	readonly subject: string;
	readonly profile: Profile<Data>;
	readonly loadedAt: number;
	/** The most that a crash may cost it. */
	readonly interval: number;
	readonly isTracked: boolean;
	/** The game's own changes that the profile accepted. */
	readonly changes: { readonly entry: string; readonly at: number }[];
	readonly reasons: { readonly reason: ReleaseReason; readonly at: number }[];
	readonly endings: Result<undefined>[];
	/** When the game released it, or its player left. */
	givenUpAt?: number;
	leavings: number;
}

/** An entry that a caller was told is stored. */
export interface Confirmation {
	readonly subject: string;
	readonly entry: string;
	readonly at: number;
}

export type EntryCall = Call & { readonly entry: string };

/** What all the games of a run did and were told. */
export class History {
	public readonly sessions: Session[] = [];
	public readonly saves: Confirmation[] = [];
	public readonly grants: Confirmation[] = [];
	public readonly sends: EntryCall[] = [];
	/** Every side gets the entry. */
	public readonly trades: (EntryCall & { readonly sides: readonly string[] })[] = [];
	/** The giver gets the entry, and the receiver `receiptOf` it. */
	public readonly gifts: (EntryCall & { readonly to: string })[] = [];
	public readonly support: (Call & { readonly is: "restore" | "erase" })[] = [];
	/** When each load, restore and erasure of a key began. */
	public readonly claims: { readonly subject: string; readonly at: number }[] = [];
	private lastEntry = 0;

	public newEntry(prefix: string): string {
		this.lastEntry += 1;
		return `${prefix}${this.lastEntry}`;
	}
}

export function subjectFor(userId: number): string {
	return subjectOf({ store: STORE, key: tostring(userId) });
}

export function purchaseEntry({ ProductId }: Pick<ReceiptInfo, "ProductId">): string {
	return `p${ProductId}`;
}

export function receiptOf(giftEntry: string): string {
	return `r${giftEntry}`;
}

/** What a player starts with. No two items are alike. */
export function itemsOf(key: string): Data["items"] {
	return { [`${key}a`]: true, [`${key}b`]: true };
}
