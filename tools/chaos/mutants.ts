/** A deliberate fault: one TypeScript expression in place of another. */
export interface Mutant {
	readonly name: string;
	/** The rule of test/chaos/findings.ts that has to catch it. Breaking some other rule does not count. */
	readonly rule: string;
	/** The path under src, without its extension. */
	readonly module: string;
	readonly find: string;
	readonly replace: string;
}

type Row = readonly [name: string, module: string, find: string, replace: string];

const REMOVE_IF_LAST = `[...(readJournal(read.value).entries as unknown as Map<string, object>)].size() > 1 || !readJournal(read.value).sealed
	? stepOn(runtime, address, step)
	: new (import("../../stores/submit").expect().Submission)(
			runtime,
			new (import("../../writes/removeCall").expect().RemoveCall)(runtime, address, () => undefined),
		)`;

const BY_RULE: Record<string, readonly Row[]> = {
	atMostOnce: [
		[
			"a shard's writer does not look for its batch",
			"counters/tally/writer",
			"findWrite(shard, batch.id) !== undefined || isForgotten(shard)",
			"isForgotten(shard)",
		],
		[
			"a score stays counted in its old band",
			"leaderboards/standings",
			"this.bands.add(bandName(from), -1)",
			"this.bands.add(bandName(from), 0)",
		],
		["a lost reply is not looked up by its token", "shared/trailRules", "tokens.includes(mark.token)", "false"],
		[
			"a write that can still land is taken for dead",
			"writes/attempt",
			'state === "unchecked" || state === "pending"',
			"false",
		],
		[
			"a missing token is taken for proof",
			"shared/trailRules",
			"anchorAt >= 0 && tokens[anchorAt + 1] !== undefined",
			"true",
		],
		["every lost reply is called unknown", "writes/writeCall", "protocol.judge === undefined", "true"],
		["transforms run again while their write can still land", "writes/writeCall", "batch.isInDoubt()", "false"],
		[
			"a write that timed out is sent all the same",
			"writes/batch",
			"member.writes && isAnswered(member.call)",
			"false",
		],
		[
			"a refusal is taken for proof, though the engine repeats requests",
			"writes/writeCall",
			"protocol.hasTrail",
			"false",
		],
		["an abandoned engine call is left live", "writes/keyCall", "!isLive", "false"],
		["a cancelled transform's changes stay in the fold", "stores/steps", "given as never", "entry.value as never"],
	],
	inOrder: [
		["a worse score replaces a better one", "leaderboards/scores", "this.kept(stored, score)", "score"],
		["reads come from the engine's cache", "writes/keyCall", "engine.uncached()", "undefined as never"],
		["a write leaves the module's cache as it was", "writes/keyCall", "cache.delete(lane.id)", "false"],
		["a cancel trusts a cached value", "writes/writeCall", "!batch.base.mayBeCached", "true"],
		[
			"writes do not wait for an unconfirmed removal",
			"writes/keyCall",
			'doubts.mayLandUntil(lane, "removal")',
			"0",
		],
		["getMany is not told of later writes", "stores/keyed", "tell(address)", "undefined"],
		[
			"reads and writes of a key wait in separate lines",
			"scheduler/scheduler",
			"identify(call.address)",
			"`${identify(call.address)}${call.method.writes}`",
		],
	],
	sameValue: [
		["a summary leaves out the rest", "counters/tally/summary", "sumOf([rest, ...inside])", "sumOf(inside)"],
		["values are neither checked nor captured", "stores/steps", "capture(platform, value)", "{ value }"],
	],
	yourData: [["a write drops the key's user IDs", "writes/keyCall", "attempt.userIds", "undefined"]],
	insideBudget: [["the budget is not consulted", "scheduler/budget", "this.poll()", "1000"]],
	answers: [
		["deadlines are ignored", "scheduler/scheduler", "timeout < math.huge", "false"],
		[
			"timers belong to the calling script",
			"engine/threads",
			"coroutine.resume(this.maker, timer, seconds)[1]",
			"timer ? this.tasks.delay(seconds!, () => this.fire(timer)) : this.tasks.spawn(awaitWork)",
		],
	],
	shutdown: [
		[
			"unsent adds are not named",
			"counters/background/outbox",
			"this.runtime.monitor.noteUnsaved(address)",
			"tostring(address)",
		],
		[
			"a shutdown does not wait",
			"scheduler/shutdown",
			"clock() - busyAt < QUIET_SECONDS || scheduler.hasCalls()",
			"false",
		],
		["a shutdown names nothing", "scheduler/monitor", "this.unsaved.set(identify(address), address)", "undefined"],
		["a clean shutdown leaves its journal", "profiles/session/sessions", "this.current?.retire()", "undefined"],
	],
	oneHistory: [
		[
			"a new field that the old key never had counts as removed",
			"profiles/import/takeUp",
			"defaults ?? record.defaults",
			"record.defaults",
		],
		[
			"a write-back does not list our purchases",
			"profiles/import/purchaseLists",
			"joinIds(idsIn(kept), purchases)",
			"idsIn(kept)",
		],
	],
	oneWriter: [
		[
			"an old server's lock is taken at once",
			"profiles/import/claim",
			"this.ignoredFor >= asking!.stealSeconds",
			"true",
		],
		[
			"a profile is saved without checking its lock",
			"profiles/session/saver",
			"stored.lock?.session !== session",
			"stored.lock === undefined",
		],
	],
	savesKept: [
		[
			"the last write-back has no data",
			"profiles/import/mirror",
			"stamp > marker.stamp",
			"stamp > marker.stamp && session.copy.isOpen",
		],
		["what an old server did is not taken up", "profiles/import/compare", "old.digest === expected", "true"],
		[
			"a flush is confirmed by an earlier send",
			"counters/background/outbox",
			"result.ok && after < sends",
			"result.ok",
		],
		[
			"a score that came during a write is dropped",
			"leaderboards/scores",
			"waiting.score === score && this.waiting.get(key) === waiting",
			"this.waiting.get(key) === waiting",
		],
		[
			"a save is confirmed by an earlier write",
			"profiles/session/session",
			"it.revision <= state.revision && it.asked! <= asked",
			"true",
		],
		[
			"a journal is sealed with no wait",
			"profiles/session/silence",
			"math.max(MARGIN_SECONDS, MARGIN_ROUND_TRIPS * roundTrip)",
			"-2",
		],
		["a takeover ignores the journal", "profiles/record/locking", "applyEntry(record, entry)", "record"],
		[
			"differences that the key already has are applied again",
			"profiles/record/applyEntry",
			"difference[0] > saved",
			"true",
		],
		[
			"a load imports again after an erasure",
			"profiles/support",
			"eraseRecord(current)",
			"({ ...eraseRecord(current), erased: undefined } as ProfileRecord)",
		],
		["a reverted release lowers the data's version", "profiles/data/shape", "version > latest", "false"],
	],
	purchasesOnce: [
		[
			"a receipt is answered before the old key has it",
			"profiles/import/mirror",
			"purchases.pop()?.stamp ?? 0",
			"0",
		],
		[
			"a purchase is granted before it is stored",
			"profiles/profile",
			"this.purchases.grant(purchaseId, change)",
			"this.purchases.grant(purchaseId, change) ?? (onResult(DONE) as undefined)",
		],
		["purchase IDs are forgotten between sessions", "profiles/data/workingCopy", "taken.purchases", "[]"],
	],
	messagesOnce: [
		[
			"a write-back leaves opened mail in the old key",
			"profiles/import/mirror",
			"copy && openedAfter(state.uncopied, marker.stamp)",
			"undefined",
		],
		[
			"a message that an old server played on without is not opened again",
			"profiles/import/takeUp",
			"undone.mapFiltered(({ message }) => message)",
			"([] as NonNullable<ProfileRecord['inbox']>)",
		],
		["a delivered message stays in the inbox", "profiles/ledgers/inbox", "withoutOpened(record, opened)", "record"],
		["a save empties the inbox", "profiles/record/applyEntry", "opened[id] === undefined", "false"],
	],
	tradesWhole: [
		[
			"write ahead: a profile's key gets a trade before the journal",
			"profiles/data/workingCopy",
			"this.beforeTrades[0]",
			"undefined",
		],
		[
			"seal before taking: silence alone frees a lock",
			"profiles/session/watch",
			"write({ value: { ...journal, wanted: undefined, sealed: true } })",
			"answer({ ...journal, sealed: true })",
		],
		[
			"a sealed holder keeps sessions whose trade is unconfirmed",
			"profiles/journal/journal",
			"member.copy.undoTrades()",
			"member.copy.beforeTrades.clear()",
		],
	],
	giftsOnce: [
		["a gift that an old server played on without is still sent", "profiles/import/takeUp", "gift === id", "false"],
		[
			"a gift is sent before its cost is stored",
			"profiles/ledgers/gifts",
			"revision <= copy.storedRevision",
			"true",
		],
		[
			"a receiver does not remember gifts",
			"profiles/ledgers/received",
			"received[id] === undefined && count < MAX_RECEIVED",
			"true",
		],
		[
			"a receiver forgets a gift that its giver still has",
			"profiles/ledgers/received",
			"isFinished(record, id)",
			"true",
		],
	],
	lifeCycle: [
		[
			"only the holder removes its journal: an emptied one is removed",
			"profiles/journal/sweep",
			"stepOn(runtime, address, step)",
			REMOVE_IF_LAST,
		],
		[
			"a hand-over skips onLeaving",
			"profiles/session/session",
			"onLeaving(reason)",
			'reason !== "handedOver" && onLeaving(reason)',
		],
		[
			"a lost final save is called stored",
			"profiles/session/session",
			'storedRevision >= state.revision && !this.isForfeit && this.reason !== "lockLost"',
			"true",
		],
	],
	erased: [
		[
			"an erasure leaves the journals as they are",
			"profiles/support",
			"this.clearJournals(address, blank, timeLeft)",
			"DONE",
		],
	],
};

export const MUTANTS: readonly Mutant[] = Object.entries(BY_RULE).flatMap(([rule, rows]) =>
	rows.map(([name, module, find, replace]) => ({ rule, name, module: `src/${module}`, find, replace })),
);
