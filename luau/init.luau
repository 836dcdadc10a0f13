--!strict
-- The root of the model. roblox-ts emits no Luau types, so `npm run build:types` writes this file from the TypeScript.

--- A total that every server can add to, as often as it likes.
export type Counter = {
	--- Adds a whole number, 1 by default, which may be negative. It does not yield, and is stored within about 15 s.
	add: (self: Counter, delta: number?) -> Result<nil>,
	--- The total, with all of this server's adds, and those of other servers up to about half a minute ago. It yields
	--- unless its cache is fresh, and answers the last good total through an outage.
	get: (self: Counter, options: WaitOptions?) -> Result<number>,
	--- Yields until this server's adds so far are stored. If it fails they still wait, so do not add them again.
	flush: (self: Counter, options: WaitOptions?) -> Result<nil>,
}

--- Scores that every server can submit and rank. Its reads yield unless their cache is fresh.
export type Leaderboard = {
	--- Offers a whole number as the key's score. It does not yield, and is stored within about 15 s.
	submit: (self: Leaderboard, key: Key, score: number) -> Result<nil>,
	--- The best 1 to 100 entries, 100 by default, up to a minute old. It answers the last good list through an outage.
	top: (self: Leaderboard, count: number?, options: PeriodOptions?) -> Result<{ LeaderboardEntry }>,
	--- The rank that a score has, or would have.
	rankOf: (self: Leaderboard, score: number, options: PeriodOptions?) -> Result<Rank>,
	--- Yields until the key's entry in one period is gone for good, and answers the score that it had.
	remove: (self: Leaderboard, key: Key, options: PeriodOptions?) -> Result<number?>,
	--- Yields until this server's scores so far are stored. If it fails they still wait.
	flush: (self: Leaderboard, options: WaitOptions?) -> Result<nil>,
}

--- A line of a leaderboard.
export type LeaderboardEntry = {
	--- One more than the number of better scores, so equal scores share a rank.
	rank: number,
	--- As a string, also where it was submitted as a number.
	key: string,
	--- The score that is kept.
	score: number,
}

--- Options of `getLeaderboard`. Every server must give the same ones.
export type LeaderboardOptions = {
	--- Which of a key's scores counts. With `"lowest"`, low scores also rank first. Default `"highest"`.
	keep: ("highest" | "lowest" | "latest")?,
	--- The board starts afresh at midnight UTC: every day, on Mondays, or on the first of the month. Default never.
	period: ("day" | "week" | "month")?,
}

--- Options of the calls that are about one period of a leaderboard.
export type PeriodOptions = {
	--- 1 is the period that ended last. Default 0, the present one.
	periodsAgo: number?,
	--- Seconds until the call answers. Default 60, or the `timeout` given to `start`.
	timeout: number?,
}

--- Where a score stands.
export type Rank = {
	--- One more than the number of better scores.
	rank: number,
	--- True if it was counted in the top 100, and false if it is an estimate.
	exact: boolean,
}

--- What a call is about: one key, or a whole store when `key` is absent. It is frozen, as events hand it to the game.
export type Address = {
	--- The store's name. Empty for a listing of stores.
	store: string,
	--- Empty for a listing that spans all scopes.
	scope: string,
	key: string?,
	--- Whether this is an ordered store, which shares no keys with a standard store of the same name.
	ordered: boolean,
}

--- Whose limit a request ran into.
export type ThrottleCause = "server" | "experience" | "store" | "key"

--- A budget of `base + perPlayer * players` requests a minute.
export type RateLimit = {
	base: number,
	perPlayer: number,
}

--- A rate limit for each request type.
export type RateLimits = {
	StandardRead: RateLimit?,
	StandardWrite: RateLimit?,
	StandardList: RateLimit?,
	StandardRemove: RateLimit?,
	OrderedRead: RateLimit?,
	OrderedWrite: RateLimit?,
	OrderedList: RateLimit?,
	OrderedRemove: RateLimit?,
}

--- One of the eight request budgets.
export type RequestType = "StandardRead" | "StandardWrite" | "StandardList" | "StandardRemove" | "OrderedRead" | "OrderedWrite" | "OrderedList" | "OrderedRemove"

--- The size of a game.
export type Fleet = {
	--- The most servers that run at once.
	servers: number,
	--- Concurrent players over all of them.
	players: number,
	--- The fraction of each budget to leave for Open Cloud, from 0 up to but not including 1. Default 0.1.
	openCloudShare: number?,
	--- Everyone who ever joined, for the storage limit. Default `players`.
	lifetimeUsers: number?,
}

--- Limits whose steady rates keep a fleet and its Open Cloud tools inside the experience's budgets.
export type LimitPlan = {
	--- Pass these to `start` as `rateLimits`.
	rateLimits: { StandardRead: RateLimit?, StandardWrite: RateLimit?, StandardList: RateLimit?, StandardRemove: RateLimit?, OrderedRead: RateLimit?, OrderedWrite: RateLimit?, OrderedList: RateLimit?, OrderedRemove: RateLimit? },
	--- Requests a minute that Roblox allows the whole experience.
	experience: { StandardRead: number, StandardWrite: number, StandardList: number, StandardRemove: number, OrderedRead: number, OrderedWrite: number, OrderedList: number, OrderedRemove: number },
	--- Requests a minute that are left for Open Cloud.
	openCloud: { StandardRead: number, StandardWrite: number, StandardList: number, StandardRemove: number, OrderedRead: number, OrderedWrite: number, OrderedList: number, OrderedRemove: number },
	--- 500 MB, and 1 MB for each lifetime user.
	storageBytes: number,
}

--- Why a call failed.
export type ErrorKind = "invalidKey" | "invalidValue" | "invalidArgument" | "invalidStoredData" | "transformFailed" | "queueFull" | "throttled" | "timeout" | "unavailable" | "unconfirmed" | "accessDenied" | "notFound" | "shutdown" | "locked" | "released" | "cancelled" | "migrationFailed" | "newerData" | "inboxFull"

--- A call that failed.
export type Failure = {
	ok: false,
	error: StoreError,
}

--- What Roblox keeps beside a value. Times are Unix milliseconds.
export type KeyInfo = {
	--- Changes with every write.
	version: string,
	--- When the key was first written.
	createdTime: number,
	--- When this version was written.
	updatedTime: number,
	--- The users that the key is tagged with.
	userIds: { number },
	--- The game's own metadata.
	metadata: { [string]: any },
}

--- Whether a failed write happened: `notApplied` means that it never did and never will.
export type Outcome = "notApplied" | "unknown"

--- What every call answers. Check `ok` to reach `value` or `error`.
export type Result<T = any> = Success<T> | Failure

