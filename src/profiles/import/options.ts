import { t } from "@rbxts/t";
import { Address, describeAddress, identify } from "../../engine/address";
import { Problem } from "../../engine/problem";
import { Keyed } from "../../stores/keyed";
import { openStore } from "../../stores/store";
import { CALLBACK, checkOptions, demand, NAME, oneOf, required, Rules, wholeNumber } from "../../validation/options";
import { Shape } from "../data/shape";
import { DATA_STORE_2 } from "./libraries/dataStore2";
import { DOCUMENT_SERVICE } from "./libraries/documentService";
import { LAPIS } from "./libraries/lapis";
import { PLAIN } from "./libraries/plain";
import { PROFILE_SERVICE, PROFILE_STORE } from "./libraries/profileStore";
import { OldFormat, OldWriter } from "./oldFormat";

/** What wrote a player's old data. `"plain"` is a value stored with no library. */
export type OldLibrary = "ProfileStore" | "ProfileService" | "Lapis" | "DocumentService" | "DataStore2" | "plain";

/** Where another library keeps a player's data. */
export interface ImportOptions {
	/** What wrote it. `"plain"` is a value stored with no library. */
	readonly library: OldLibrary;
	/** The old store's name. For DataStore2, the key under which the game combined its stores. */
	readonly store: string;
	/** The old store's scope. Default `"global"`. */
	readonly scope?: string;
	/** The old key for a profile's key, such as `Player_${key}`. Default: the same key. */
	readonly key?: (key: string) => string;
	/** Reshapes the old data before the migrations. Without it, ProfileStore's meta tags go to `data.MetaTags`. */
	readonly convert?: (data: never, metaTags: object | undefined) => object;
	/** How many of `migrations` the old data has had. Default: the count that Lapis or DocumentService kept, or 0. */
	readonly dataVersion?: number;
	/** Undoes `convert` and the migrations, so that the old key can be kept in step. `false` leaves the old key alone. */
	readonly writeBack?: boolean | ((data: never) => defined);
	/** For Lapis with a `writeBack` function: how many migrations the old release has. */
	readonly oldMigrations?: number;
	/** The names that lead to the old game's list of granted receipts, if it is not in a usual place. */
	readonly purchaseIds?: readonly string[];
}

/** A set of profiles' checked `importFrom`. */
export interface Plan {
	readonly options: ImportOptions;
	readonly format: OldFormat;
	readonly old: Keyed;
	readonly shape: Shape;
	/** Given exactly when old keys are kept in step. */
	readonly writer?: OldWriter;
}

const FORMATS: Record<OldLibrary, OldFormat> = {
	ProfileStore: PROFILE_STORE,
	ProfileService: PROFILE_SERVICE,
	Lapis: LAPIS,
	DocumentService: DOCUMENT_SERVICE,
	DataStore2: DATA_STORE_2,
	plain: PLAIN,
};

const RULES: Rules<ImportOptions> = {
	library: required(oneOf("ProfileStore", "ProfileService", "Lapis", "DocumentService", "DataStore2", "plain")),
	store: required(NAME),
	scope: NAME,
	key: CALLBACK,
	convert: CALLBACK,
	dataVersion: wholeNumber(0),
	writeBack: { check: t.union(t.boolean, t.callback), accepts: "true, false or a function" },
	oldMigrations: wholeNumber(0),
	purchaseIds: {
		check: (names) => t.array(t.string)(names) && !names.isEmpty(),
		accepts: 'an array of names, such as { "shop", "receipts" }',
	},
};

function refuse(reason: string): void {
	demand("getProfiles", new Problem({ kind: "invalidArgument", reason }));
}

/** Why an old server could not read a profile's data as it is, if it could not. */
function findConversion({ convert, dataVersion, oldMigrations }: ImportOptions, format: OldFormat, shape: Shape) {
	if (convert !== undefined) return "importFrom.convert";
	if (!format.hasVersions) return shape.oldestReader > (dataVersion ?? 0) ? "a migration" : undefined;
	if (dataVersion !== undefined) return "importFrom.dataVersion";
	return shape.oldestReader > (oldMigrations ?? math.huge) ? "a migration" : undefined;
}

function chooseWriter(options: ImportOptions, { runtime }: Keyed, place: Address, shape: Shape): OldWriter | undefined {
	const { library, writeBack, dataVersion, oldMigrations } = options;
	const format = FORMATS[library];
	if (writeBack === false) return undefined;
	if (format.writer === undefined) {
		if (writeBack !== undefined) refuse(`importFrom.writeBack is not possible for ${library}. Leave it out.`);
		return undefined;
	}
	if (typeIs(writeBack, "function")) {
		if (format.hasVersions && oldMigrations === undefined && (shape.latest > 0 || dataVersion !== undefined))
			refuse(
				`importFrom.writeBack needs importFrom.oldMigrations: how many migrations the ${library} release has.`,
			);
		return format.writer;
	}
	const conversion = findConversion(options, format, shape);
	if (conversion === undefined) return format.writer;
	const advice = `${conversion} changes the old data, so importFrom.writeBack must be a function that changes it back`;
	if (writeBack === true) refuse(`${advice}.`);
	const warning = `the old keys of ${describeAddress(place)} are not kept in step, and a revert would lose progress: ${advice}, or false.`;
	runtime.monitor.warn("writeBack", warning, 0);
	return undefined;
}

/** Throws on a wrong option. */
export function makePlan({ runtime, place }: Keyed, given: ImportOptions, shape: Shape): Plan {
	demand("getProfiles", checkOptions(given, RULES, "importFrom."));
	const options = { ...given, purchaseIds: given.purchaseIds && [...given.purchaseIds] };
	const { keyed: old } = openStore(runtime, options.store, { scope: options.scope });
	if (options.key === undefined && identify(old.place) === identify(place))
		refuse("importFrom names these same keys, and an old server would overwrite them. Use a new store name.");
	return { options, format: FORMATS[options.library], old, shape, writer: chooseWriter(options, old, place, shape) };
}
