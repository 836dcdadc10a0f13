/** What each error of Roblox's two documented tables means: a kind, or for a throttle, whose limit it is. */
export const DOCUMENTED_ERRORS: Record<string, [name: string, message: string, code?: number][]> = {
	invalidKey: [
		["KeyNameEmpty", "Key name can't be empty.", 101],
		["KeyNameLimit", "Key name exceeds the 50 character limit.", 102],
		["InvalidTarget", "The provided target is invalid."],
	],
	invalidValue: [
		["ValueNotAllowed", "Can't allow X in DataStore.", 103],
		["CantStoreValue", "Can't store X in DataStore.", 104],
		["ValueTooLarge", "Serialized value exceeds X limit.", 105],
	],
	invalidArgument: [
		["MaxValueInvalid", "MaxValue must be an integer.", 106],
		["MinValueInvalid", "MinValue must be an integer.", 106],
		["PageSizeGreater", "PageSize must be within a predefined range.", 106],
		["PageSizeLesser", "PageSize must be within a predefined range.", 106],
		["MinMaxOrderInvalid", "MaxValue must be greater than or equal to MinValue.", 107],
		["AttributeSizeTooLarge", "Metadata attribute size exceeds X limit.", 511],
		["UserIdLimitExceeded", "UserID size exceeds X limit.", 512],
		["AttributeFormatError", "Attribute userId format is invalid.", 513],
		["AttributeFormatError", "Attribute metadata format is invalid.", 513],
		["InvalidTimestamp", "Timestamp must be positive and not more than ten minutes in the future."],
		["InvalidExclusiveStartKey", "The provided exclusive start key is not valid."],
		["InvalidUserIds", "The provided user IDs have an invalid format."],
		["N/A", "No pages to advance to."],
	],
	server: [
		["GetAsyncThrottle", "GetAsync request dropped. Request was throttled but queue was full.", 301],
		["SetAsyncThrottle", "SetAsync request dropped. Request was throttled but queue was full.", 302],
		["IncreAsyncThrottle", "IncrementAsync request dropped. Request was throttled but queue was full.", 303],
		["UpdateAsyncThrottle", "UpdateAsync request dropped. Request was throttled but queue was full.", 304],
		["TransformThrottle", "UpdateAsync request dropped. Request was throttled but queue was full.", 304],
		["GetSortedThrottle", "GetSorted request dropped. Request was throttled but queue was full.", 305],
		["RemoveAsyncThrottle", "RemoveAsync request dropped. Request was throttled but queue was full.", 306],
		["GetVersionAsyncThrottle", "GetVersionAsync request dropped. Request was throttled."],
		["GetVersionAtTimeAsyncThrottle", "GetVersionAtTimeAsync request dropped. Request was throttled."],
		["ListDataStoresAsyncThrottle", "ListDataStoresAsync request dropped. Request was throttled."],
		["ListKeysAsyncThrottle", "ListKeysAsync request dropped. Request was throttled."],
		["ListVersionsAsyncThrottle", "ListVersionsAsync request dropped. Request was throttled."],
		["RemoveVersionAsyncThrottle", "RemoveVersionAsync request dropped. Request was throttled."],
		[
			"StandardReadGameServerThrottled",
			"StandardRead request was throttled by game server limits or the request queue was full.",
		],
		[
			"StandardWriteGameServerThrottled",
			"StandardWrite request was throttled by game server limits or the request queue was full.",
		],
		[
			"StandardListGameServerThrottled",
			"StandardList request was throttled by game server limits or the request queue was full.",
		],
		[
			"StandardRemoveGameServerThrottled",
			"StandardRemove request was throttled by game server limits or the request queue was full.",
		],
		[
			"OrderedReadGameServerThrottled",
			"OrderedRead request was throttled by game server limits or the request queue was full.",
		],
		[
			"OrderedWriteGameServerThrottled",
			"OrderedWrite request was throttled by game server limits or the request queue was full.",
		],
		[
			"OrderedListGameServerThrottled",
			"OrderedList request was throttled by game server limits or the request queue was full.",
		],
		[
			"OrderedRemoveGameServerThrottled",
			"OrderedRemove request was throttled by game server limits or the request queue was full.",
		],
	],
	shutdown: [
		["DataModelNoAccess", "Request failed. DataModel is inaccessible while the experience is shutting down.", 401],
		[
			"LuaWebSrvsNoAccess",
			"Request failed. LuaWebService is inaccessible while the experience is shutting down.",
			402,
		],
	],
	accessDenied: [
		[
			"StudioAccessToApisNotAllowed",
			"Can't write to DataStore from Studio because API access is not enabled.",
			403,
		],
		[
			"OperationNotAllowed",
			"Data store operations are blocked while running on a Personal RCC to prevent possible data corruption.",
			509,
		],
	],
	unavailable: [
		["InternalError", "OrderedDataStore doesn't exist.", 404],
		["InternalError", "Can't parse response because data might be corrupted.", 501],
		["RequestRejected", "API Services rejected the request with error X.", 502],
		["InternalError", "Data store request was successful but key wasn't found.", 503],
		["InternalError", "Data store request was successful but the response wasn't formatted correctly.", 504],
		["InternalError", "OrderedDataStore request was successful but the response wasn't formatted correctly.", 505],
		["InternalServerError", "An internal server error occurred."],
		["InvalidPlace", "The provided place is invalid."],
		["InvalidUniverse", "The provided universe is invalid."],
	],
	experience: [
		["StandardReadExperienceThrottled", "StandardRead request was throttled by experience limits."],
		["StandardWriteExperienceThrottled", "StandardWrite request was throttled by experience limits."],
		["StandardListExperienceThrottled", "StandardList request was throttled by experience limits."],
		["StandardRemoveExperienceThrottled", "StandardRemove request was throttled by experience limits."],
		["OrderedReadExperienceThrottled", "OrderedRead request was throttled by experience limits."],
		["OrderedWriteExperienceThrottled", "OrderedWrite request was throttled by experience limits."],
		["OrderedListExperienceThrottled", "OrderedList request was throttled by experience limits."],
		["OrderedRemoveExperienceThrottled", "OrderedRemove request was throttled by experience limits."],
		[
			"StandardReadExperienceThrottled",
			"The standard read request rate exceeds the allowed maximum for the experience.",
		],
		[
			"StandardWriteExperienceThrottled",
			"The standard write request rate exceeds the allowed maximum for the experience.",
		],
		[
			"StandardListExperienceThrottled",
			"The standard list request rate exceeds the allowed maximum for the experience.",
		],
		[
			"StandardRemoveExperienceThrottled",
			"The standard remove request rate exceeds the allowed maximum for the experience.",
		],
		[
			"OrderedReadExperienceThrottled",
			"The ordered read request rate exceeds the allowed maximum for the experience.",
		],
		[
			"OrderedWriteExperienceThrottled",
			"The ordered write request rate exceeds the allowed maximum for the experience.",
		],
		[
			"OrderedListExperienceThrottled",
			"The ordered list request rate exceeds the allowed maximum for the experience.",
		],
		[
			"OrderedRemoveExperienceThrottled",
			"The ordered remove request rate exceeds the allowed maximum for the experience.",
		],
	],
	notFound: [
		["DatastoreDeleted", "The data store is deleted."],
		["KeyNotFound", "The requested key doesn't exist."],
	],
	store: [["DatastoreThrottled", "The request rate exceeds the allowed maximum for the datastore."]],
	key: [["KeyThrottled", "The request rate exceeds the allowed maximum for the key."]],
};