--- What went wrong, and whether the write happened all the same.
export type StoreError = {
	--- Why the call failed.
	kind: ErrorKind,
	--- The store, the key, the cause, and what to do about it.
	message: string,
	--- Whether the write happened. Reads are always `notApplied`.
	outcome: Outcome,
	--- Whether the same call is safe to make again and may then succeed. Never true of an `unknown` write.
	retryable: boolean,
	--- Roblox's code, also where the refusal is ours.
	code: number?,
	--- Where in the value the fault is, such as `inventory[3].position`.
	path: string?,
	--- The engine's own text, or what the game's callback threw.
	cause: string?,
}

--- A call that succeeded. A write that answers this was applied exactly once, unless `cancelled` is set.
export type Success<T = any> = {
	ok: true,
	value: T,
	--- Absent for a missing key, on ordered stores, and for a reconciled write that another has since replaced.
	info: KeyInfo?,
	--- Set when a transform returned nil. `value` is then the current value.
	cancelled: true?,
}

--- The module's functions, bound to one server. The entry module exports and documents each of them.
export type SafeDataStore = {
	start: (options: StartOptions?) -> (),
	getStore: (name: string, options: StoreOptions<any>?) -> Store<any>,
	getOrderedStore: (name: string, options: OrderedStoreOptions?) -> OrderedStore,
	getProfiles: (name: string, options: ProfilesOptions<any>) -> Profiles<any>,
	getCounter: (name: string) -> Counter,
	getLeaderboard: (name: string, options: LeaderboardOptions?) -> Leaderboard,
	trade: Trade,
	edited: <T>(data: T, edit: (draft: T) -> ...any) -> T,
	listStores: (options: ListStoresOptions?) -> Listing<StoreInfo>,
	getStats: () -> Stats,
	onEvent: (listener: (event: StoreEvent) -> ()) -> () -> (),
	planLimits: (fleet: Fleet) -> LimitPlan,
}

--- A value whose tables are all frozen.
export type Frozen<T = any> = T

--- With `backwardsCompatible`, a server from before the migration may still load data that has had it.
export type Migration = Migrate | { migrate: Migrate, backwardsCompatible: boolean? }

--- Where another library keeps a player's data.
export type ImportOptions = {
	--- What wrote it. `"plain"` is a value stored with no library.
	library: OldLibrary,
	--- The old store's name. For DataStore2, the key under which the game combined its stores.
	store: string,
	--- The old store's scope. Default `"global"`.
	scope: string?,
	--- The old key for a profile's key, such as `Player_${key}`. Default: the same key.
	key: ((key: string) -> string)?,
	--- Reshapes the old data before the migrations. Without it, ProfileStore's meta tags go to `data.MetaTags`.
	convert: ((data: any, metaTags: any) -> ...any)?,
	--- How many of `migrations` the old data has had. Default: the count that Lapis or DocumentService kept, or 0.
	dataVersion: number?,
	--- Undoes `convert` and the migrations, so that the old key can be kept in step. `false` leaves the old key alone.
	writeBack: (boolean | ((data: any) -> {  }))?,
	--- For Lapis with a `writeBack` function: how many migrations the old release has.
	oldMigrations: number?,
	--- The names that lead to the old game's list of granted receipts, if it is not in a usual place.
	purchaseIds: { string }?,
}

--- Why a profile stopped being active. What became of its changes is known only later: see `onEnded`.
export type ReleaseReason = "shutdown" | "released" | "handedOver" | "lockLost"

--- Gives new data from frozen data, or nil to leave it. It must not yield.
export type Change<T = any> = (data: T) -> T?

--- Options of `load`.
export type LoadOptions = {
	--- Tags the key, as Roblox advises for erasure requests.
	userIds: { number }?,
	--- Asked several times a second. Once it returns true, the load fails as `cancelled` and leaves no lock.
	cancelIf: (() -> boolean)?,
	--- Seconds until the call answers. Default 60, or the `timeout` given to `start`.
	timeout: number?,
}

--- The profiles of the players in this server.
export type PlayerProfiles<T = any> = {
	--- The player's profile, if it is loaded and active.
	get: (self: PlayerProfiles<T>, player: Player) -> Profile<T>?,
	--- Yields until the player's load has ended. It fails as `released` if the profile is no longer active.
	waitFor: (self: PlayerProfiles<T>, player: Player) -> Result<Profile<T>>,
	--- Loads the profile again after a release or a failed load, as when a teleport fails. It yields.
	reload: (self: PlayerProfiles<T>, player: Player) -> Result<Profile<T>>,
	--- Receipt handlers that apply `grant` once for each purchase. If it gives nil, Roblox asks again later.
	receipts: (self: PlayerProfiles<T>, grant: (data: T, { [string]: any }) -> T?) -> ReceiptHandlers,
}

--- One player's data, held by this server alone.
export type Profile<T = any> = {
	--- The data, deeply frozen.
	get: (self: Profile<T>) -> T,
	--- Changes the data in memory, and checks it now. It never yields. A refused change leaves the data as it was.
	update: (self: Profile<T>, change: Change<T>) -> Result<T>,
	--- The same, on an ordinary mutable copy of the data. What `edit` returns is ignored.
	--- The same, for the one table that `path` leads to.
	edit: ((self: Profile<T>, edit: (data: T) -> ...any) -> Result<T>) & ((self: Profile<T>, path: { any }, edit: (part: any) -> ...any) -> Result<T>),
	--- Makes the change `pay`, and delivers `message` to `key` through `onMessage`: both once, or neither. It yields.
	give: (self: Profile<T>, key: Key, message: any, pay: Change<T>, options: WaitOptions?) -> Result<nil>,
	--- Yields until every change so far is stored. Saving goes on after a timeout, which is therefore `unknown`.
	save: (self: Profile<T>, options: WaitOptions?) -> Result<nil>,
	--- Makes a change once for each purchase ID, and yields until it is stored. Only `ok` means granted.
	grant: (self: Profile<T>, purchaseId: string, change: Change<T>, options: WaitOptions?) -> Result<nil>,
	--- Saves, unlocks, and yields until that is done. It goes on after a timeout, for as long as the server lives.
	release: (self: Profile<T>, options: WaitOptions?) -> Result<nil>,
	--- Whether changes are accepted. It can lag a takeover, so pass things to other players with `trade` or `give`.
	isActive: (self: Profile<T>) -> boolean,
	--- Calls back for every change, in order, at the end of its frame. Returns a function that disconnects it.
	onChanged: (self: Profile<T>, callback: (data: T, previous: T) -> ()) -> () -> (),
	--- Calls back now, and for every change of the value at `path`. Returns a function that disconnects it.
	observe: <P>(self: Profile<T>, path: P, callback: (value: any, previous: any) -> ()) -> () -> (),
	--- Calls back once, when the profile is no longer active. Returns a function that disconnects it.
	onReleased: (self: Profile<T>, callback: (reason: ReleaseReason) -> ()) -> () -> (),
	--- Calls back once, with what became of the final save. Returns a function that disconnects it.
	onEnded: (self: Profile<T>, callback: (result: Result<nil>) -> ()) -> () -> (),
}

