import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { CloudError, Skipped } from "../errors";
import { isObject, type Json, type JsonObject } from "../validation/json";
import { checkShape } from "../validation/shape";
import { valueError } from "../validation/value";
import { callTransform, type EntryInfo } from "../writes/edits";
import type { Entry } from "../writes/entryApi";
import type { Change } from "../writes/writeEntry";
import { captureData, captureWhole, replace } from "./copies";
import { isProfile, readRecord, toJson } from "./record";

/** What a transform says about the shape of the profiles' data that it changes. */
export interface Reshape {
	/** The `dataVersion` that it takes, and the one that it gives. The game then skips the migrations between. */
	readonly dataVersion?: { readonly from: number; readonly to: number };
	/** The top-level fields that it removes, where no migration of the game does. */
	readonly drops?: readonly string[];
}

const version = z.int().min(0);
const reshapeShape = z.strictObject({
	dataVersion: z.strictObject({ from: version, to: version }, "expected, for example, { from: 0, to: 1 }").optional(),
	drops: z.array(z.string()).optional(),
});

export function checkReshape(given: unknown): Reshape {
	return checkShape(reshapeShape, given);
}

const fieldsOf = (value: unknown) => new Map(isObject(value) ? Object.entries(value) : []);

function checkDropped(before: object, after: object, drops: readonly string[] = []): void {
	const kept = fieldsOf(after);
	const dropped = [...fieldsOf(before).keys()].find((name) => !kept.has(name) && !drops.includes(name));
	if (dropped === undefined) return;
	const migration =
		"If a migration of the game does the same, give dataVersion = { from, to }, or it would run again";
	const otherwise = `Otherwise keep the field, or give drops = ${JSON.stringify([dropped])}`;
	throw valueError([dropped], `would be dropped. ${migration}. ${otherwise}.`);
}

/**
 * `filled` names the template's fields that were filled in once, so that one which play removed does not come back. As
 * in the game's own migrations, a name that the transform dropped is forgotten, and a table that it moved keeps its own.
 */
function carryDefaults(filled: unknown, before: unknown, after: unknown): JsonObject {
	const moved: { table: Json; names: Json }[] = [];
	const prune = (names: unknown, old: unknown, now: unknown): JsonObject => {
		const [was, is] = [fieldsOf(old), fieldsOf(now)];
		const kept = [...fieldsOf(names)].flatMap(([name, below]): [string, Json][] => {
			const table = was.get(name);
			if (table === undefined) return [[name, below]];
			if (is.has(name)) return [[name, prune(below, table, is.get(name))]];
			if (fieldsOf(below).size > 0) moved.push({ table, names: below });
			return [];
		});
		return Object.fromEntries(kept);
	};
	const graft = (names: unknown, old: unknown, now: unknown): JsonObject => {
		const [known, was] = [fieldsOf(names), fieldsOf(old)];
		for (const [name, field] of fieldsOf(now)) {
			const source = was.has(name) ? undefined : moved.find(({ table }) => isDeepStrictEqual(table, field));
			const below = source?.names ?? graft(known.get(name), was.get(name), field);
			if (fieldsOf(below).size > 0) known.set(name, below);
		}
		return Object.fromEntries(known);
	};
	return graft(prune(filled, before, after), before, after);
}

/** Transforms the entry's value or, if that is a profile, only the player's data inside it. */
export async function transformData(
	key: string,
	{ value, info }: Entry,
	transform: (value: Json, info: EntryInfo) => unknown,
	reshape: Reshape,
): Promise<Change | undefined> {
	if (!isProfile(value)) {
		if (reshape.dataVersion) throw new CloudError("invalidStoredData", "only a profile has a dataVersion.");
		const result = await callTransform(transform, value, { ...info, key });
		return result === undefined ? undefined : { value: replace(captureWhole(result), value) };
	}
	const record = readRecord(value);
	const { data: before, dataVersion = 0 } = record;
	const { from, to } = reshape.dataVersion ?? { from: dataVersion, to: dataVersion };
	if (before === undefined) return undefined;
	if (dataVersion !== from) {
		if (dataVersion === to || (from < to && to < dataVersion)) return undefined;
		throw new Skipped("invalidStoredData", `its dataVersion is ${dataVersion}, and the transform takes ${from}.`);
	}

	const result = await callTransform(transform, before as Json, { ...info, key, dataVersion });
	if (result === undefined) return undefined;
	const data = captureData(result);
	if (from === to) checkDropped(before, data, reshape.drops);
	if (from === to) return { value: toJson({ ...record, data }) };
	const defaults = record.defaults && carryDefaults(record.defaults, before, data);
	return { value: toJson({ ...record, data, dataVersion: to, defaults }) };
}