/** The same for the texts that the engine has been seen to throw. */
export const OBSERVED_ERRORS: Record<string, string[]> = {
	invalidKey: [
		"101: Key name can't be empty.",
		"102: Key name exceeds the 50 character limit.",
		"518: Invalid key format with allScopes = true.",
		"DataStoreService: KeyNameLimit: Key name exceeds the 50 character limit. API: UpdateAsync, Data Store: NAME",
	],
	invalidValue: [
		"103: double is not allowed in data stores.",
		"104: Cannot store Dictionary in data store. Data stores can only accept valid UTF-8 characters.",
		"104: Cannot store  in data store. Data stores can only accept valid UTF-8 characters.",
		"105: Serialized value exceeds 4MB limit.",
		"Invalid table key type used",
		"tables cannot be cyclic",
	],
	invalidArgument: [
		"106: PageSize must be within a predefined range",
		"107: MaxValue must be greater than or equal to MinValue.",
		"502: API Services rejected request with error. Error code: 15 Reason: The provided user ids have invalid format.",
		"502: API Services rejected request with error. Error code: 25 Reason: The provided version is not valid.",
		"511: Metadata attribute size exceeds 300 bytes limit.",
		"512: UserID size exceeds limit of 4",
		"513: Attribute userId format is invalid",
		"InvalidTimestamp: Timestamp must be positive and not more than ten minutes in the future.",
		"No pages to advance to",
		"DataStore name can't be empty string",
		"DataStore scope is too long",
		"Argument 1 missing or nil",
		"502: API Services rejected request with error. HTTP 400 (Bad Request)",
	],
	invalidStoredData: [
		"502: API Services rejected request with error. Error code: 24 Reason: Key value is not numeric.",
	],
	accessDenied: [
		"502: API Services rejected request with error. Error code: 7 Reason: Studio access to APIs is not allowed.",
		"403: Cannot write to DataStore from studio if API access is not enabled.",
		"You must publish this place to the web to access DataStore.",
		"502: API Services rejected request with error. HTTP 403 (Forbidden)",
	],
	key: [
		"502: API Services rejected request with error. Error code: 8 Reason: The request rate exceeds the allowed maximum for the key.",
	],
	server: ["301: GetAsync request dropped. Request was throttled, but throttled request queue was full."],
	experience: [
		"StandardReadExperienceThrottled: StandardRead request was throttled by experience limits.",
		"502: API Services rejected request with error. HTTP 429 (Too Many Requests)",
	],
	notFound: [
		"502: API Services rejected request with error. Error code: 11 Reason: The requested key does not exist.",
		"502: API Services rejected request with error. Error code: 12 Reason: The requested version doesn't exist.",
		"Error code: 11 Reason: The requested key does not exist.",
	],
	shutdown: ["BindToClose failed because the model is already being closed."],
	unavailable: [
		"502: API Services rejected request with error. HTTP 500 (Internal Server Error)",
		"502: API Services rejected request with error. HttpError: ConnectFail",
		"502: API Services rejected request with error. HttpError: Timedout",
	],
};