--- Player data that one server at a time holds. Its calls yield and never throw, except `trackPlayers`.
export type Profiles<T = any> = {
	--- Takes the profile, from another server if one has it.
	load: (self: Profiles<T>, key: Key, options: LoadOptions?) -> Result<Profile<T>>,
	--- Loads each player's profile, under their UserId, for as long as they are here. It never yields.
	trackPlayers: (self: Profiles<T>, options: TrackOptions<T>?) -> PlayerProfiles<T>,
	--- The stored data, migrated in memory, with no lock and no write. It has no value for a player with no profile.
	view: (self: Profiles<T>, key: Key, options: ViewOptions?) -> Result<T?>,
	--- Puts a message of up to 2 KB in the profile's inbox, online or not. `onMessage` applies it once.
	send: (self: Profiles<T>, key: Key, message: any, options: CallOptions?) -> Result<nil>,
	--- Takes the error of an `unknown` send, and answers what became of it.
	resolve: (self: Profiles<T>, failure: StoreError, options: CallOptions?) -> Result<nil>,
	--- The kept versions of a profile. It does not yield: its pages do.
	listVersions: (self: Profiles<T>, key: Key, options: ListVersionsOptions?) -> Listing<VersionInfo>,
	--- Takes the profile and puts back an earlier version's data. The purchases, the inbox and the gifts stay as they are now.
	restore: (self: Profiles<T>, key: Key, version: string, options: WaitOptions?) -> Result<nil>,
	--- Takes the profile and deletes it, and with `importFrom`, the old data too.
	erase: (self: Profiles<T>, key: Key, options: WaitOptions?) -> Result<nil>,
}

--- Options of `getProfiles`.
export type ProfilesOptions<T = any> = {
	--- A new player's data. A field added to a table here is filled in, once, for players who lack it.
	template: T | ((key: string) -> T),
	--- Checks the data on every load and every change: one check, or one for each field.
	schema: (Schema<T> | { [string]: Schema })?,
	--- In order. Only ever add to the end: a profile records how many it has had.
	migrations: { Migration }?,
	--- Applies a message from `send` or `give`. Nil keeps it in the inbox; unchanged data discards it.
	onMessage: ((data: T, any) -> T?)?,
	--- The most seconds of play that a crash may cost, 1 to 600. Default `max(2, 15 / players)`.
	autosaveSeconds: number?,
	--- Default `"global"`.
	scope: string?,
	--- Where another library keeps the players' data. It is imported, and kept in step so that the release can be reverted.
	importFrom: ImportOptions?,
}

--- One way of granting purchases, in the form that each of Roblox's two receipt APIs takes.
export type ReceiptHandlers = {
	--- Assign this to `MarketplaceService.ProcessReceipt`.
	processReceipt: (receipt: { [string]: any }) -> Enum.ProductPurchaseDecision,
	--- Or pass this to `MarketplaceService:BindReceiptHandler`.
	receiptHandler: (receipt: { [string]: any }) -> Enum.ReceiptDecision,
}

--- Options of `trackPlayers`.
export type TrackOptions<T = any> = {
	--- The player's profile is ready.
	onLoaded: ((player: Player, profile: Profile<T>) -> ())?,
	--- The load failed, and the player is still here. Default: kick, with a message that asks them to rejoin.
	onFailed: ((player: Player, failure: StoreError) -> ())?,
	--- Another server has the profile, and the player is still here. Default: kick.
	onLost: ((player: Player, reason: ReleaseReason) -> ())?,
	--- Runs once before the final save, whatever ends the session. It may change the profile, and yield for 10 s.
	onLeaving: ((player: Player, profile: Profile<T>, reason: ReleaseReason) -> ())?,
	--- Seconds that a load may take. Default 60, or the `timeout` given to `start`.
	timeout: number?,
}

--- Options of `view`.
export type ViewOptions = {
	--- A version from `listVersions`. Default: the latest that is stored.
	version: string?,
	--- Seconds until the call answers, whatever Roblox does. Default 60, or the `timeout` given to `start`.
	timeout: number?,
	--- Default `"normal"`.
	priority: Priority?,
}

--- Options of the calls that wait for a lock, a save or a flush.
export type WaitOptions = {
	--- Seconds until the call answers. Default 60, or the `timeout` given to `start`.
	timeout: number?,
}

--- What every call that reaches Roblox accepts.
export type CallOptions = {
	--- Seconds until the call answers, whatever Roblox does. Default 60, or the `timeout` given to `start`.
	timeout: number?,
	--- Default `"normal"`.
	priority: Priority?,
}

--- Decides which waiting call gets scarce budget first. It never reorders the calls of one key.
export type Priority = "high" | "normal" | "low"

--- The engine's four queues.
export type QueueName = "get" | "set" | "orderedGet" | "orderedSet"

--- One key's traffic from this server over the last 60 seconds, with each request rounded up to a KB.
export type KeyTraffic = {
	address: Address,
	bytesRead: number,
	bytesWritten: number,
}

--- A snapshot of the module on this server.
export type Stats = {
	--- Calls waiting in each local queue.
	queues: { get: number, set: number, orderedGet: number, orderedSet: number },
	--- Requests that the server may make now.
	budgets: { StandardRead: number, StandardWrite: number, StandardList: number, StandardRemove: number, OrderedRead: number, OrderedWrite: number, OrderedList: number, OrderedRemove: number },
	--- The 20 keys nearest to a throughput limit, nearest first.
	busiestKeys: { KeyTraffic },
	--- True between a `degraded` event and the next `recovered`.
	degraded: boolean,
	--- True in Studio when data is kept in memory.
	inMemory: boolean,
	--- The keys of the `unsaved` events so far.
	unsaved: { Address },
	--- Calls that entered a queue.
	calls: number,
	--- Engine calls made for them. Folding makes this the smaller number.
	requests: number,
	--- Requests that failed without ending their call.
	retries: number,
	--- Writes whose lost reply a later read made up for.
	reconciled: number,
	--- Calls that answered `notApplied`.
	failed: number,
	--- Writes that answered `unknown`.
	unknown: number,
	--- Requests that Roblox refused for their rate, by whose limit it was.
	throttles: { server: number, experience: number, store: number, key: number },
	--- Seconds from a call to its answer.
	waits: { count: number, totalSeconds: number, maxSeconds: number },
}

--- Something worth a log line or a metric.
export type StoreEvent = { kind: "retry", address: Address, cause: string } | { kind: "throttled", address: Address, cause: ThrottleCause } | { kind: "reconciled", address: Address, applied: boolean } | { kind: "failed", address: Address, error: StoreError } | { kind: "unknown", address: Address, error: StoreError } | { kind: "degraded" } | { kind: "recovered" } | { kind: "repaired", address: Address, paths: { string } } | { kind: "diverged", address: Address, old: Address, replaced: boolean } | { kind: "unsaved", keys: { Address } }

