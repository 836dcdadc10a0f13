// The only Luau types that are written by hand. A type with fields or options never belongs here: it would not follow
// its TypeScript.

/** What stands in for each type that TypeScript computes, and Luau cannot. `T` is the first type argument. */
export const REPLACEMENTS: Readonly<Record<string, string>> = {
	Frozen: "T",
	Thawed: "T",
	PathIn: "{ any }",
	PathToAny: "{ any }",
	ValueAt: "any",
	MissingAt: "any",
	FieldSchemas: "{ [string]: Schema }",
	// Roblox's Luau declarations have no name for it.
	ReceiptInfo: "{ [string]: any }",
};

/** The definitions of named types, and of parameters as `Type.parameter`, that differ in Luau. */
export const DEFINITIONS: Readonly<Record<string, string>> = {
	// Luau infers nothing for a function that is passed where a union of functions is wanted.
	Schema: "(value: unknown) -> (boolean, ...string?)",
	// In Luau a transform may also return user IDs and metadata.
	Transform: "(value: T?, info: KeyInfo?) -> (T?, ...unknown)",
	"Store.transform": "Transform<T>",
	// Luau does not take a `Profile<Data>` for a `Profile<any>`.
	"Trade.profiles": "{ any }",
};

/** A field of these types is always optional, as Luau would not pass the whole table of `planLimits` for a part. */
export const ALWAYS_OPTIONAL: readonly string[] = ["RateLimit"];
