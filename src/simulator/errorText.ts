// What the engine throws, in the words that `pcall` returns.
import type { RequestType } from "../shared/limits";
import type { Method } from "./network/request";

const REJECTED = "502: API Services rejected request with error.";

function rejected(code: number, reason: string): string {
	return `${REJECTED} Error code: ${code} Reason: ${reason}`;
}

export const ERRORS = {
	keyEmpty: "101: Key name can't be empty.",
	keyTooLong: "102: Key name exceeds the 50 character limit.",
	valueTooLarge: "105: Serialized value exceeds 4MB limit.",
	pageSize: "106: PageSize must be within a predefined range",
	boundNotInteger: "106: MaxValue and MinValue must be integers.",
	boundsReversed: "107: MaxValue must be greater than or equal to MinValue.",
	studioWrite: "403: Cannot write to DataStore from studio if API access is not enabled.",
	studioRead: rejected(7, "Studio access to APIs is not allowed."),
	keyThrottled: rejected(8, "The request rate exceeds the allowed maximum for the key."),
	userIdNotWhole: rejected(15, "The provided user ids have invalid format."),
	notNumeric: rejected(24, "Key value is not numeric."),
	badVersion: rejected(25, "The provided version is not valid."),
	timedOut: `${REJECTED} HttpError: Timedout`,
	unreachable: `${REJECTED} HttpError: ConnectFail`,
	tooManyUserIds: "512: UserID size exceeds limit of 4",
	userIdFormat: "513: Attribute userId format is invalid",
	metadataFormat: "513: Attribute metadata format is invalid",
	allScopesKey: "518: Invalid key format with allScopes = true.",
	badTimestamp: "InvalidTimestamp: Timestamp must be positive and not more than ten minutes in the future.",
	badCursor: "InvalidExclusiveStartKey: The provided exclusive start key is not valid.",
	noMorePages: "No pages to advance to",
	unpublished: "You must publish this place to the web to access DataStore.",
	alreadyClosing: "BindToClose failed because the model is already being closed.",
} as const;

/** Random faults all draw on this one list, because a real error's text does not tell whether a write landed. */
export const TRANSIENT_ERRORS: readonly string[] = [
	ERRORS.timedOut,
	ERRORS.unreachable,
	`${REJECTED} HTTP 500 (Internal Server Error)`,
	"InternalServerError: An internal server error occurred.",
	"504: Data store request was successful but the response wasn't formatted correctly.",
];

const DROP_LABELS: Partial<Record<Method, string>> = {
	GetAsync: "301: GetAsync",
	BatchGetAsync: "301: GetAsync",
	SetAsync: "302: SetAsync",
	IncrementAsync: "303: IncrementAsync",
	UpdateAsync: "304: UpdateAsync",
	GetSortedAsync: "305: GetSorted",
	RemoveAsync: "306: RemoveAsync",
};

export function queueFull(method: Method): string {
	const label = DROP_LABELS[method];
	if (label === undefined) return `${method}Throttle: ${method} request dropped. Request was throttled.`;
	return `${label} request dropped. Request was throttled, but throttled request queue was full.`;
}

export function experienceThrottled(budget: RequestType): string {
	return `${budget}ExperienceThrottled: ${budget} request was throttled by experience limits.`;
}

export function notAllowed(typeName: string): string {
	return `103: ${typeName} is not allowed in data stores.`;
}

export function cannotStore(typeName: string): string {
	return `104: Cannot store ${typeName} in data store. Data stores can only accept valid UTF-8 characters.`;
}

export function metadataTooLarge(limit: number): string {
	return `511: Metadata attribute size exceeds ${limit} bytes limit.`;
}

export function missingArgument(position: number): string {
	return `Argument ${position} missing or nil`;
}
