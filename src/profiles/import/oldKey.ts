import { Address, identify } from "../../engine/address";
import { fail, isProblem, Problem } from "../../engine/problem";
import { Priority, RANKS } from "../../scheduler/call";
import { KeyInfo, Result } from "../../shared/result";
import { Runtime } from "../../stores/runtime";
import { readOf } from "../../stores/submit";
import { protect } from "../../validation/protect";
import { Entry } from "../../writes/entry";
import { StepResult, write } from "../../writes/step";
import { migrationFailed } from "../data/shape";
import { digest } from "./digest";
import { isOurHolder, Marker, readMarker } from "./marker";
import { OldData, OldMessage, OldProfile, Rewrite } from "./oldFormat";
import { Plan } from "./options";
import { repair } from "./repair";

/** An old key as it was read, with whatever a profile would refuse repaired. */
export interface Found extends OldProfile {
	readonly marker?: Marker;
	readonly info?: KeyInfo;
	readonly digest: string;
	readonly repairs: readonly string[];
}

export function importFailed(reason: string): Problem {
	return migrationFailed("the import", new Problem({ kind: "migrationFailed", reason }));
}

export function digestData({ data, metaTags }: OldData): string {
	return digest({ data, metaTags: metaTags ?? {} });
}

/** Where one profile's old data is. */
export class OldKey {
	public readonly runtime: Runtime;
	/** Digests of the two addresses, by which each key names the other. */
	public readonly name: string;
	public readonly owner: string;

	private constructor(
		public readonly plan: Plan,
		public readonly address: Address,
		public readonly profile: Address,
	) {
		this.runtime = plan.old.runtime;
		this.name = digest(identify(address));
		this.owner = digest(identify(profile));
	}

	public static of(plan: Plan, profile: Address): OldKey | Problem {
		const { key = (same: string) => same } = plan.options;
		const [problem, oldKey] = protect("key callback", key, profile.key!);
		const address = problem === undefined ? plan.old.locate(oldKey) : migrationFailed("the import", problem);
		if (isProblem(address)) return address;
		if (identify(address) !== identify(profile)) return new OldKey(plan, address, profile);
		return importFailed("importFrom.key names the profile's own key. Use a new store name.");
	}

	/** Gives nothing for a value that the old library did not write. */
	public parse({ value, info }: Entry): OldProfile | undefined {
		return value === undefined ? {} : this.plan.format.read(value, info);
	}

	public inspect(entry: Entry): Found | Problem {
		const old = this.parse(entry);
		if (old === undefined)
			return importFailed(`the old key does not hold ${this.plan.options.library} data. Check importFrom.`);
		const repairs: string[] = [];
		const mended = { data: repair(old.data, repairs), metaTags: repair(old.metaTags, repairs, ["MetaTags"]) };
		return {
			...old,
			...mended,
			messages: this.messagesOf(old, repairs),
			marker: readMarker(old.marker),
			info: entry.info,
			digest: digestData(mended),
			repairs,
		};
	}

	public messagesOf({ messages = [] }: OldProfile, repairs?: string[]): OldMessage[] {
		return messages.map(({ number, body }) => ({ number, body: repair(body, repairs, ["GlobalUpdates", number]) }));
	}

	/** A lock of one of our own sessions counts for nothing: among them the profile's own lock decides. */
	public isHeldByOldServer({ lock }: OldProfile): boolean {
		return lock !== undefined && !isOurHolder(lock.holder) && this.runtime.platform.unixTime() < lock.until;
	}

	public stillHeld(): Problem {
		const reason = `a server that runs ${this.plan.options.library} still holds the old key. Try again once it has saved.`;
		return new Problem({ kind: "locked", retryable: true, reason });
	}

	public rewrite(entry: Entry, rewrite: Omit<Rewrite, "unixTime">): StepResult {
		const { value, tags } = this.plan.writer!.rewrite(entry, {
			...rewrite,
			unixTime: this.runtime.platform.unixTime(),
		});
		return write({ value }, tags);
	}

	/** Reads it, with no regard for its lock. */
	public fetch(priority: Priority, timeLeft: () => number, onResult: (result: Result<Found>) => void): void {
		const { runtime, address } = this;
		const { storage } = this.plan.format;
		const receive = (read: Result<unknown>) => {
			if (!read.ok) return onResult(read);
			const found = this.inspect(read);
			onResult(isProblem(found) ? fail(this.profile, found) : { ok: true, value: found });
		};
		if (storage === undefined)
			readOf(runtime, address).submit({ rank: RANKS[priority], timeout: timeLeft() }, receive);
		else
			runtime.threads.spawn(() =>
				receive(storage.fetch(runtime, address, () => ({ priority, timeout: timeLeft() }))),
			);
	}

	/** It yields. */
	public erase(timeLeft: () => number): Result<unknown> {
		const { runtime, address } = this;
		return (
			this.plan.format.storage?.erase(runtime, address, () => ({ timeout: timeLeft() })) ??
			this.plan.old.remove(address.key!, { timeout: timeLeft() })
		);
	}
}
