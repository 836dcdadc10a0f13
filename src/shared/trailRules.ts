// The trail's format and what it proves. The Open Cloud client compiles this file too.
import { METADATA_LIMITS } from "./limits";

/** The reserved metadata key. Its value is the tokens of the latest writes, joined, oldest first. */
export const TRAIL_KEY = "_sd";
export const TOKEN_LENGTH = 6;
export const TOKEN_ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
/** How many different tokens there are. A token is a number below this in base 64, lowest digit first. */
export const TOKEN_SPACE = 64 ** TOKEN_LENGTH;

/** The JSON around the tokens: `,"_sd":""`. */
const TRAIL_OVERHEAD_BYTES = 9;

/**
 * One step of the hash that starts a trail. Feed it the bytes of the version, starting from 0, and spell the result
 * as a token. A missing key has the empty version.
 */
export function hashStep(hash: number, byte: number): number {
	return (hash * 131 + byte) % (TOKEN_SPACE - 5);
}

/** How many tokens fit beside game metadata whose JSON takes `metadataBytes`. */
export function trailCapacity(metadataBytes: number): number {
	const free = METADATA_LIMITS.totalBytes - metadataBytes - TRAIL_OVERHEAD_BYTES;
	const usable = free > METADATA_LIMITS.valueBytes ? METADATA_LIMITS.valueBytes : free;
	return usable < 0 ? 0 : (usable - (usable % TOKEN_LENGTH)) / TOKEN_LENGTH;
}

/** A write that was sent, as far as the trail is concerned. */
export interface TrailMark {
	readonly token: string;
	/** The version that the write is conditional on; undefined for a missing key. */
	readonly baseVersion: string | undefined;
	/** The token before ours: the newest one on that version, or the version's hash if it had no trail. */
	readonly anchor: string;
}

/** `pending`: the write has not landed but still can. `dead`: it has not and never will. */
export type Verdict = "applied" | "pending" | "dead" | "unknown";

/** What a key's current version and tokens prove about a write whose reply was lost. */
export function judgeAttempt(mark: TrailMark, version: string | undefined, tokens: readonly string[]): Verdict {
	if (tokens.includes(mark.token)) return "applied";
	if (version === mark.baseVersion) return "pending";
	// The oldest tokens drop first, so while the anchor is there, so is the write that followed it.
	const anchorAt = tokens.indexOf(mark.anchor);
	return anchorAt >= 0 && tokens[anchorAt + 1] !== undefined ? "dead" : "unknown";
}
