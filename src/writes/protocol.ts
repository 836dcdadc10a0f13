import { describeAddress } from "../engine/address";
import { METADATA_LIMITS, RequestType } from "../shared/limits";
import { KeyInfo } from "../shared/result";
import { Lane } from "../scheduler/lane";
import { sizeOf } from "../validation/values";
import { Entry, Snapshot } from "./entry";
import { extendTrail, newToken, splitTrail } from "./trail";
import { judgeAttempt, TOKEN_LENGTH, TRAIL_KEY, TrailMark, Verdict } from "../shared/trailRules";

/** What a transform returns to the engine. Sending it again on the same version is always safe. */
export interface Payload {
	readonly value: unknown;
	readonly userIds?: number[];
	readonly metadata?: object;
	readonly mark?: TrailMark;
}

/** A draft on its way to Roblox. */
export interface Attempt {
	readonly payload: Payload;
	readonly bytes: number;
	/**
	 * `clear`: no send can still land. `unchecked`: one failed in a way that leaves the outcome open.
	 * `pending`: a read since then found the key unchanged.
	 */
	state: "clear" | "unchecked" | "pending";
	/** For a key's first write: whether this server has removed the key since, and the evidence with it. */
	firstWrite?: { removed: boolean };
	/** The final word, kept because the trail that gave it will not last. */
	settled?: { readonly applied: boolean; readonly info?: KeyInfo };
}

/** How a kind of write is sent, and what can be learnt about it when its reply is lost. */
export interface Protocol {
	readonly requestType: RequestType;
	readonly prepare: (lane: Lane, base: Snapshot, entry: Entry) => Payload;
	readonly isSameVersion: (base: Snapshot, current: Snapshot) => boolean;
	/** Absent when nothing can be learnt. `redo` is for a write that is harmless to apply twice. */
	readonly judge?: (payload: Payload, base: Snapshot, current: Snapshot) => Verdict | "redo";
}

export function judgeByTrail({ mark }: Payload, current: Snapshot): Verdict {
	return judgeAttempt(mark!, current.info?.version, splitTrail(current.trail));
}

/** The info of a write that is known to have landed, unless a later write has replaced it. */
export function infoIfLatest({ mark }: Payload, current: Snapshot): KeyInfo | undefined {
	return current.trail.sub(-TOKEN_LENGTH) === mark?.token ? current.info : undefined;
}

function prepareWithTrail(lane: Lane, base: Snapshot, { value, info }: Entry): Payload {
	const { platform, monitor } = lane.scheduler;
	const { userIds, metadata } = info!;
	const metadataBytes = next(metadata)[0] === undefined ? 2 : sizeOf(platform, metadata);
	if (metadataBytes > METADATA_LIMITS.valueBytes) {
		monitor.warn(
			"metadata",
			`${describeAddress(lane.address)} has ${metadataBytes} bytes of metadata. Above ${METADATA_LIMITS.valueBytes} ` +
				"there is little room to record writes, so more of those that fail will be unknown. Move some into the value.",
			math.huge,
		);
	}
	const { mark, trail } = extendTrail(base.trail, base.info?.version, newToken(platform.random), metadataBytes);
	return { value, userIds, metadata: { ...metadata, [TRAIL_KEY]: trail }, mark };
}

export const STANDARD: Protocol = {
	requestType: "StandardWrite",
	prepare: prepareWithTrail,
	isSameVersion: (base, current) => base.info?.version === current.info?.version,
	judge: (payload, _, current) => judgeByTrail(payload, current),
};

/** Ordered stores have no metadata, so equal values prove nothing: an increment that may have gone is not repeated. */
export const ORDERED_ONCE: Protocol = {
	requestType: "OrderedWrite",
	prepare: (_lane, _base, { value }) => ({ value }),
	isSameVersion: (base, current) => base.value === current.value,
};

/** Repeats only while the value is the one first seen, so that it cannot undo another server's later write. */
export const ORDERED_SET: Protocol = {
	...ORDERED_ONCE,
	judge: (payload, base, current) => {
		if (current.value === base.value) return "pending";
		return current.value === payload.value ? "applied" : "unknown";
	},
};

export const ORDERED_IDEMPOTENT: Protocol = {
	...ORDERED_ONCE,
	judge: (_, base, current) => (current.value === base.value ? "pending" : "redo"),
};
