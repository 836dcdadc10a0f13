import { z } from "zod";
import { MAX_SORTED_PAGE_SIZE } from "../../../src/shared/limits";
import { parseOrUndefined } from "../http/failures";
import { type Address, type Call, ok, page, readRange, refusal, type Reply } from "./protocol";
import type { Universe } from "./universe";

const writeBody = z.object({ value: z.int().optional(), amount: z.int().optional() });

function list(call: Call, values: Map<string, number>): Reply {
	const inRange = readRange(call, "entry", Number);
	if (!inRange) return refusal(400, "Invalid filter.");
	const sign = call.query.get("orderBy") === "value desc" ? -1 : 1;
	const sorted = [...values].filter(([, value]) => inRange(value)).sort((a, b) => sign * (a[1] - b[1]));
	return page(call, "orderedDataStoreEntries", MAX_SORTED_PAGE_SIZE, sorted, ([id, value]) => ({ id, value }));
}

export function serveOrdered(
	universe: Universe,
	call: Call,
	{ store, scope, key, action }: Address,
): Reply | undefined {
	const values = universe.ordered(store, scope);
	if (key === undefined) return call.method === "GET" ? list(call, values) : undefined;
	const mayCreate = action === "increment" || call.query.get("allowMissing") === "true";
	if (!values.has(key) && !mayCreate) return refusal(404, "Entry not found.");
	if (call.method === "DELETE") {
		values.delete(key);
		return ok({});
	}
	if (call.method !== "GET") {
		const body = writeBody.safeParse(parseOrUndefined(call.body)).data;
		const given = action === "increment" ? body?.amount : body?.value;
		if (given === undefined) return refusal(400, "Expected an integer.");
		values.set(key, action === "increment" ? (values.get(key) ?? 0) + given : given);
	}
	return ok({ id: key, value: values.get(key) });
}
