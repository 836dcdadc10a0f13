import { Problem } from "../../engine/problem";
import { ProfileRecord } from "../../shared/profileFormat";
import { State } from "../data/workingCopy";
import { Account, Ledger } from "./ledger";

/** Roblox presents an unresolved receipt again at every join and purchase, so none can stay hidden for this many. */
const MAX_PURCHASES = 500;

const NOT_GRANTED = new Problem({
	kind: "cancelled",
	reason: "the grant returned nothing, so the purchase is not recorded.",
});

/** The IDs of the latest purchases, each stored together with what it bought. */
export class Purchases implements Ledger {
	public constructor(private readonly account: Account) {}

	/** Makes the change in memory, unless the purchase has had it. */
	public grant(purchaseId: string, change: Callback): Problem | undefined {
		const { copy, mirror } = this.account;
		const { purchases } = copy.state;
		if (purchases.includes(purchaseId)) return undefined;
		const kept = purchases.filter((_, index) => index > purchases.size() - MAX_PURCHASES);
		const changed = copy.update(change, {
			...mirror?.note({ purchase: purchaseId }),
			purchases: [...kept, purchaseId],
		});
		return changed === true ? undefined : changed === false ? NOT_GRANTED : changed;
	}

	public write(record: ProfileRecord, { purchases }: State): ProfileRecord {
		return { ...record, purchases };
	}
}