--- Options of `start`.
export type StartOptions = {
	--- This server's limits, by request type. The rest keep Roblox's defaults. `planLimits` derives them.
	rateLimits: { StandardRead: RateLimit?, StandardWrite: RateLimit?, StandardList: RateLimit?, StandardRemove: RateLimit?, OrderedRead: RateLimit?, OrderedWrite: RateLimit?, OrderedList: RateLimit?, OrderedRemove: RateLimit? }?,
	--- Calls that may wait in each of the four queues. Default 1,000; the engine's own figure is 30.
	queueLimit: number?,
	--- Seconds until a call answers, unless it has a timeout of its own. Default 60.
	timeout: number?,
	--- Where data goes in Studio. `"auto"`, the default, uses memory if Studio has no access to data stores;
	--- `"memory"` always does, and `"live"` never does. A live server ignores this.
	studio: ("auto" | "memory" | "live")?,
}

--- Options of `get`.
export type GetOptions = {
	--- Accept what a `get` on this server read up to 4 seconds ago, which costs no budget.
	cached: boolean?,
	--- Seconds until the call answers, whatever Roblox does. Default 60, or the `timeout` given to `start`.
	timeout: number?,
	--- Default `"normal"`.
	priority: Priority?,
}

--- Pages that are fetched as they are asked for. After a failure, ask again: nothing is skipped or repeated.
export type Listing<T = any> = {
	--- Yields for the next items. The array is empty only when there are no more.
	nextPage: (self: Listing<T>) -> Result<{ T }>,
	--- Yields for the remaining items, or for the next `limit` of them. The timeout covers the whole of it.
	collect: (self: Listing<T>, limit: number?) -> Result<{ T }>,
	--- Whether every item has been handed over.
	isFinished: (self: Listing<T>) -> boolean,
	--- For listings of keys and of stores: a `cursor` option that starts another listing, on any server, after the
	--- last page that was handed over in full.
	cursor: (self: Listing<T>) -> string?,
}

--- Options of `listKeys`.
export type ListKeysOptions = {
	--- Also list keys removed in the last 30 days.
	includeRemoved: boolean?,
	--- Only names that start with this.
	prefix: string?,
	--- Items in one request. Default: Roblox's.
	pageSize: number?,
	--- Where to start: what `cursor()` of an earlier listing gave.
	cursor: string?,
	--- Seconds until the call answers, whatever Roblox does. Default 60, or the `timeout` given to `start`.
	timeout: number?,
	--- Default `"normal"`.
	priority: Priority?,
}

--- Options of `listSorted`. Bounds are whole numbers, and inclusive.
export type ListSortedOptions = {
	--- Lowest first. Default: highest first.
	ascending: boolean?,
	--- No value below this.
	min: number?,
	--- No value above this.
	max: number?,
	--- Items in one request, 1 to 100. Default 100.
	pageSize: number?,
	--- Seconds until the call answers, whatever Roblox does. Default 60, or the `timeout` given to `start`.
	timeout: number?,
	--- Default `"normal"`.
	priority: Priority?,
}

--- Options of `listStores`.
export type ListStoresOptions = {
	--- Only names that start with this.
	prefix: string?,
	--- Items in one request. Default: Roblox's.
	pageSize: number?,
	--- Where to start: what `cursor()` of an earlier listing gave.
	cursor: string?,
	--- Seconds until the call answers, whatever Roblox does. Default 60, or the `timeout` given to `start`.
	timeout: number?,
	--- Default `"normal"`.
	priority: Priority?,
}

--- Options of `listVersions`. Times are Unix milliseconds, and inclusive.
export type ListVersionsOptions = {
	--- Oldest first. Default: newest first.
	ascending: boolean?,
	--- No version from before this.
	minTime: number?,
	--- No version from after this.
	maxTime: number?,
	--- Items in one request. Default: Roblox's.
	pageSize: number?,
	--- Seconds until the call answers, whatever Roblox does. Default 60, or the `timeout` given to `start`.
	timeout: number?,
	--- Default `"normal"`.
	priority: Priority?,
}

--- An entry of an ordered store.
export type SortedEntry = {
	key: string,
	value: number,
}

--- A data store of the experience. Times are Unix milliseconds.
export type StoreInfo = {
	name: string,
	createdTime: number,
	updatedTime: number,
}

--- A kept version of a key.
export type VersionInfo = {
	--- What `getVersion` takes.
	version: string,
	--- Unix milliseconds.
	createdTime: number,
	--- Whether this version is a removal.
	isDeleted: boolean,
}

--- An ordered data store: whole numbers that can be listed by size. Its calls yield and never throw.
export type OrderedStore = {
	--- A missing key is `ok` with no value.
	get: (self: OrderedStore, key: Key, options: GetOptions?) -> Result<number?>,
	--- The values of up to 10,000 keys, under the keys as given. Missing keys are left out.
	getMany: <K>(self: OrderedStore, keys: { K }, options: CallOptions?) -> Result<{ [K]: number }>,
	--- Replaces the value.
	set: (self: OrderedStore, key: Key, value: number, options: CallOptions?) -> Result<number>,
	--- Changes the value atomically; nil cancels. If its reply is lost, it is `unknown` and is not repeated.
	update: (self: OrderedStore, key: Key, transform: (value: number?) -> number?, options: CallOptions?) -> Result<number?>,
	--- Adds a whole number, 1 by default. If its reply is lost, it is `unknown` and is not repeated.
	increment: (self: OrderedStore, key: Key, delta: number?, options: CallOptions?) -> Result<number>,
	--- Stores the value if it is higher than the stored one, and answers the higher. It is always safe to repeat.
	keepHighest: (self: OrderedStore, key: Key, value: number, options: CallOptions?) -> Result<number>,
	--- Stores the value if it is lower than the stored one, and answers the lower. It is always safe to repeat.
	keepLowest: (self: OrderedStore, key: Key, value: number, options: CallOptions?) -> Result<number>,
	--- Removes the key for good, and answers the value that it had.
	remove: (self: OrderedStore, key: Key, options: CallOptions?) -> Result<number?>,
	--- Entries by value, highest first by default. It does not yield: its pages do.
	listSorted: (self: OrderedStore, options: ListSortedOptions?) -> Listing<SortedEntry>,
}

--- Options of `getOrderedStore`.
export type OrderedStoreOptions = {
	--- Default `"global"`.
	scope: string?,
}

