import { Call, endOf, nameOf } from "./calls";
import { Findings } from "./findings";
import { Host, Stage } from "./stage";

/** A timer fires on the first frame after its time. */
const GRACE_SECONDS = 0.05;
/** A timer that died with a script fires when the patrol finds it. */
const PATROL_SECONDS = 2.1;

function stoppedAt({ crashedAt, closingAt, server }: Host): number {
	return crashedAt ?? (closingAt ?? math.huge) + (server.shutdownSeconds ?? math.huge);
}

function checkDeadline({ world }: Stage, findings: Findings, call: Call): void {
	const deadline =
		call.madeAt + call.timeout + (world.settings.ownerPassesThrough === "event" ? PATROL_SECONDS : GRACE_SECONDS);
	if (math.min(endOf(call), stoppedAt(call.host)) <= deadline) return;
	findings.report("answers", `${nameOf(call)} had no answer after its ${call.timeout} s`);
}

function checkShutdown({ climate }: Stage, findings: Findings, call: Call): void {
	const { host, result } = call;
	if (!call.saves || host.closingAt === undefined || endOf(call) <= host.closingAt || result?.ok) return;
	if (result === undefined)
		return findings.report("shutdown", `the server closed before ${nameOf(call)} had an answer`);
	if (climate.weather === "calm" && result.error.kind === "shutdown") {
		findings.report("shutdown", `${nameOf(call)} was given up at shutdown, with nothing in its way`);
	}
	if (!host.unsaved.has(call.subject)) {
		findings.report("shutdown", `${nameOf(call)} failed at shutdown, and its key was not named`);
	}
}

/** Promises 5, 6 and 7, which hold for every call whatever it does. */
export function checkServers(stage: Stage, findings: Findings): void {
	for (const problem of stage.world.errors) findings.report("answers", `a thread threw: ${problem}`);
	for (const call of stage.calls) {
		if (call.isOrphaned) findings.count("orphans");
		else for (const check of [checkDeadline, checkShutdown]) check(stage, findings, call);
		const { result } = call;
		findings.count("calls");
		findings.count(result === undefined ? "unanswered" : result.ok ? "ok" : result.error.outcome);
	}
	for (const { server, queuedInTime, crashedAt, closingAt } of stage.hosts) {
		const { queued, dropped, faults } = server.counters;
		const waited = (queuedInTime ?? queued) + dropped;
		if (waited > 0)
			findings.report("insideBudget", `${waited} requests of server ${server.id} met the engine's queues`);
		findings.count("faults", faults);
		if (crashedAt !== undefined) findings.count("crashes");
		if (closingAt !== undefined) findings.count("shutdowns");
	}
	findings.count("outages", stage.outages.size());
	findings.count("commits", stage.world.backend.commits.size());
}
