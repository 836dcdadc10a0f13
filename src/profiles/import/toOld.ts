import { isProblem, Problem } from "../../engine/problem";
import { ProfileRecord } from "../../shared/profileFormat";
import { copyValue } from "../../validation/copy";
import { protect } from "../../validation/protect";
import { capture } from "../../validation/values";
import { Marker, readMarker } from "./marker";
import { OldData, OldProfile } from "./oldFormat";
import { digestData } from "./oldKey";
import { Plan } from "./options";
import { listAt, listWith, Place, USUAL_PLACES, withList } from "./purchaseLists";
import { repair } from "./repair";

type Copied = Pick<ProfileRecord, "data" | "dataVersion" | "compatible" | "purchases">;

/** What to write back, and what the marker has to say of it. */
export interface WriteBack {
	readonly content: OldData;
	readonly marker: Pick<Marker, "digest" | "version" | "hasOurList">;
}

export function placesOf({ options }: Plan): readonly Place[] {
	return options.purchaseIds === undefined ? USUAL_PLACES : [options.purchaseIds, ...USUAL_PLACES];
}

/** Where to start a list of purchases. Lapis has no such place, as its games may refuse a field that they do not know. */
export function placeForOurList({ options, format }: Plan): Place | undefined {
	return options.purchaseIds ?? format.writer?.usualPurchases;
}

function convertBack({ options: { writeBack }, format, old }: Plan, data: object): unknown | Problem {
	if (!typeIs(writeBack, "function")) return data;
	const [thrown, made] = protect("writeBack function", writeBack, copyValue(data) as never);
	if (thrown !== undefined) return thrown;
	if (made === undefined || (format.hasMetaTags && !typeIs(made, "table")))
		return new Problem({ kind: "invalidValue", reason: "the writeBack function must return the old data." });
	const captured = capture(old.runtime.platform, made);
	return isProblem(captured) ? captured : captured.value;
}

/** Takes the meta tags out of the data again, unless the old game's own data has a field of that name. */
function splitTags(data: unknown, previous: OldProfile): OldData {
	const tagsIn = (value: unknown) => (value as { MetaTags?: unknown } | undefined)?.MetaTags;
	const metaTags = tagsIn(data);
	if (!typeIs(metaTags, "table") || tagsIn(previous.data) !== undefined)
		return { data, metaTags: repair(previous.metaTags) ?? {} };
	return { data: { ...(data as object), MetaTags: undefined }, metaTags };
}

/** A profile's data and purchases, as the old game keeps them. `previous` is what its old key holds now. */
export function toOld(plan: Plan, record: Copied, previous: OldProfile): WriteBack | Problem {
	const { format, options } = plan;
	const { dataVersion = 0, compatible, purchases = [] } = record;
	const data = convertBack(plan, record.data!);
	if (isProblem(data)) return data;

	let old = format.hasMetaTags ? splitTags(data, previous) : { data };
	const places = placesOf(plan).filter((place) => (listAt(old, place) ?? listAt(previous, place)) !== undefined);
	const fresh = places.isEmpty() && !purchases.isEmpty() ? placeForOurList(plan) : undefined;
	for (const place of fresh === undefined ? places : [fresh])
		old = withList(old, place, listWith(listAt(old, place), repair(listAt(previous, place)), purchases));

	const isConverted = typeIs(options.writeBack, "function");
	const version = isConverted ? (options.oldMigrations ?? 0) : dataVersion;
	const oldestReader = !isConverted && compatible?.to === version ? compatible.from : version;
	return {
		content: { ...old, dataVersion: version, oldestReader },
		marker: {
			digest: digestData(old),
			version: isConverted || format.hasVersions ? undefined : version,
			hasOurList: fresh !== undefined || readMarker(previous.marker)?.hasOurList,
		},
	};
}
