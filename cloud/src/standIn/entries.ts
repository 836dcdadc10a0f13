import { z } from "zod";
import { MAX_NAME_BYTES, MAX_USER_IDS, MAX_VALUE_BYTES, METADATA_LIMITS } from "../../../src/shared/limits";
import { parseOrUndefined } from "../http/failures";
import { type Json, jsonBytes, openCloudBytes, tagOf } from "../validation/json";
import { anyJson, anyObject, describeIssues } from "../validation/shape";
import { type Address, type Call, ok, page, readPrefix, readRange, refusal, type Reply, timestamp } from "./protocol";
import type { Revision, Universe } from "./universe";

const writeBody = z.object({
	value: anyJson.refine((value) => value === undefined || openCloudBytes(value) <= MAX_VALUE_BYTES, "too large"),
	users: z
		.array(z.string().regex(/^users\/-?\d+$/))
		.max(MAX_USER_IDS)
		.optional(),
	attributes: anyObject.refine((given) => jsonBytes(given) <= METADATA_LIMITS.totalBytes, "too large").optional(),
	etag: z.string().optional(),
});

const missing = (): Reply => refusal(404, "Entry not found.");

function describe(id: string, history: readonly Revision[], revision: Revision) {
	return {
		id,
		createTime: timestamp((history[0] ?? revision).time),
		revisionCreateTime: timestamp(revision.time),
		revisionId: revision.id,
		etag: revision.id,
		state: revision.value === undefined ? "DELETED" : "ACTIVE",
	};
}

function holdsNonFinite(value: Json): boolean {
	if (typeof value !== "object" || value === null) return false;
	return tagOf(value) === "numeric" || Object.values(value).some(holdsNonFinite);
}

function show(key: string, history: readonly Revision[], revision: Revision | undefined): Reply {
	if (revision?.value === undefined) return missing();
	const { value, users, attributes } = revision;
	if (holdsNonFinite(value)) return refusal(400, "The entry cannot be represented.");
	return ok({ ...describe(key, history, revision), value, users, attributes });
}

function list(universe: Universe, call: Call, { store, scope }: Address): Reply {
	const prefix = readPrefix(call);
	if (prefix === undefined) return refusal(400, "Invalid filter.");
	const within = scope === "-" ? "" : `${scope}/`;
	const showDeleted = call.query.get("showDeleted") === "true";
	const ids: string[] = [];
	const listedUpTo = Date.now() - universe.listingLag;
	for (const [id, history] of universe.stores.get(store)?.entries ?? []) {
		const listed = id.startsWith(within + prefix) && history.findLast(({ time }) => time <= listedUpTo);
		if (listed && (showDeleted || listed.value !== undefined)) ids.push(id);
	}
	return page(call, "dataStoreEntries", 256, ids, (id) => ({ id: id.slice(within.length) }));
}

function read(universe: Universe, { store, scope }: Address, id: string): Reply {
	const [, key = id, wanted = "latest"] = /^(.*)@(.*)$/s.exec(id) ?? [];
	const history = universe.history(store, key, scope);
	if (wanted === "latest") return show(key, history, history.at(-1));
	if (wanted.startsWith("latest:")) {
		const time = Date.parse(wanted.slice("latest:".length));
		const current = universe.kept(history).findLast((revision) => revision.time <= time);
		return show(key, history, current);
	}
	const named = history.find((revision) => revision.id === wanted);
	if (!named) return refusal(400, "Invalid version id.");
	return universe.kept(history).includes(named) ? show(key, history, named) : missing();
}

function listRevisions(call: Call, key: string, history: readonly Revision[]): Reply {
	const inRange = readRange(call, "revision_create_time", Date.parse);
	if (!inRange) return refusal(400, "Invalid filter.");
	const revisions = history.filter(({ time }) => inRange(time)).reverse();
	return page(call, "dataStoreEntries", 100, revisions, (item) => describe(`${key}@${item.id}`, history, item));
}

function write(universe: Universe, call: Call, { store, scope }: Address, key: string): Reply {
	const body = writeBody.safeParse(parseOrUndefined(call.body));
	if (!body.success) return refusal(400, describeIssues(body.error));
	if (key === "" || Buffer.byteLength(key) > MAX_NAME_BYTES) return refusal(400, "Invalid entry id.");
	const latest = universe.latest(store, key, scope);
	if (call.method === "POST") {
		// Roblox does not say whether a removed key can be created, so this takes the stricter reading.
		if (latest) return refusal(400, "Entry already exists.");
	} else {
		if (latest?.value === undefined && call.query.get("allowMissing") !== "true") return missing();
		if (body.data.etag !== undefined && body.data.etag !== latest?.id) return refusal(409, "Etag mismatch.");
	}
	const revision = universe.write(store, key, body.data, scope);
	return show(key, universe.history(store, key, scope), revision);
}

export function serveEntries(universe: Universe, call: Call, address: Address): Reply | undefined {
	const { store, scope, key, action } = address;
	const isListing = key === undefined && call.method === "GET";
	if (universe.stores.get(store)?.expireTime) return refusal(isListing ? 400 : 404, "The data store is deleted.");
	if (key === undefined) {
		if (isListing) return list(universe, call, address);
		return call.method === "POST" ? write(universe, call, address, call.query.get("id") ?? "") : undefined;
	}
	if (action === "listRevisions") return listRevisions(call, key, universe.kept(universe.history(store, key, scope)));
	if (action) return undefined;
	if (call.method === "GET") return read(universe, address, key);
	if (call.method === "PATCH") return write(universe, call, address, key);
	if (call.method !== "DELETE") return undefined;
	if (universe.latest(store, key, scope)?.value === undefined) return missing();
	universe.write(store, key, {}, scope);
	return ok({});
}
