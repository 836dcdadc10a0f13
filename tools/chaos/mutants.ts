import type { Edit } from "../build/patch";

/** A deliberate fault. Its edit applies to the compiled Luau, which spares each mutant a compile. */
export interface Mutant extends Edit {
	readonly name: string;
	/** The rule of test/chaos/findings.ts that has to catch it. Breaking some other rule does not count. */
	readonly rule: string;
}

function mutant(rule: string, name: string, module: string, [find, replace]: [string, string]): Mutant {
	return { rule, name, module, find, replace };
}

export const MUTANTS: readonly Mutant[] = [
	mutant("atMostOnce", "resolve resends a write that Roblox refused", "src/writes/resolve", [
		'attempt.state == "clear"',
		"false",
	]),
	mutant("atMostOnce", "a lost reply is not looked up by its token", "src/shared/trailRules", [
		'return "applied"',
		'return "dead"',
	]),
	mutant("atMostOnce", "a write that can still land is taken for dead", "src/shared/trailRules", [
		'return "pending"',
		'return "dead"',
	]),
	mutant("atMostOnce", "a missing token is taken for proof", "src/shared/trailRules", [
		'else "unknown"',
		'else "dead"',
	]),
	mutant("atMostOnce", "every lost reply is called unknown", "src/writes/write", [
		"if protocol.judge == nil then",
		"if true then",
	]),
	mutant("atMostOnce", "transforms run again while their write can still land", "src/writes/write", [
		"if isOpen(draft) then\n\t\t\treturn draft",
		"if false then\n\t\t\treturn draft",
	]),
	mutant("atMostOnce", "a write that timed out is sent all the same", "src/writes/draft", [
		"return member.writes and isAnswered(member.call)",
		"return false",
	]),
	mutant("atMostOnce", "a cancelled transform's changes stay in the fold", "src/stores/steps", [
		"local given = copyValue(entry.value)",
		"local given = entry.value",
	]),
	mutant("atMostOnce", "an abandoned engine call is left live", "src/writes/update", [
		"if not live then",
		"if false then",
	]),
	mutant("inOrder", "reads come from the engine's cache", "src/writes/read", [
		"if cached then nil else engine:uncached()",
		"nil",
	]),
	mutant("inOrder", "a cancel trusts a cached value", "src/writes/write", ["and not draft.base.mayBeCached", ""]),
	mutant("inOrder", "writes do not wait for an unconfirmed removal", "src/writes/remove", [
		"history.writesHeldUntil = lane:now() + LATE_COMMIT_SECONDS",
		"",
	]),
	mutant("inOrder", "reads and writes of a key wait in separate lines", "src/scheduler/scheduler", [
		"identify(job.address)",
		"`{identify(job.address)}{job.method.writes}`",
	]),
	mutant("sameValue", "values are neither checked nor captured", "src/stores/steps", [
		"local captured = capture(platform, value)",
		"local captured = { value = value }",
	]),
	mutant("yourData", "a write drops the key's user IDs", "src/writes/update", ["write.payload.userIds", "nil"]),
	mutant("insideBudget", "the budget is not consulted", "src/scheduler/budget", [
		"return self:poll() -",
		"return 1000 -",
	]),
	mutant("answers", "deadlines are ignored", "src/scheduler/scheduler", [
		"if timeout < math.huge then",
		"if false then",
	]),
	mutant("shutdown", "a shutdown does not wait for its calls", "src/scheduler/shutdown", [
		"while self:hasCalls() do",
		"while false do",
	]),
	mutant("shutdown", "a shutdown names nothing", "src/scheduler/scheduler", ["_unsaved[_arg0] = address", ""]),
	mutant("oneWriter", "a profile is saved without checking its lock", "src/profiles/holding", [
		"_condition = _result ~= self.claim.session",
		"_condition = _result == nil",
	]),
	mutant("savesKept", "a save is confirmed by an earlier write", "src/profiles/holding", [
		"self:answerWaiters(covered, DONE)",
		"self:answerWaiters(self.revision, DONE)",
	]),
	mutant("savesKept", "a lock is taken with no wait", "src/profiles/watch", ["self:now() >= self.takeAt", "true"]),
	mutant("purchasesOnce", "a purchase is granted before it is stored", "src/profiles/profile", [
		"\t\treturn self.holding:save(timeout)\n\tend\n\tfunction",
		"\t\treturn { ok = true }\n\tend\n\tfunction",
	]),
	mutant("purchasesOnce", "purchase IDs are forgotten between sessions", "src/profiles/profile", [
		"taken.purchases or {}",
		"{}",
	]),
	mutant("messagesOnce", "a delivered message stays in the inbox", "src/profiles/profile", [
		"return not (self.consumed[id] ~= nil)",
		"return true",
	]),
	mutant("messagesOnce", "a save empties the inbox", "src/profiles/profile", [
		"return not (self.consumed[id] ~= nil)",
		"return false",
	]),
];
