import { t } from "@rbxts/t";
import { isProblem, Problem } from "../engine/problem";
import { Runtime } from "../stores/runtime";
import { openStore } from "../stores/store";
import { CALLBACK, checkOptions, demand, demandName, NAME, required, Rules, TABLE } from "../validation/options";
import { AnySchema, checkWritten } from "../validation/schema";
import { edited } from "./data/edited";
import { seal } from "./data/reseal";
import { Shape } from "./data/shape";
import { ProfileSet } from "./profileSet";
import { Sessions } from "./session/sessions";
import { trade } from "./trade";
import { Profiles, ProfilesOptions, Trade } from "./types";

const CALLER = "getProfiles";

const PROFILES_RULES: Rules<ProfilesOptions<unknown>> = {
	template: required({ check: t.union(t.table, t.callback), accepts: "a table, or a function of the key" }),
	schema: {
		check: t.union(t.callback, t.map(t.string, t.callback)),
		accepts: "a function, or a table of them by field",
	},
	migrations: {
		check: t.array(
			t.union(t.callback, t.strictInterface({ migrate: t.callback, backwardsCompatible: t.optional(t.boolean) })),
		),
		accepts: "an array, each a function or { migrate, backwardsCompatible }",
	},
	onMessage: CALLBACK,
	autosaveSeconds: { check: t.numberConstrained(1, 600), accepts: "a number from 1 to 600" },
	scope: NAME,
	importFrom: TABLE,
};

/** The part of the module that is loaded on first use. */
export interface ProfileFunctions {
	readonly getProfiles: <T>(name: string, options: ProfilesOptions<T>) => Profiles<T>;
	readonly trade: Trade;
	readonly edited: typeof edited;
}

function createShape<T>({ template, schema: given, migrations = [] }: ProfilesOptions<T>): Shape {
	const schema = (typeIs(given, "table") ? table.clone(given) : given) as AnySchema | undefined;
	if (typeIs(template, "function")) return new Shape(template, schema, migrations);
	const sealed = seal(template, "template");
	const problem = isProblem(sealed) ? sealed : checkWritten(schema, sealed);
	demand(CALLER, problem && new Problem({ ...problem, reason: `in the template, ${problem.reason}` }));
	return new Shape(sealed, schema, migrations);
}

/** Binds the functions to one server. All its sets of profiles share one journal. */
export function bindProfiles(runtime: Runtime): ProfileFunctions {
	const sessions = new Sessions(runtime);
	return {
		getProfiles: (name, options) => {
			demandName(CALLER, "store name", name);
			demand(CALLER, checkOptions(options, PROFILES_RULES));
			const { scope, importFrom, onMessage, autosaveSeconds } = options;
			const store = openStore(runtime, name, { scope });
			const shape = createShape(options);
			const importer =
				importFrom &&
				import("./import/importer").expect().createImporter(store.keyed, importFrom, shape, onMessage);
			return new ProfileSet(store, sessions, {
				shape,
				importer,
				onMessage,
				autosaveSeconds,
			});
		},
		trade: (profiles, exchange, options) => trade(sessions, profiles, exchange, options),
		edited,
	};
}
