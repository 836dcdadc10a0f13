import { isDeepStrictEqual } from "node:util";
import type { KeyInfo } from "../../../src/shared/result";
import { CloudError, describeThrown } from "../errors";
import { checkInteger } from "../validation/value";
import type { Entry } from "./entryApi";
import type { Change } from "./writeEntry";

/** What a transform learns about an entry beside its value. */
export interface EntryInfo extends KeyInfo {
	readonly key: string;
	/** Set when the value is a profile's data: how many of the game's migrations it has been through. */
	readonly dataVersion?: number;
}

/** A transform that never answered would hold its key, and the end of its job, for ever. */
const TRANSFORM_SECONDS = 60;

/** Runs the caller's code on copies, so that nothing it changes in place can reach the write. */
export async function callTransform<Args extends unknown[]>(transform: (...args: Args) => unknown, ...args: Args) {
	let timer: NodeJS.Timeout | undefined;
	const deadline = new Promise<never>((_, reject) => {
		timer = setTimeout(reject, TRANSFORM_SECONDS * 1000, `it did not answer in ${TRANSFORM_SECONDS} s.`);
	});
	try {
		return await Promise.race([transform(...structuredClone(args)), deadline]);
	} catch (thrown) {
		const cause = describeThrown(thrown);
		throw new CloudError("transformFailed", `the transform failed: ${cause}`, { cause });
	} finally {
		clearTimeout(timer);
	}
}

export function addTo(current: Entry | undefined, delta: number): number {
	const stored = current ? current.value : 0;
	if (typeof stored !== "number" || !Number.isSafeInteger(stored)) {
		throw new CloudError(
			"invalidStoredData",
			"the stored value is not a whole number, so nothing can be added to it.",
		);
	}
	return checkInteger(stored + delta, "the sum");
}

/** The change, unless the entry already is that way. */
export function ifDifferent(change: Change | undefined, current: Entry | undefined): Change | undefined {
	if (!change || !current) return change;
	const { userIds, metadata } = current.info;
	const after = [change.value, change.userIds ?? userIds, change.metadata ?? metadata];
	return isDeepStrictEqual(after, [current.value, userIds, metadata]) ? undefined : change;
}
