import { Address, describeAddress } from "../engine/address";
import { Platform } from "../engine/platform";
import { Monitor } from "../scheduler/monitor";
import { METADATA_LIMITS, RequestType } from "../shared/limits";
import { KeyInfo } from "../shared/result";
import { judgeAttempt, TOKEN_LENGTH, TRAIL_KEY, Verdict } from "../shared/trailRules";
import { sizeOf } from "../validation/values";
import { Attempt, mayStillLand } from "./attempt";
import { Entry, Snapshot } from "./entry";
import { Weight } from "./traffic";
import { extendTrail, newToken, splitTrail } from "./trail";

/** How a kind of write is sent, and what can be learnt about it when its reply is lost. */
export interface Protocol {
	readonly requestType: RequestType;
	/** Whether each write leaves a token, which no other write can be mistaken for. */
	readonly hasTrail?: boolean;
	/** Whether a write is made afresh when the key cannot say if it landed, as twice does no harm. */
	readonly mayRedo?: boolean;
	readonly isSameVersion: (base: Snapshot, current: Snapshot) => boolean;
	/** Absent when nothing can be learnt. */
	readonly judge?: (attempt: Attempt, base: Snapshot, current: Snapshot) => Verdict;
}

export function judgeByTrail({ mark }: Attempt, current: Snapshot): Verdict {
	return judgeAttempt(mark!, current.info?.version, splitTrail(current.trail));
}

export const STANDARD: Protocol = {
	requestType: "StandardWrite",
	hasTrail: true,
	isSameVersion: (base, current) => base.info?.version === current.info?.version,
	judge: (attempt, _, current) => judgeByTrail(attempt, current),
};

/** Ordered stores have no metadata, so equal values prove nothing: an increment that may have gone is not repeated. */
export const ORDERED_ONCE: Protocol = {
	requestType: "OrderedWrite",
	isSameVersion: (base, current) => base.value === current.value,
};

/** Repeats only while the value is the one first seen, so that it cannot undo another server's later write. */
export const ORDERED_SET: Protocol = {
	...ORDERED_ONCE,
	judge: (attempt, base, current) => {
		if (current.value === base.value) return "pending";
		return current.value === attempt.value ? "applied" : "unknown";
	},
};

export const ORDERED_IDEMPOTENT: Protocol = {
	...ORDERED_ONCE,
	mayRedo: true,
	judge: (_, base, current) => (current.value === base.value ? "pending" : "unknown"),
};

/** What a look at the key says of an attempt. `unsent` means that it has not landed, cannot, and is good to send. */
export function judgeLook(protocol: Protocol, attempt: Attempt, base: Snapshot, current: Snapshot): Verdict | "unsent" {
	const verdict = protocol.judge?.(attempt, base, current) ?? "dead";
	if (mayStillLand(attempt)) return verdict;
	// With no error that left the outcome open, the write can have landed only if the engine repeated the request.
	if (verdict === "applied") return protocol.hasTrail || !current.mayBeCached ? "applied" : "dead";
	if (verdict !== "pending") return "dead";
	return attempt.state === "refused" && current.mayBeCached ? "pending" : "unsent";
}

/** The info of a write that is known to have landed, unless a later write has replaced it. */
export function infoIfLatest({ mark }: Attempt, current: Snapshot): KeyInfo | undefined {
	return current.trail.sub(-TOKEN_LENGTH) === mark?.token ? current.info : undefined;
}

/** The attempt that stores `entry` on top of `base`, with a new token on a standard store. */
export function makeAttempt(
	{ platform, monitor }: { readonly platform: Platform; readonly monitor: Monitor },
	address: Address,
	base: Snapshot,
	{ value, info }: Entry,
	{ bytes, isRough }: Weight,
): Attempt {
	if (address.ordered) return { value, bytes, state: "clear" };
	const { userIds, metadata } = info!;
	const metadataBytes = next(metadata)[0] === undefined ? 2 : sizeOf(platform, metadata);
	if (metadataBytes > METADATA_LIMITS.valueBytes) {
		monitor.warn(
			"metadata",
			`${describeAddress(address)} has ${metadataBytes} bytes of metadata. Above ${METADATA_LIMITS.valueBytes} ` +
				"there is little room to record writes, so more of those that fail will be unknown. Move some into the value.",
			math.huge,
		);
	}
	const { mark, trail } = extendTrail(base.trail, base.info?.version, newToken(platform.random), metadataBytes);
	return { value, bytes, isRough, userIds, metadata: { ...metadata, [TRAIL_KEY]: trail }, mark, state: "clear" };
}
