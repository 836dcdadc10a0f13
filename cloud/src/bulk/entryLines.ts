import { z } from "zod";
import { TRAIL_KEY } from "../../../src/shared/trailRules";
import { CloudError } from "../errors";
import { captureWhole, withoutLock } from "../profiles/copies";
import type { Json } from "../validation/json";
import { checkKey, encodeName } from "../validation/names";
import { parseJson } from "../validation/parseJson";
import { anyJson, anyObject, checkShape } from "../validation/shape";
import { captureTags, type Tags } from "../validation/tags";
import type { Change } from "../writes/writeEntry";

/** Where in a store an entry belongs. Only a file of several scopes names them. */
export interface Place {
	readonly key: string;
	readonly scope?: string;
	readonly ordered?: true;
}

/** What a file keeps of an entry. */
export interface Copy {
	readonly value: Json;
	readonly info?: Tags;
}

export interface EntryLine extends Place {
	readonly change: Change;
	/** Set in a file of old values, where a key's later line supersedes its earlier one. */
	readonly replacedBy?: string;
}

const USER = 'expected a user ID, such as 123, "123" or "users/123"';
const userAsText = z
	.string()
	.regex(/^(users\/)?-?\d+$/, USER)
	.transform((text) => Number(text.replace("users/", "")));

const lineShape = z.strictObject({
	key: z.union([z.string(), z.int()], "expected a string or a whole number"),
	scope: z.string().optional(),
	ordered: z.literal(true).optional(),
	value: anyJson,
	users: z.array(z.union([z.int(), userAsText], USER)).nullish(),
	// The engine encodes an empty table as `[]`.
	attributes: z.union([anyObject, z.tuple([]).transform(() => ({}))], "expected an object").nullish(),
	asStored: z.boolean().optional(),
	replacedBy: z.string().optional(),
});

/** Tells the entries of one file or job apart. */
export function idOf({ scope, key }: Place): string {
	return scope === undefined ? key : `${scope}/${key}`;
}

function captureChange(value: Json, tags: Tags): Change {
	return { ...captureTags(tags), value: captureWhole(value, ["value"]) };
}

function passesChecks(value: Json, tags: Tags): boolean {
	try {
		captureChange(value, tags);
		return true;
	} catch (thrown) {
		if (thrown instanceof CloudError) return false;
		throw thrown;
	}
}

/** A value that Roblox held can go back whatever our checks make of it, so its line is marked `asStored`. */
export function formatLine({ key, scope, ordered }: Place, copy: Copy, replacedBy?: string): string {
	const { userIds: users, metadata: attributes } = copy.info ?? {};
	const value = withoutLock(copy.value);
	const asStored = !passesChecks(value, copy.info ?? {}) || undefined;
	return `${JSON.stringify({ key, scope, ordered, value, users, attributes, asStored, replacedBy })}\n`;
}

export function parseLine(text: string): EntryLine {
	const { key, scope, ordered, value, users, attributes, asStored, replacedBy } = checkShape(
		lineShape,
		parseJson(text),
	);
	// Another tool's export may carry the trail, which is only true of the entry that it was read from.
	const { [TRAIL_KEY]: _, ...metadata } = { ...attributes } as Record<string, Json>;
	const tags = { userIds: users ?? undefined, metadata: attributes ? metadata : undefined };
	if (scope !== undefined) encodeName(scope, "scope");
	const change = asStored ? { ...tags, value } : captureChange(value, tags);
	return { key: checkKey(key), change, replacedBy, scope, ordered };
}
