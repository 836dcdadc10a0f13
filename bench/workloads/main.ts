import { EXPERIENCE_LIMITS, requestsPerMinute, SERVER_LIMITS } from "../../src/shared/limits";
import type { Faults } from "../../src/testing";
import { FIFTH_OF_WRITES_FAIL, LARGE_EXPERIENCE } from "../conditions";
import type { Tally, WorkloadFigures, WriterName } from "../figures";
import { Trial } from "./trial";

interface Input {
	readonly workload: keyof WorkloadFigures;
	readonly writer: WriterName;
	readonly seed: number;
	/** The budget ceiling of `shutdown`, or the servers of `sharedKey`. */
	readonly size: number;
}

/** Each of 30 players' keys is updated every 10 s on average, for five minutes. */
function play({ writer, seed }: Input, faults: Faults): Tally {
	const trial = new Trial(writer, { ...LARGE_EXPERIENCE, seed, faults });
	const { update } = trial.addServer(30);
	trial.scatter(900, 300, (index) => update(`key${index % 30}`));
	return trial.tally();
}

function hotKeys({ writer, seed }: Input): WorkloadFigures["hotKeys"] {
	const trial = new Trial(writer, { ...LARGE_EXPERIENCE, seed });
	const { update } = trial.addServer(30);
	trial.scatter(6000, 60, (index) => update(`key${index % 30}`));
	return trial.tally();
}

function burst({ writer, seed }: Input): WorkloadFigures["burst"] {
	const [players, keys] = [30, 900];
	const trial = new Trial(writer, { ...LARGE_EXPERIENCE, seed });
	const { server, update } = trial.addServer(players);
	const budget = server.DataStoreService.GetRequestBudgetForRequestType(Enum.DataStoreRequestType.StandardWrite);
	const refillSeconds = ((keys - budget) * 60) / requestsPerMinute(SERVER_LIMITS.StandardWrite, players);
	for (const index of $range(1, keys)) update(`key${index}`);
	// The last update can start when its budget is there, and then makes two round trips.
	return { ...trial.tally(), leastSeconds: refillSeconds + 2 * trial.world.settings.latency };
}

function shutdown({ writer, seed, size }: Input): WorkloadFigures["shutdown"] {
	const trial = new Trial(writer, { ...LARGE_EXPERIENCE, seed, budgetCeiling: size, faults: FIFTH_OF_WRITES_FAIL });
	const { server, update } = trial.addServer(100);
	server.Players.PlayerRemoving.Connect((player) => {
		for (const part of ["data", "inventory", "settings"]) update(`${part}${player.UserId}`);
	});
	server.shutdown();
	return trial.tally();
}

function experienceLimit({ writer, seed }: Input): WorkloadFigures["experienceLimit"] {
	const [servers, players] = [20, 10];
	// The experience starts with a minute's allowance saved up, which this demand takes two minutes to use.
	const [minutes, settledMinutes] = [6, 3];
	const limit = requestsPerMinute(EXPERIENCE_LIMITS.StandardWrite, servers * players);
	const trial = new Trial(writer, { seed });
	for (const id of $range(1, servers)) {
		const { update } = trial.addServer(players);
		trial.scatter((1.5 * limit * minutes) / servers, minutes * 60, (index) => update(`key${id}-${index}`));
	}
	const { commits } = trial.world.backend;
	trial.world.advance((minutes - settledMinutes) * 60);
	const before = commits.size();
	trial.world.advance(settledMinutes * 60);
	const limitUsed = (commits.size() - before) / (limit * settledMinutes);
	return { ...trial.tally(), limitUsed };
}

function sharedKey({ writer, seed, size }: Input): WorkloadFigures["sharedKey"] {
	const [gap, seconds] = [5, 180];
	const trial = new Trial(writer, { ...LARGE_EXPERIENCE, seed });
	const { world } = trial;
	for (const _ of $range(1, size)) {
		const { update } = trial.addServer(10);
		for (let at = world.random() * gap; at < seconds; at += gap) world.task.delay(at, update, "shared");
	}
	const tally = trial.tally();
	const { commits } = world.backend;
	return { ...tally, perSecond: tally.applied / commits[commits.size() - 1].time };
}

const WORKLOADS = {
	ordinary: (input: Input) => play(input, {}),
	faulty: (input: Input) => play(input, FIFTH_OF_WRITES_FAIL),
	hotKeys,
	burst,
	shutdown,
	experienceLimit,
	sharedKey,
};

export function main(inputs: readonly Input[]): defined[] {
	return inputs.map((input) => WORKLOADS[input.workload](input));
}
