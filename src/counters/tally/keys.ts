import { Address, makeAddress } from "../../engine/address";
import { waitFor } from "../../stores/waitFor";
import { RANKS } from "../../scheduler/call";
import { KeyInfo, Result } from "../../shared/result";
import { Runtime } from "../../stores/runtime";
import { updateStep } from "../../stores/steps";
import { openStore, StandardStore, Store } from "../../stores/store";
import { stepOn } from "../../stores/submit";
import { isShard, Shard } from "./shard";
import { EMPTY_SUMMARY, isSummary, Summary, SUMMARY_KEY } from "./summary";

export function secondsOf(info: KeyInfo | undefined): number {
	return math.floor((info?.updatedTime ?? 0) / 1000);
}

/** The keys of one tally, and what this server has learnt from its calls on them. */
export class Keys {
	public readonly place: Address;
	public readonly shards: Store<Shard>;
	/** The summary that this server saw last, and when. */
	public latest = EMPTY_SUMMARY;
	public seenAt = -math.huge;
	private readonly summaries: StandardStore<Summary>;
	private clockError = 0;

	public constructor(
		public readonly runtime: Runtime,
		name: string,
		scope: string,
	) {
		this.shards = openStore(runtime, name, { scope, schema: isShard });
		this.summaries = openStore(runtime, name, { scope, schema: isSummary });
		this.place = this.summaries.keyed.place;
	}

	public addressOf(key: string): Address {
		return makeAddress(this.place.store, this.place.scope, false, key);
	}

	/** Unix seconds, as Roblox would date a write now. */
	public now(): number {
		return this.runtime.platform.unixTime() - this.clockError;
	}

	/** Makes a write, and corrects the clock if the write was dated outside the time that it took. */
	public timed<T>(write: () => Result<T>): Result<T> {
		const before = this.now();
		const result = write();
		if (result.ok && !result.cancelled && result.info !== undefined) {
			const dated = result.info.updatedTime / 1000;
			this.clockError += math.clamp(dated, before, math.max(before, this.now())) - dated;
		}
		return result;
	}

	public readSummary(timeout: number): Result<Summary> {
		return this.note(this.summaries.get(SUMMARY_KEY, { timeout }));
	}

	/**
	 * The summary holds none of the game's data, and any server can make up for a write of it that fails. So these are
	 * the module's own calls, which raise no warning and are not named at shutdown.
	 */
	public changeSummary(
		timeout: number,
		change: (summary: Summary, info?: KeyInfo) => Summary | undefined,
	): Result<Summary> {
		const { runtime } = this;
		const step = updateStep(this.summaries.keyed.gate, (stored?: Summary, info?: KeyInfo) =>
			change(stored ?? EMPTY_SUMMARY, info),
		);
		const submission = stepOn<Summary | undefined>(runtime, this.addressOf(SUMMARY_KEY), step);
		const terms = { rank: RANKS.normal, timeout };
		return this.note(
			this.timed(() => waitFor<Summary | undefined>(runtime, (onResult) => submission.submit(terms, onResult))),
		);
	}

	private note(result: Result<Summary | undefined>): Result<Summary> {
		if (!result.ok) return result;
		this.latest = result.value ?? EMPTY_SUMMARY;
		this.seenAt = this.runtime.platform.clock();
		return { ...result, value: this.latest };
	}
}