--- A standard data store. Its calls yield, never throw, and take effect in call order on each key.
export type Store<T = any> = {
	--- A missing key is `ok` with no value.
	get: (self: Store<T>, key: Key, options: GetOptions?) -> Result<T?>,
	--- Replaces the value, whatever it was. The value is copied at the moment of the call.
	set: (self: Store<T>, key: Key, value: T, options: WriteOptions?) -> Result<T>,
	--- Changes the value atomically, and answers the new one. After a cancel it answers the current one.
	update: (self: Store<T>, key: Key, transform: Transform<T>, options: WriteOptions?) -> Result<T?>,
	--- Adds a whole number, 1 by default, and answers the total. A missing key counts as 0.
	increment: (self: Store<T>, key: Key, delta: number?, options: WriteOptions?) -> Result<number>,
	--- Removes the key, and answers the value that it had if that passes the schema.
	remove: (self: Store<T>, key: Key, options: CallOptions?) -> Result<T?>,
	--- Takes the error of an `unknown` write, stops the write from landing later, and answers what became of it.
	resolve: (self: Store<T>, failure: StoreError, options: CallOptions?) -> Result<T>,
	--- The value of a version from `listVersions`. Roblox keeps one for each hour, for 30 days.
	getVersion: (self: Store<T>, key: Key, version: string, options: CallOptions?) -> Result<T?>,
	--- The kept version that was current at a time, in Unix milliseconds.
	getVersionAt: (self: Store<T>, key: Key, time: number, options: CallOptions?) -> Result<T?>,
	--- The store's keys. It does not yield: its pages do.
	listKeys: (self: Store<T>, options: ListKeysOptions?) -> Listing<string>,
	--- A key's kept versions. It does not yield: its pages do.
	listVersions: (self: Store<T>, key: Key, options: ListVersionsOptions?) -> Listing<VersionInfo>,
}

--- Options of `getStore`.
export type StoreOptions<T = any> = {
	--- Default `"global"`.
	scope: string?,
	--- Reach every scope. Each key is then `scope/key`.
	allScopes: boolean?,
	--- Types the store, and checks what is read and what is written.
	schema: Schema<T>?,
}

--- Gives a key's new value, or nil to cancel. It may change `value` in place. It can run more than once, so it
--- must have no side effects, and it must not yield.
export type Transform<T = any> = (value: T?, info: KeyInfo?) -> (T?, ...unknown)

--- Options of `set`, `update` and `increment`.
export type WriteOptions = {
	--- Seconds until the call answers, whatever Roblox does. Default 60, or the `timeout` given to `start`.
	timeout: number?,
	--- Default `"normal"`.
	priority: Priority?,
	--- Replaces the key's user IDs: at most 4.
	userIds: { number }?,
	--- Replaces the key's metadata: 300 bytes of JSON at most, and best under 250.
	metadata: { [string]: any }?,
}

--- A string of 1 to 50 bytes, or a whole number such as a UserId. `7` and `"7"` are the same key.
export type Key = string | number

--- A check for each of some fields of a profile's data. A change runs only those of the fields that it changes.
export type FieldSchemas<T = any> = { [string]: Schema }

--- A check such as those of `@rbxts/t`. It returns whether the value is good, and may add a reason.
export type Schema<T = any> = (value: unknown) -> (boolean, ...string?)

--- A test's own way to the stored data. It takes no time and no budget, and meets no faults.
export type Backend = {
	--- Every write and removal by a server that took effect, in order. Treat the entries as read-only.
	commits: { Commit },
	--- Nil for a key that is missing or removed.
	read: (self: Backend, address: KeyAddress) -> StoredKey?,
	--- Writes as `SetAsync` would, but outside the commit log, and gives the new version.
	plant: (self: Backend, address: KeyAddress, value: any, tags: { userIds: { number }?, metadata: Metadata? }?) -> string,
	--- Removes as `RemoveAsync` would, but outside the commit log.
	remove: (self: Backend, address: KeyAddress) -> (),
	--- Forgets every key and commit, so that a memory benchmark measures only what servers hold.
	clear: (self: Backend) -> (),
}

--- A copy of what a key holds. Times are Unix milliseconds.
export type StoredKey = {
	value: any,
	userIds: { number },
	metadata: Metadata,
	version: string,
	createdTime: number,
	updatedTime: number,
}

--- Names a key.
export type KeyAddress = {
	store: string,
	key: string | number,
	--- Default `"global"`.
	scope: string?,
	--- Whether the store is an ordered one. Default false.
	ordered: boolean?,
}

--- One write or removal that took effect.
export type Commit = {
	--- World time.
	time: number,
	store: string,
	scope: string,
	key: string,
	ordered: boolean,
	--- Ordered stores have one too, though Roblox never shows it.
	version: string,
	--- The value. It is absent for a removal, as are the two below.
	json: string?,
	userIds: { number }?,
	metadata: { [string]: any }?,
	--- The server's `id`.
	server: number,
	method: "GetAsync" | "SetAsync" | "UpdateAsync" | "IncrementAsync" | "RemoveAsync" | "BatchGetAsync" | "GetSortedAsync" | "GetVersionAsync" | "GetVersionAtTimeAsync" | "ListVersionsAsync" | "ListKeysAsync" | "ListDataStoresAsync",
	--- When the write left the server, in world time.
	sentAt: number,
	--- Whether it landed after its caller had been given an error.
	late: boolean,
	--- Whether the engine went on to send the same request again by itself.
	repeated: boolean,
}

--- The fraction of round trips that meet each fault. Together they are at most 1.
export type FaultRates = {
	--- The call throws, and the backend never sees it.
	failBefore: number?,
	--- The backend acts, and the call throws all the same.
	lostReply: number?,
	--- The call throws, and the backend acts later. A write of `UpdateAsync` is still conditional then.
	lateCommit: number?,
	--- The call does not return. Half of these have reached the backend.
	hang: number?,
}

--- Random faults. Whatever is left out never happens.
export type Faults = {
	--- Reads, listings, and the read with which `UpdateAsync` begins.
	reads: FaultRates?,
	--- Writes and removals.
	writes: FaultRates?,
	--- The most seconds from an error to its late commit. Default 15.
	lateSeconds: number?,
	--- Seconds until a call that hangs throws. Default never.
	hangSeconds: number?,
	--- The fraction of publishes and subscribes that throw.
	messageErrors: number?,
	--- The fraction of deliveries that are lost.
	messageLoss: number?,
	--- The fraction of granted purchases that Roblox fails to record, and so presents again.
	forgottenGrants: number?,
}

--- What an outage cuts off.
export type OutageScope = "dataStores" | "messaging" | "all"

--- What one server has done so far.
export type Counters = {
	--- Calls that passed the engine's checks and were not served from its cache.
	requests: { GetAsync: number, SetAsync: number, UpdateAsync: number, IncrementAsync: number, RemoveAsync: number, BatchGetAsync: number, GetSortedAsync: number, GetVersionAsync: number, GetVersionAtTimeAsync: number, ListVersionsAsync: number, ListKeysAsync: number, ListDataStoresAsync: number },
	--- Units of each server budget.
	spent: { StandardRead: number, StandardWrite: number, StandardList: number, StandardRemove: number, OrderedRead: number, OrderedWrite: number, OrderedList: number, OrderedRemove: number },
	--- Requests that had to wait in one of the engine's four queues.
	queued: number,
	--- Requests that found their queue full.
	dropped: number,
	--- Requests that the backend refused for the experience's budget, or for a key's throughput.
	throttled: { experience: number, key: number },
	--- Trips that met a random or scripted fault.
	faults: number,
	cacheHits: number,
	--- Times that a transform ran again because the key had changed.
	conflicts: number,
	--- Transforms that threw or yielded, which the engine reports as a cancel.
	swallowedTransforms: number,
	messages: { published: number, delivered: number, lost: number },
	--- Times that a thread of this server was started or resumed. It stands still while nothing runs.
	resumes: number,
}

