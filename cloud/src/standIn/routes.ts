import { z } from "zod";
import { parseOrUndefined } from "../http/failures";
import { serveEntries } from "./entries";
import { serveOrdered } from "./ordered";
import { type Call, ok, page, readPrefix, refusal, type Reply, timestamp } from "./protocol";
import type { Universe } from "./universe";

const ENTRY_PATH =
	/^(ordered-)?data-stores\/([^/]+)\/scopes\/([^/]+)\/entries(?:\/([^/]+?)(?::(increment|listRevisions))?)?$/;
const STORE_PATH = /^data-stores\/([^/:]+)(:undelete)?$/;
const PUBLISH_PATH = ":publishMessage";
const DAY = 86_400_000;

export function budgetOf(method: string, path: string): Call["budget"] {
	if (path === PUBLISH_PATH) return "Messaging";
	if (path.startsWith("places/")) return "Places";
	const family = path.startsWith("ordered-") ? "Ordered" : "Standard";
	if (method === "DELETE" || path.endsWith(":undelete")) return `${family}Remove`;
	if (method !== "GET") return `${family}Write`;
	const [, , , , key, action] = ENTRY_PATH.exec(path) ?? [];
	return key && !action ? `${family}Read` : `${family}List`;
}

function describeStore(id: string, expireTime: number | undefined): object {
	return expireTime ? { id, state: "DELETED", expireTime: timestamp(expireTime) } : { id, state: "ACTIVE" };
}

function listStores(universe: Universe, call: Call): Reply {
	const prefix = readPrefix(call);
	if (prefix === undefined) return refusal(400, "Invalid filter.");
	const showDeleted = call.query.get("showDeleted") === "true";
	const stores = [...universe.stores].filter(
		([id, store]) => id.startsWith(prefix) && (showDeleted || !store.expireTime),
	);
	return page(call, "dataStores", 100, stores, ([id, store]) => describeStore(id, store.expireTime));
}

function snapshot(universe: Universe): Reply {
	const now = Date.now();
	const latest = universe.snapshotTime ?? 0;
	const newSnapshotTaken = latest < now - (now % DAY);
	universe.snapshotTime = newSnapshotTaken ? now : latest;
	return ok({ newSnapshotTaken, latestSnapshotTime: timestamp(universe.snapshotTime) });
}

function publish(universe: Universe, call: Call): Reply {
	const body = z.object({ topic: z.string().max(80), message: z.string().max(1024) });
	const published = body.safeParse(parseOrUndefined(call.body)).data;
	if (!published) return refusal(400, "Expected a topic and a message.");
	universe.published.push(published);
	return ok({});
}

/** Undefined for a call that the client never makes. */
export function route(universe: Universe, call: Call): Reply | undefined {
	if (call.budget === "Places") return universe.places.serve(call);
	if (call.path === PUBLISH_PATH && call.method === "POST") return publish(universe, call);
	if (call.path === "data-stores" && call.method === "GET") return listStores(universe, call);
	if (call.path === "data-stores:snapshot" && call.method === "POST") return snapshot(universe);

	const [, name, undelete] = STORE_PATH.exec(call.path) ?? [];
	if (name && call.method === (undelete ? "POST" : "DELETE")) {
		const id = decodeURIComponent(name);
		const store = universe.stores.get(id);
		if (!store) return refusal(404, "Data store not found.");
		store.expireTime = undelete ? undefined : (store.expireTime ?? Date.now() + 30 * DAY);
		return ok(describeStore(id, store.expireTime));
	}

	const [ordered, store, scope, key, action] = (ENTRY_PATH.exec(call.path) ?? [])
		.slice(1)
		.map((part: string | undefined) => part && decodeURIComponent(part));
	if (!store || !scope) return undefined;
	return (ordered ? serveOrdered : serveEntries)(universe, call, { store, scope, key, action });
}
