import { isProblem, Problem } from "../../engine/problem";
import { ProfileRecord } from "../../shared/profileFormat";
import { copyValue } from "../../validation/copy";
import { protect } from "../../validation/protect";
import { asFields } from "../data/defaults";
import { isSameValue } from "../data/isSameValue";
import { migrationFailed } from "../data/shape";
import { uncopiedAfter, withFilledFrom } from "./marker";
import { OldData } from "./oldFormat";
import { Found, importFailed } from "./oldKey";
import { Plan } from "./options";
import { idsIn, joinIds, listAt, withList } from "./purchaseLists";
import { placeForOurList, placesOf, toOld, WriteBack } from "./toOld";

const OWNER = "import";

function keepMetaTags(data: object, metaTags: object | undefined): object {
	return metaTags === undefined || next(metaTags)[0] === undefined ? data : { MetaTags: metaTags, ...data };
}

/** The record with the old data in place of its own, not yet migrated. */
function withOldData(
	plan: Plan,
	record: ProfileRecord,
	old: OldData,
	marker: WriteBack["marker"] = {},
): ProfileRecord | Problem {
	const { convert = keepMetaTags, dataVersion = old.dataVersion } = plan.options;
	const ourList = marker.hasOurList ? placeForOurList(plan) : undefined;
	const given = ourList && listAt(old, ourList) ? withList(old, ourList, undefined) : old;
	const [problem, data] = protect(
		"convert callback",
		convert,
		copyValue(given.data) as never,
		copyValue(given.metaTags),
	);
	if (problem !== undefined) return migrationFailed("the import", problem);
	if (!typeIs(data, "table"))
		return importFailed(`the data is of type ${typeOf(data)}. Make it a table with importFrom.convert.`);
	const isFirst = next(record.defaults ?? {})[0] === undefined;
	const { oldestReader } = old;
	return {
		...record,
		data,
		dataVersion: marker.version ?? dataVersion,
		compatible: oldestReader === undefined ? record.compatible : { from: oldestReader, to: old.dataVersion! },
		defaults: isFirst && !plan.format.reconciles ? plan.shape.filledIn(data) : record.defaults,
	};
}

/** `theirs`, except that whatever is as in `base` comes from `ours`. */
function merge(base: unknown, ours: unknown, theirs: unknown): unknown {
	if (isSameValue(base, theirs)) return ours;
	const [before, own, other] = [asFields(base), asFields(ours), asFields(theirs)];
	if (before === undefined || own === undefined || other === undefined) return theirs;
	const merged = new Map<string, unknown>();
	for (const side of [own, other])
		for (const [name] of side) merged.set(name, merge(before.get(name), own.get(name), other.get(name)));
	return merged;
}

/**
 * A `writeBack` function may leave out what the old game has no place for. To keep that, the profile is sent there and
 * back in memory: whatever the old data still has as that trip leaves it, no old server has changed.
 */
function keepWhatIsOnlyOurs(
	plan: Plan,
	record: ProfileRecord,
	taken: ProfileRecord,
	old: Found,
): ProfileRecord | Problem {
	const upgrade = (other: ProfileRecord | Problem) => (isProblem(other) ? other : plan.shape.upgrade(other, OWNER));
	const [ours, theirs] = [upgrade(record), upgrade(taken)];
	if (isProblem(ours) || isProblem(theirs)) return theirs;
	const sent = toOld(plan, ours, old);
	const base = isProblem(sent) ? sent : upgrade(withOldData(plan, taken, sent.content, sent.marker));
	if (isProblem(base)) return theirs;
	return { ...theirs, data: merge(base.data, ours.data, theirs.data) as object, defaults: ours.defaults };
}

/**
 * The record with the old key's history in place of its own. What that history never had is undone, so that it happens
 * again: a message goes back to the inbox, a receipt can be granted, a new field is filled in, and a gift, which was
 * held back, is dropped.
 */
export function takeUp(plan: Plan, record: ProfileRecord, old: Found): ProfileRecord | Problem {
	if (old.data === undefined) return record;
	// A marker with no digest was left by a claim that wrote no data.
	const filledAfter = old.marker?.digest === undefined ? 0 : old.marker.stamp;
	const defaults = uncopiedAfter(record.uncopied, filledAfter).find(({ item }) => item.defaults !== undefined)?.item
		.defaults;
	let taken = withOldData(plan, { ...record, defaults: defaults ?? record.defaults }, old, old.marker);
	if (!isProblem(taken) && record.data !== undefined && typeIs(plan.options.writeBack, "function"))
		taken = keepWhatIsOnlyOurs(plan, record, taken, old);
	if (isProblem(taken)) return taken;

	const undone = uncopiedAfter(record.uncopied, old.marker?.stamp ?? math.huge).map(({ item }) => item);
	const granted = (record.purchases ?? []).filter((id) => !undone.some(({ purchase }) => purchase === id));
	const adopted = {
		...taken,
		purchases: placesOf(plan).reduce((ids, place) => joinIds(ids, idsIn(listAt(old, place))), granted),
		inbox: [...undone.mapFiltered(({ message }) => message), ...(record.inbox ?? [])],
		gifts: record.gifts?.filter(({ id }) => !undone.some(({ gift }) => gift === id)),
		uncopied: undefined,
	};
	return defaults === undefined ? adopted : withFilledFrom(adopted, defaults);
}