--- What can happen to one round trip.
export type Fault = "failBefore" | "lostReply" | "lateCommit" | "hang" | "hangAfterCommit" | "repeat"

--- A request that is stopped in the middle of a race.
export type Hold = {
	options: HoldOptions,
	--- Whether the request has arrived and is waiting.
	isHeld: (self: Hold) -> boolean,
	--- Lets the request go on. One that has yet to arrive will not stop.
	release: (self: Hold) -> (),
	--- The network calls this at each moment where a request can be held.
	pass: (self: Hold, moment: "beforeCommit" | "afterCommit", proceed: () -> ()) -> (),
}

--- Where to stop the next request that matches.
export type HoldOptions = {
	--- Before the backend acts on it (the default), or after that and before the reply.
	at: ("beforeCommit" | "afterCommit")?,
	method: ("GetAsync" | "SetAsync" | "UpdateAsync" | "IncrementAsync" | "RemoveAsync" | "BatchGetAsync" | "GetSortedAsync" | "GetVersionAsync" | "GetVersionAtTimeAsync" | "ListVersionsAsync" | "ListKeysAsync" | "ListDataStoresAsync")?,
	store: string?,
	key: (string | number)?,
	--- Of the two trips of `UpdateAsync`, only the write matches unless this says `"read"`.
	trip: Trip?,
}

--- Picks out requests. Whatever is left out matches anything.
export type RequestFilter = {
	method: ("GetAsync" | "SetAsync" | "UpdateAsync" | "IncrementAsync" | "RemoveAsync" | "BatchGetAsync" | "GetSortedAsync" | "GetVersionAsync" | "GetVersionAtTimeAsync" | "ListVersionsAsync" | "ListKeysAsync" | "ListDataStoresAsync")?,
	store: string?,
	key: (string | number)?,
	--- Of the two trips of `UpdateAsync`, only the write matches unless this says `"read"`.
	trip: Trip?,
}

--- A fault for the next requests that match.
export type ScriptedFault = {
	--- Default `"failBefore"`.
	fault: Fault?,
	--- Seconds; see `Fault`.
	delay: number?,
	--- The text that the call throws. Default one of Roblox's passing errors.
	message: string?,
	--- How many requests meet the fault. Default 1.
	times: number?,
	method: ("GetAsync" | "SetAsync" | "UpdateAsync" | "IncrementAsync" | "RemoveAsync" | "BatchGetAsync" | "GetSortedAsync" | "GetVersionAsync" | "GetVersionAtTimeAsync" | "ListVersionsAsync" | "ListKeysAsync" | "ListDataStoresAsync")?,
	store: string?,
	key: (string | number)?,
	--- Of the two trips of `UpdateAsync`, only the write matches unless this says `"read"`.
	trip: Trip?,
}

--- A data store method. A listing's later pages count as the method that began it.
export type Method = "GetAsync" | "SetAsync" | "UpdateAsync" | "IncrementAsync" | "RemoveAsync" | "BatchGetAsync" | "GetSortedAsync" | "GetVersionAsync" | "GetVersionAtTimeAsync" | "ListVersionsAsync" | "ListKeysAsync" | "ListDataStoresAsync"

--- One game server. Its services yield, so call them inside `run` or a thread of its `task`.
export type Server = {
	--- Hand this to the module in place of the real server.
	platform: Platform,
	DataStoreService: DataStoreService,
	MessagingService: MessagingService,
	Players: Players,
	MarketplaceService: MarketplaceService,
	--- Roblox's `task`, in world time. Its threads die with the server.
	task: Tasks,
	--- Empty in Studio.
	jobId: string,
	counters: Counters,
	--- What was passed to `platform.warn`.
	warnings: { string },
	--- Every `Player:Kick`.
	kicks: { { userId: number, message: string } },
	--- How long the shutdown took, once it is over.
	shutdownSeconds: number?,
	id: number,
	--- As `world.run`, in a thread of this server. It throws if the server stops first.
	run: (self: Server, work: () -> ...any, maxSeconds: number?) -> ...any,
	--- Starts `work` now, as a script that can be destroyed. It is given that script.
	addScript: (self: Server, work: (script: Script) -> ()) -> Script,
	--- Runs `load` as `require` runs a module: the threads and connections that it makes outlive the calling script.
	asModule: (self: Server, load: () -> ...any) -> ...any,
	--- False once the server has crashed or finished shutting down.
	isRunning: (self: Server) -> boolean,
	--- Fires `PlayerAdded`. The user's unresolved receipts are presented on the next frame.
	join: (self: Server, userId: number) -> Player,
	--- Fires `PlayerRemoving`, if the user is here.
	leave: (self: Server, userId: number) -> (),
	--- The user buys a developer product, and all their unresolved receipts are presented. Gives the new one.
	buy: (self: Server, userId: number, productId: number, price: number?) -> { [string]: any },
	--- Presents the user's unresolved receipts again, if the user is here, even those still being processed.
	presentReceipts: (self: Server, userId: number) -> (),
	--- Lines up a fault for the next data store request that matches.
	failNext: (self: Server, fault: ScriptedFault?) -> (),
	--- Stops the next data store request that matches, until the hold is released.
	holdNext: (self: Server, options: HoldOptions?) -> Hold,
	--- Stops the server with no warning. Its threads never resume; requests already sent may still commit.
	crash: (self: Server) -> (),
	--- Starts a shutdown: players leave, and `BindToClose` callbacks have 30 s in all. The clock does not move.
	beginShutdown: (self: Server) -> (),
	--- Shuts down and gives the seconds it took. It moves the clock, or yields if a simulated thread calls it.
	shutdown: (self: Server) -> number,
	--- Replaces the fault rates. A server's rates replace the world's; pass nothing to follow the world again.
	setFaults: (self: Server, faults: Faults?) -> (),
	--- Every call in `scope` fails for `seconds`, or until `endOutage`. Replies already on their way are lost.
	startOutage: (self: Server, scope: OutageScope?, seconds: number?) -> (),
	--- Ends an outage that was started on this same world or server.
	endOutage: (self: Server, scope: OutageScope?) -> (),
	--- The fault rates in force.
	getFaults: (self: Server) -> Faults,
	--- Whether an outage is in force.
	isDown: (self: Server, service: "dataStores" | "messaging") -> boolean,
}

