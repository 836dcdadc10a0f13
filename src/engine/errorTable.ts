import { ErrorKind } from "../shared/result";

/** Whose limit a request ran into. */
export type ThrottleCause = "server" | "experience" | "store" | "key";

/** "Worth retrying" and "may have been applied" are separate questions, so each class answers both. */
export interface ErrorClass {
	readonly kind: ErrorKind;
	readonly reason: string;
	readonly retryable: boolean;
	readonly mayHaveApplied: boolean;
	readonly throttle?: ThrottleCause;
}

function final(kind: ErrorKind, reason: string): ErrorClass {
	return { kind, reason, retryable: false, mayHaveApplied: false };
}

function throttled(throttle: ThrottleCause): ErrorClass {
	const reason = `Roblox throttled the request, because this ${throttle} is over its limit. Make fewer calls.`;
	return { kind: "throttled", reason, retryable: true, mayHaveApplied: false, throttle };
}

const BAD_KEY = final("invalidKey", "Roblox refused the key.");
const BAD_VALUE = final("invalidValue", "Roblox refused the value.");
const BAD_ARGUMENT = final("invalidArgument", "Roblox refused an argument.");
const NOT_A_NUMBER = final("invalidStoredData", "the stored value is not a number.");
export const BLOCKED = final("accessDenied", "this server may not use data stores.");
const STORE_DELETED = final("notFound", "the store was deleted. Restore it in the Data Stores Manager.");
const NO_KEY = final("notFound", "Roblox says that the key or version does not exist.");
const SERVER_THROTTLE = throttled("server");
const EXPERIENCE_THROTTLE = throttled("experience");
const STORE_THROTTLE = throttled("store");
const KEY_THROTTLE = throttled("key");

export const NO_STUDIO_ACCESS = final(
	"accessDenied",
	"Studio cannot reach data stores. Publish the place, and enable Studio access to API services.",
);

export const IN_PARALLEL = final(
	"invalidArgument",
	"data stores cannot be used in the parallel phase. Call task.synchronize() first.",
);

export const CLOSING: ErrorClass = {
	kind: "shutdown",
	reason: "the server closed before Roblox answered. Save earlier, or save less at shutdown.",
	retryable: false,
	mayHaveApplied: true,
};

/** Also the class of every error that nothing here recognises. */
export const BACKEND_FAULT: ErrorClass = {
	kind: "unavailable",
	reason: "Roblox failed to answer. Try again later.",
	retryable: true,
	mayHaveApplied: true,
};

interface Row {
	readonly is: ErrorClass;
	/** The number that starts the message. */
	readonly codes?: readonly number[];
	/** The `Error code:` inside a 502. */
	readonly innerCodes?: readonly number[];
	/** Patterns for the name that starts the message. */
	readonly names?: readonly string[];
	/** Patterns for the start of a message with neither, or of the reason inside a 502. */
	readonly phrases?: readonly string[];
}

export const ERROR_ROWS: readonly Row[] = [
	{
		is: BAD_KEY,
		codes: [101, 102, 518],
		names: ["KeyNameEmpty", "KeyNameLimit", "InvalidTarget"],
		phrases: ["Key name ", "The provided target is invalid"],
	},
	{
		is: BAD_VALUE,
		codes: [103, 104, 105],
		names: ["ValueNotAllowed", "CantStoreValue", "ValueTooLarge"],
		phrases: [
			"Can't allow ",
			"Can't store ",
			"Cannot store ",
			"Serialized value exceeds",
			"Invalid table key type used",
			"tables cannot be cyclic",
			"Can't convert to JSON",
		],
	},
	{
		is: BAD_ARGUMENT,
		codes: [106, 107, 511, 512, 513, 517],
		innerCodes: [15, 25],
		names: [
			"M%a+Invalid",
			"PageSize%a+",
			"Attribute%a+",
			"UserIdLimitExceeded",
			"InvalidTimestamp",
			"InvalidUserIds",
			"InvalidExclusiveStartKey",
		],
		phrases: [
			"M%a%aValue ",
			"PageSize must",
			"Metadata attribute size",
			"UserID size",
			"Attribute %a+ format",
			"Timestamp must be",
			"The provided exclusive start key",
			"The provided user %a+ have",
			"The provided version",
			"No pages to advance to",
			"DataStore name ",
			"DataStore scope ",
			"Argument %d+ missing or nil",
			"HTTP 400",
		],
	},
	{ is: NOT_A_NUMBER, innerCodes: [24] },
	{
		is: SERVER_THROTTLE,
		codes: [301, 302, 303, 304, 305, 306],
		names: ["%a+Throttle", "%a+GameServerThrottled"],
		phrases: ["%a+ request dropped", "%a+ request was throttled by game server"],
	},
	{
		is: EXPERIENCE_THROTTLE,
		names: ["%a+ExperienceThrottled"],
		phrases: [
			"%a+ request was throttled by experience",
			"The %a+ %a+ request rate exceeds the allowed maximum for the experience",
			// It does not say which limit, so it gets the widest caution.
			"HTTP 429",
		],
	},
	{
		is: STORE_THROTTLE,
		names: ["DatastoreThrottled"],
		phrases: ["The request rate exceeds the allowed maximum for the datastore"],
	},
	{
		is: KEY_THROTTLE,
		innerCodes: [8],
		names: ["KeyThrottled"],
		phrases: ["The request rate exceeds the allowed maximum for the key"],
	},
	{
		is: CLOSING,
		codes: [401, 402],
		names: ["DataModelNoAccess", "LuaWebSrvsNoAccess"],
		phrases: ["Request [fF]ailed%. %a+ [%a ]+ shutting down", "BindToClose failed"],
	},
	{
		is: NO_STUDIO_ACCESS,
		codes: [403],
		innerCodes: [7],
		names: ["StudioAccessToApisNotAllowed"],
		phrases: [
			"You must publish this place",
			"Studio access ",
			"Can[%a']+ write to DataStore from [sS]tudio",
			"HTTP 403",
		],
	},
	{ is: BLOCKED, codes: [509], names: ["OperationNotAllowed"], phrases: ["Data store operations are blocked"] },
	{ is: STORE_DELETED, names: ["DatastoreDeleted"], phrases: ["The data store is deleted"] },
	{
		is: NO_KEY,
		innerCodes: [11, 12],
		names: ["KeyNotFound"],
		phrases: ["The requested %a+ does ?n[o']t exist"],
	},
	{ is: IN_PARALLEL, phrases: ["[%w%.: ]+ is not safe to [%a ]+ in parallel"] },
];
