import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { z } from "zod";
import { TRAIL_KEY } from "../../../src/shared/trailRules";
import { CloudError, expected } from "../errors";
import { captureWhole, withoutLock } from "../profiles/copies";
import { checkKey } from "../validation/names";
import { parseJson } from "../validation/parseJson";
import { anyJson, anyObject, checkShape, userPath } from "../validation/shape";
import { captureTags } from "../validation/tags";
import type { Entry } from "../writes/entryApi";
import type { Change } from "../writes/writeEntry";

export interface EntryLine {
	readonly key: string;
	readonly change: Change;
	/** Set in a file of old values, where a key's later line supersedes its earlier one. */
	readonly replacedBy?: string;
}

const lineShape = z.strictObject({
	key: z.union([z.string(), z.int()], "expected a string or a whole number"),
	value: anyJson,
	users: z.array(z.union([z.int(), userPath], 'expected a user ID, such as 123 or "users/123"')).optional(),
	attributes: anyObject.optional(),
	replacedBy: z.string().optional(),
});

/** Drops a byte order mark, and refuses bytes that it would otherwise replace. */
const utf8 = new TextDecoder("utf-8", { fatal: true });

export function decodeText(bytes: Uint8Array): string {
	try {
		return utf8.decode(bytes);
	} catch {
		throw new CloudError("invalidValue", "this is not UTF-8 text. Save the file as UTF-8.");
	}
}

export function formatLine(key: string, { value, info }: Entry, replacedBy?: string): string {
	const line = { key, value: withoutLock(value), users: info.userIds, attributes: info.metadata, replacedBy };
	return `${JSON.stringify(line)}\n`;
}

export function parseLine(text: string): EntryLine {
	const { key, value, users, attributes, replacedBy } = checkShape(lineShape, parseJson(text));
	// Another tool's export may carry the trail, which is only true of the entry that it was read from.
	delete attributes?.[TRAIL_KEY];
	const tags = captureTags({ userIds: users, metadata: attributes });
	return { key: checkKey(key), change: { ...tags, value: captureWhole(value, ["value"]) }, replacedBy };
}

/** Each line that is not blank, with its number, as an entry or as the reason why it is none. */
export async function* readLines(file: string): AsyncGenerator<[number: number, line: EntryLine | CloudError]> {
	// Latin-1 keeps the bytes as they are, so that bad UTF-8 can be blamed on its own line.
	const input = createReadStream(file, "latin1");
	let number = 0;
	try {
		for await (const bytes of createInterface({ input, crlfDelay: Infinity })) {
			number++;
			try {
				const text = decodeText(Buffer.from(bytes, "latin1")).trim();
				if (text) yield [number, parseLine(text)];
			} catch (thrown) {
				yield [number, expected(thrown)];
			}
		}
	} finally {
		input.destroy();
	}
}
