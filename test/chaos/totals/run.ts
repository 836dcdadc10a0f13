import { Findings } from "../findings";
import { unleash } from "../misfortunes";
import { Stage } from "../stage";
import { checkBoard } from "./checkBoard";
import { checkCounter } from "./checkCounter";
import { COUNTER, Keep, Scorer } from "./scorer";

/** Enough servers writing at once to crowd a shard. */
const RUSH_SERVERS = 25;
/** Longer than a send's deadline, so that the next send has to settle what this one left in doubt. */
const CUT_OFF_SECONDS = 70;
const SETTLING_SECONDS = 3600;
/** Longer than any sum takes to notice a late write to a shard that is out of use. */
const QUIET_SECONDS = 400;

/** The server loses a write's reply, and then all contact. */
function cutOff({ world, dice }: Stage, { host: { server } }: Scorer, endsAt: number): void {
	const hold = server.holdNext({ method: "UpdateAsync", at: dice.pick(["beforeCommit", "afterCommit"] as const) });
	world.task.spawn(() => {
		while (!hold.isHeld() && world.now() < endsAt) world.task.wait(0.1);
		if (hold.isHeld()) server.startOutage("dataStores", CUT_OFF_SECONDS);
		hold.release();
	});
}

function play(stage: Stage, keep: Keep): Scorer[] {
	const { dice, world, climate } = stage;
	const endsAt = dice.pick([30, 120, 240]);
	const scorers: Scorer[] = [];
	const addScorer = () => {
		const scorer = new Scorer(stage, stage.addHost(climate.scarce ? dice.whole(0, 1) : 5), keep);
		scorers.push(scorer);
		return scorer;
	};
	const addGame = () => {
		const scorer = addScorer();
		const { host } = scorer;
		const { task: tasks, Players, platform } = host.server;
		const repeatEvery = (mean: number, act: () => void) =>
			stage.every(mean, endsAt, () => host.closingAt === undefined && tasks.spawn(act), tasks);
		const score = () => {
			scorer.add();
			scorer.submit();
		};
		repeatEvery(3, score);
		repeatEvery(6, () => scorer.get());
		repeatEvery(30, () => scorer.browse());
		repeatEvery(60, () => scorer.flush());
		repeatEvery(90, () => scorer.remove());
		Players.PlayerRemoving.Connect(score);
		platform.bindToClose(score);
	};
	for (const _ of $range(1, dice.whole(1, 5))) addGame();
	unleash(stage, endsAt, addGame);
	if (climate.weather === "stormy") stage.every(endsAt / 2, endsAt, () => cutOff(stage, dice.pick(scorers), endsAt));
	if (dice.chance(0.4)) {
		world.task.delay(dice.between(0, endsAt), () => {
			for (const _ of $range(1, RUSH_SERVERS)) {
				const scorer = addScorer();
				scorer.add();
				scorer.host.server.task.spawn(() => scorer.flush());
			}
		});
	}
	world.advance(endsAt);
	world.runUntilIdle(SETTLING_SECONDS);
	return scorers;
}

/** Plays one seed of a counter and a leaderboard. */
export function runTotals(stage: Stage, findings: Findings): void {
	const { world, dice, trace } = stage;
	const keep = dice.pick(["highest", "lowest", "latest"] as const);
	const scorers = play(stage, keep);
	world.setFaults({});
	world.advance(QUIET_SECONDS);
	const { server, library } = stage.addHost(5);
	const total = server.run(() => library.getCounter(COUNTER).get());
	for (const { time, server: id, store, key, json } of world.backend.commits)
		trace?.add(time, `server ${id} commits ${store}/${key}: ${json}`);
	checkCounter(stage, findings, scorers, total.ok ? total.value : undefined);
	checkBoard(stage, findings, scorers, keep);
}
