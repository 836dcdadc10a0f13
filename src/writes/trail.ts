import { hashStep, TOKEN_ALPHABET, TOKEN_LENGTH, TOKEN_SPACE, trailCapacity, TrailMark } from "../shared/trailRules";

const BASE = TOKEN_ALPHABET.size();
const TOKEN_PATTERN = ".".rep(TOKEN_LENGTH);
const DIGITS = TOKEN_ALPHABET.split("");

function spell(amount: number): string {
	let token = "";
	let rest = amount;
	for (const _ of $range(1, TOKEN_LENGTH)) {
		token += DIGITS[rest % BASE];
		rest = rest.idiv(BASE);
	}
	return token;
}

export function newToken(random: () => number): string {
	// Two draws, as one need not carry 36 random bits.
	const half = math.sqrt(TOKEN_SPACE);
	return spell(math.floor(random() * half) * half + math.floor(random() * half));
}

/** An ID that no other server will draw. */
export function newId(random: () => number): string {
	return newToken(random) + newToken(random);
}

export function hashVersion(version = ""): string {
	let hash = 0;
	for (const index of $range(1, version.size())) hash = hashStep(hash, version.byte(index)[0]);
	return spell(hash);
}

/** Other scripts can write anything under our metadata key. What is not a run of whole tokens is no trail. */
export function readTrail(stored: unknown): string {
	const isTrail = typeIs(stored, "string") && stored.size() % TOKEN_LENGTH === 0;
	return isTrail && stored.find("[^%w_%-]")[0] === undefined ? stored : "";
}

export function splitTrail(trail: string): string[] {
	const tokens: string[] = [];
	for (const [token] of trail.gmatch(TOKEN_PATTERN)) tokens.push(token as string);
	return tokens;
}

/** Adds a token, and drops the oldest until the trail fits beside the game's metadata. */
export function extendTrail(
	trail: string,
	baseVersion: string | undefined,
	token: string,
	metadataBytes: number,
): { readonly mark: TrailMark; readonly trail: string | undefined } {
	const earlier = trail === "" ? hashVersion(baseVersion) : trail;
	const room = trailCapacity(metadataBytes) * TOKEN_LENGTH;
	return {
		mark: { token, baseVersion, anchor: earlier.sub(-TOKEN_LENGTH) },
		trail: room === 0 ? undefined : `${earlier}${token}`.sub(-room),
	};
}