--- What kind of server to add.
export type ServerOptions = {
	--- How many players are there from the start, or their user IDs. Default none.
	players: (number | { number })?,
	--- Makes it a Studio session of this kind: `teamCreate` is its command bar, with access. Default a live server.
	studio: ("unpublished" | "noApiAccess" | "apiAccess" | "teamCreate")?,
	--- Seconds by which this server's Unix time is ahead. Default a random amount within the world's `clockSkew`.
	clockOffset: number?,
}

--- How a world behaves. Most of these are matters that Roblox does not document: test a game both ways.
export type WorldSettings = {
	--- The same seed and the same calls give the same run. Default 1.
	seed: number,
	--- Unix seconds when the world begins. The default is the start of a UTC hour.
	startTime: number,
	--- Seconds for a round trip. The commit happens half way, and `UpdateAsync` makes two trips. Default 0.15.
	latency: number,
	--- The fraction by which each half of a trip may be longer or shorter. Default 0.3.
	latencyJitter: number,
	--- The world's first fault rates. Default none.
	faults: Faults,
	--- A new server's budgets. Default 300, but 100 for ordered writes and removals and 25 for listings.
	startingBudgets: { StandardRead: number?, StandardWrite: number?, StandardList: number?, StandardRemove: number?, OrderedRead: number?, OrderedWrite: number?, OrderedList: number?, OrderedRemove: number? },
	--- How many minutes of budget a server can save up. Default 3.
	budgetCeiling: number,
	--- Whether saved budget falls with its ceiling, as when players leave. Default true.
	clampBudgets: boolean,
	--- Whether the `OrderedList` budget always reads 0, though its requests pass. Default false.
	orderedListReadsZero: boolean,
	--- Whether every re-run of a transform costs another read and write. Default false.
	chargeReruns: boolean,
	--- Whether a cancelled `UpdateAsync` costs a write. Default true.
	chargeCancels: boolean,
	--- Whether a closing server ignores its own budgets. Default false.
	bypassBudgetsAtShutdown: boolean,
	--- Replaces the documented limits of the whole experience.
	experienceLimits: { StandardRead: RateLimit?, StandardWrite: RateLimit?, StandardList: RateLimit?, StandardRemove: RateLimit?, OrderedRead: RateLimit?, OrderedWrite: RateLimit?, OrderedList: RateLimit?, OrderedRemove: RateLimit? },
	--- `"bucket"` refills steadily and holds a minute's worth; `"window"` counts the last 60 s. Default `"bucket"`.
	experienceLimiter: "bucket" | "window",
	--- Users on servers that are not simulated. They raise the experience's limits and spend nothing. Default 0.
	otherUsers: number,
	--- Whether a write that loses a conflict counts toward its key's throughput. Default true.
	conflictsUseThroughput: boolean,
	--- The fraction of committed writes that the engine sends again by itself. Default 0.
	repeatRate: number,
	--- Whether a transform's first run may be given the cached value. Default false.
	transformSeesCache: boolean,
	--- Whether a removal keeps a version that was written in the same hour. Default true.
	removalKeepsVersion: boolean,
	--- Seconds before a new key is listed. Versions and stores are listed at once. Default 2.
	listingLag: number,
	--- The fraction of key, version and store pages that come back empty, with more to follow. Default 0.
	emptyPageRate: number,
	--- Whether `PlayerRemoving` fires before the `BindToClose` callbacks start, or a frame after. Default before.
	playersLeave: "beforeClose" | "afterClose",
	--- The fraction of waits for a whole number of frames that take one more, as Roblox's frames vary in length:
	--- `task.wait(1 / 30)` takes two or three. Default 0, so that times can be compared exactly.
	lateWaitRate: number,
	--- Whether event handlers are deferred, as with `SignalBehavior.Deferred`. Default false.
	deferredSignals: boolean,
	--- What a module can make while it is being required, so that threads started through it later outlive the calling
	--- script: a parked coroutine, a connection to a `BindableEvent`, both or neither. Default both.
	ownerPassesThrough: "both" | "coroutine" | "event" | "neither",
	--- The most seconds by which a server's Unix time is off, either way. Default 0.
	clockSkew: number,
	--- Seconds from a publish to its delivery on each other server. Default 1 to 2.
	messageDelay: { min: number, max: number },
	--- Whether `backend.commits` is kept. Default true.
	logCommits: boolean,
	--- Whether an error in a spawned thread is thrown from `advance` and `run`, or kept in `errors`. Default true.
	rethrowErrors: boolean,
}

--- A script of a simulated server. Its threads, timers, connections and subscriptions end when it is destroyed.
export type Script = {
	isDestroyed: boolean,
	--- Disconnects each of its connections.
	connections: { [() -> ()]: boolean },
	--- As in Roblox, a thread of the script that is running goes on until it next yields.
	destroy: (self: Script) -> (),
}

--- One experience: any number of servers over one backend, in virtual time.
export type World = {
	settings: WorldSettings,
	--- The stored data and the commit log.
	backend: Backend,
	--- Every server that was added, running or not.
	servers: { Server },
	--- Roblox's `task`, for a test's own threads. They outlive any server.
	task: Tasks,
	--- Uniform in [0, 1), from the seed, for a test's own choices.
	random: () -> number,
	--- What spawned threads threw, when `rethrowErrors` is off.
	errors: { string },
	--- Starts a server now.
	addServer: (self: World, options: ServerOptions?) -> Server,
	--- Seconds since the world began.
	now: (self: World) -> number,
	--- Moves the clock on, running whatever falls due.
	advance: (self: World, seconds: number) -> (),
	--- Moves the clock until nothing more is due, and tells whether that happened within `maxSeconds` (an hour).
	runUntilIdle: (self: World, maxSeconds: number?) -> boolean,
	--- Spawns `work`, moves the clock until it returns, and gives its first result or throws its error.
	--- It also throws if `work` can never return, or has not after `maxSeconds` (a day).
	run: (self: World, work: () -> ...any, maxSeconds: number?) -> ...any,
	--- The user's purchases that no server has granted yet.
	unresolvedReceipts: (self: World, userId: number) -> { { [string]: any } },
	--- Replaces the fault rates. A server's rates replace the world's; pass nothing to follow the world again.
	setFaults: (self: World, faults: Faults?) -> (),
	--- Every call in `scope` fails for `seconds`, or until `endOutage`. Replies already on their way are lost.
	startOutage: (self: World, scope: OutageScope?, seconds: number?) -> (),
	--- Ends an outage that was started on this same world or server.
	endOutage: (self: World, scope: OutageScope?) -> (),
	--- The fault rates in force.
	getFaults: (self: World) -> Faults,
	--- Whether an outage is in force.
	isDown: (self: World, service: "dataStores" | "messaging") -> boolean,
}

