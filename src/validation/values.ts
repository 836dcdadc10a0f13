import { MAX_INTEGER, MAX_VALUE_BYTES } from "../shared/limits";
import { Platform } from "../engine/platform";
import { describeThrown, isProblem, Problem } from "../engine/problem";
import { isWhole } from "./names";
import { show } from "./show";
import { explain, tooLarge } from "./valueFaults";
import { MOST_PER_COUNTED_BYTE, walk } from "./walk";

/** A private copy of a value that Roblox will store as it is. */
export interface Captured {
	readonly value: unknown;
	/** The size of its JSON, if that had to be measured. */
	readonly bytes?: number;
}

const NOTHING = new Problem({
	kind: "invalidValue",
	code: 103,
	reason: "the value is nil, which cannot be stored. Use remove to delete a key.",
});

/** The size that Roblox counts, by `JSONEncode`. */
function measure(platform: Platform, value: unknown, maxBytes = MAX_VALUE_BYTES): number | Problem {
	const [ok, json] = pcall(platform.jsonEncode, value);
	if (!ok) {
		const cause = describeThrown(json);
		return new Problem({
			kind: "invalidValue",
			code: 104,
			cause,
			reason: `Roblox cannot encode the value: ${cause}`,
		});
	}
	return json.size() > maxBytes ? explain(tooLarge(json.size(), maxBytes)) : json.size();
}

/** The size of something that Roblox has already accepted. */
export function sizeOf(platform: Platform, value: unknown): number {
	const bytes = value === undefined ? 0 : measure(platform, value, math.huge);
	return isProblem(bytes) ? 0 : bytes;
}

/** Refuses whatever Roblox would refuse or change. It encodes only a value that could be over the limit. */
export function capture(platform: Platform, value: unknown, maxBytes = MAX_VALUE_BYTES): Captured | Problem {
	if (value === undefined) return NOTHING;
	const walked = walk(value as defined, maxBytes);
	if (isProblem(walked)) return walked;
	if (walked.bytes * MOST_PER_COUNTED_BYTE <= maxBytes) return { value: walked.value };
	const bytes = measure(platform, walked.value, maxBytes);
	return isProblem(bytes) ? bytes : { value: walked.value, bytes };
}

export function checkInteger(role: string, value: unknown): Problem | undefined {
	if (isWhole(value)) return undefined;
	const huge = typeIs(value, "number") && math.abs(value) > MAX_INTEGER;
	const reason = huge
		? `${role} ${show(value)} is beyond 2^53, where whole numbers lose digits. Scale it down.`
		: `${role} must be a whole number, not ${show(value)}. Scale or round it first.`;
	return new Problem({ kind: "invalidValue", code: 103, reason });
}
