import { RANKS } from "../../scheduler/call";
import { Leftover, ProfileRecord } from "../../shared/profileFormat";
import { sweep } from "../journal/sweep";
import { Account, Ledger } from "./ledger";

/** By then a living holder has taken the entry out itself, and after a crash the other players are in. */
const SWEEP_SECONDS = 10;
/** Older ones are swept at once, so that the list stays short for a profile that is only ever held for a moment. */
const RECENT = 2;

function idOf({ journal, session }: Leftover): string {
	return journal + session;
}

/** The journals that may still hold some of the player's data, which an erasure has to clear. */
export class Leftovers implements Ledger {
	private readonly progress = new Map<string, "begun" | "gone">();

	public constructor(private readonly account: Account) {}

	public write(record: ProfileRecord): ProfileRecord {
		const leftovers = record.leftovers?.filter((leftover) => this.progress.get(idOf(leftover)) !== "gone");
		return { ...record, leftovers: leftovers?.isEmpty() ? undefined : leftovers };
	}

	public read({ leftovers = [] }: ProfileRecord): void {
		const { runtime } = this.account;
		leftovers.forEach((leftover, index) => {
			const id = idOf(leftover);
			if (this.progress.has(id)) return;
			this.progress.set(id, "begun");
			const begin = () => {
				if (runtime.isClosing()) return;
				sweep(runtime, leftover, { rank: RANKS.low, timeout: SWEEP_SECONDS * 2 }, (isGone) => {
					if (isGone) this.progress.set(id, "gone");
					else this.progress.delete(id);
				});
			};
			if (index < leftovers.size() - RECENT) begin();
			else runtime.threads.delay(SWEEP_SECONDS * (1 + runtime.platform.random()), begin);
		});
	}
}