--- Everything that the module takes from the server it runs on: the real one, or a simulated one.
type Platform = {
	--- What it starts belongs to the calling script, and dies with it. The module's own work goes through `Threads`.
	task: Tasks,
	--- Connects `handler` to a new `BindableEvent`, and returns a function that fires it.
	createEvent: (handler: () -> ()) -> () -> (),
	isStudio: boolean,
	--- `editor` is the command bar or a plugin, where no game is running.
	role: "server" | "client" | "editor",
	dataStoreService: () -> DataStoreService,
	--- A stand-in for `DataStoreService`, for a Studio session that cannot reach the real one.
	createMemoryStores: () -> DataStoreService,
	messagingService: () -> MessagingService,
	players: () -> Players,
	--- `Instance.new`, for the options objects of data store calls.
	newInstance: <T>(name: T) -> ...any,
	--- `HttpService:JSONEncode` and `JSONDecode`. They throw as the engine's do.
	jsonEncode: (value: any) -> string,
	jsonDecode: (text: string) -> ...any,
	--- `game:BindToClose`. It throws once closing has begun.
	bindToClose: (callback: () -> ()) -> (),
	--- Seconds from an arbitrary start. It never goes back.
	clock: () -> number,
	--- Unix seconds. Servers may disagree.
	unixTime: () -> number,
	--- Uniform in [0, 1), and different on every server.
	random: () -> number,
	warn: (message: string) -> (),
}

--- Changes two or more profiles that this server holds. Every one of them stores its side, or none does. It yields.
type Trade = (profiles: { any }, exchange: (...any) -> ...any, options: WaitOptions?) -> Result<nil>

--- Takes data from one version to the next. It may change `data` in place, and must return the result.
type Migrate = (data: any) -> ...any

--- What wrote a player's old data. `"plain"` is a value stored with no library.
type OldLibrary = "ProfileStore" | "ProfileService" | "Lapis" | "DocumentService" | "DataStore2" | "plain"

type Metadata = {
	[string]: any,
}

--- Whether a round trip reads or writes. `UpdateAsync` makes one of each.
type Trip = "read" | "write"

--- The part of Roblox's `task` library that the module uses, as plain functions.
type Tasks = {
	spawn: (work: ((...any) -> ...any) | thread, ...any) -> thread,
	defer: (work: ((...any) -> ...any) | thread, ...any) -> thread,
	delay: (seconds: number, work: ((...any) -> ...any) | thread, ...any) -> thread,
	wait: (seconds: number?) -> number,
	cancel: (work: thread) -> (),
}

--- The simulator, for a game's own tests.
export type Testing = {
	--- The module as one simulated server sees it. Give this to the code under test in place of the real module.
	connect: (server: Server) -> SafeDataStore,
	--- `HttpService:JSONDecode`: `null` becomes nil, and text that is not JSON throws.
	decodeJson: (json: string) -> ...any,
	--- `HttpService:JSONEncode`, with its losses. Buffers are never compressed, so their size is an upper bound.
	encodeJson: (value: any) -> string,
	--- A `DataStoreService` that keeps its data in memory, with Roblox's checks and limits, on the clock of the server
	--- that `platform` stands for. A round trip takes one frame, nothing fails at random, and no code runs while idle.
	createMemoryDataStores: (platform: Platform) -> DataStoreService,
	--- Makes a world with no servers and no data. Nothing in it touches Roblox, or takes real time to wait.
	createWorld: (settings: { seed: number?, startTime: number?, latency: number?, latencyJitter: number?, faults: Faults?, startingBudgets: { StandardRead: number?, StandardWrite: number?, StandardList: number?, StandardRemove: number?, OrderedRead: number?, OrderedWrite: number?, OrderedList: number?, OrderedRemove: number? }?, budgetCeiling: number?, clampBudgets: boolean?, orderedListReadsZero: boolean?, chargeReruns: boolean?, chargeCancels: boolean?, bypassBudgetsAtShutdown: boolean?, experienceLimits: { StandardRead: RateLimit?, StandardWrite: RateLimit?, StandardList: RateLimit?, StandardRemove: RateLimit?, OrderedRead: RateLimit?, OrderedWrite: RateLimit?, OrderedList: RateLimit?, OrderedRemove: RateLimit? }?, experienceLimiter: ("bucket" | "window")?, otherUsers: number?, conflictsUseThroughput: boolean?, repeatRate: number?, transformSeesCache: boolean?, removalKeepsVersion: boolean?, listingLag: number?, emptyPageRate: number?, playersLeave: ("beforeClose" | "afterClose")?, lateWaitRate: number?, deferredSignals: boolean?, ownerPassesThrough: ("both" | "coroutine" | "event" | "neither")?, clockSkew: number?, messageDelay: { min: number, max: number }?, logCommits: boolean?, rethrowErrors: boolean? }?) -> World,
}

type Module = {
	--- Sets this server's rate limits and the module's defaults. It is optional, and still takes effect after another
	--- script has used the module. It never yields, and throws on a wrong option.
	start: (options: StartOptions?) -> (),
	--- A standard data store. It never yields, and throws on a wrong name or option.
	getStore: (name: string, options: StoreOptions<any>?) -> Store<any>,
	--- An ordered data store. It never yields, and throws on a wrong name or option.
	getOrderedStore: (name: string, options: OrderedStoreOptions?) -> OrderedStore,
	--- Player data that one server at a time holds. It never yields, and throws on a wrong name, option or template.
	getProfiles: (name: string, options: ProfilesOptions<any>) -> Profiles<any>,
	--- A total that a whole fleet adds to, with each add counted once. It never yields, and throws on a wrong name.
	getCounter: (name: string) -> Counter,
	--- Scores with a top list, and a rank for any score. It never yields, and throws on a wrong name or option.
	getLeaderboard: (name: string, options: LeaderboardOptions?) -> Leaderboard,
	--- Changes two or more profiles that this server holds. Every one of them stores its side, or none does. It yields.
	trade: Trade,
	--- Gives `edit` a mutable copy of frozen data, and returns that copy. It lets any change be written as an edit.
	edited: <T>(data: T, edit: (draft: T) -> ...any) -> T,
	--- The experience's standard stores. It does not yield: its pages do.
	listStores: (options: ListStoresOptions?) -> Listing<StoreInfo>,
	--- Counters, queue depths, budgets and the busiest keys, as they are now.
	getStats: () -> Stats,
	--- Calls `listener` with every event, in a thread of its own. Returns a function that disconnects it.
	onEvent: (listener: (event: StoreEvent) -> ()) -> () -> (),
	--- Derives rate limits that keep a fleet and its Open Cloud tools inside the experience's limits.
	planLimits: (fleet: Fleet) -> LimitPlan,
	testing: Testing,
}

-- Wally's link gives only what the root returns, so the simulator is a field, which loads when it is first read.
local function loadTesting(_, name: string): unknown
	return if name == "testing" then require(script.src.testing) else nil
end

local module: any = setmetatable(table.clone(require(script.src)), { __index = loadTesting })
return module :: Module
