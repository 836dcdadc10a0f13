import { randomInt } from "node:crypto";
import { hashStep, TOKEN_ALPHABET, TOKEN_LENGTH, TOKEN_SPACE, trailCapacity } from "../../../src/shared/trailRules";

function spell(number: number): string {
	const base = TOKEN_ALPHABET.length;
	return Array.from({ length: TOKEN_LENGTH }, (_, at) => TOKEN_ALPHABET[Math.floor(number / base ** at) % base]).join(
		"",
	);
}

export function newToken(): string {
	return spell(randomInt(TOKEN_SPACE));
}

export function hashVersion(version = ""): string {
	return spell(Buffer.from(version).reduce(hashStep, 0));
}

/** The tokens in a stored trail, oldest first. Anything but a run of whole tokens is no trail. */
export function readTrail(stored: unknown): string[] {
	if (typeof stored !== "string" || stored.length % TOKEN_LENGTH !== 0) return [];
	if (![...stored].every((character) => TOKEN_ALPHABET.includes(character))) return [];
	const count = stored.length / TOKEN_LENGTH;
	return Array.from({ length: count }, (_, at) => stored.slice(at * TOKEN_LENGTH, (at + 1) * TOKEN_LENGTH));
}

/** The trail to store with a write, which is absent if the game's metadata leaves no room for one. */
export function appendToken(
	tokens: readonly string[],
	version: string | undefined,
	metadataBytes: number,
	token: string,
): { anchor: string; written?: string } {
	const anchor = tokens.at(-1) ?? hashVersion(version);
	const capacity = trailCapacity(metadataBytes);
	if (capacity === 0) return { anchor };
	return { anchor, written: [...tokens.slice(0, -1), anchor, token].slice(-capacity).join("") };
}
