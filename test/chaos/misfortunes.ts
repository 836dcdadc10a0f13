import { OutageScope } from "../../src/testing";
import { Host, Stage } from "./stage";

/** From this far into a shutdown, the module sends writes even with no budget for them. */
const LAST_CHANCE_SECONDS = 15;
/** How long the module waits for one engine call. */
const PATIENCE_SECONDS = 10;
const OUTAGE_SCOPES: readonly OutageScope[] = ["all", "all", "dataStores", "dataStores", "messaging"];
/** Errors that prove a request had no effect, which the random faults never do. */
const REFUSALS = [
	"502: API Services rejected request with error. Error code: 8 Reason: The request rate exceeds the allowed maximum for the key.",
	"502: API Services rejected request with error. HTTP 429 (Too Many Requests)",
	"StandardWriteExperienceThrottled: StandardWrite request was throttled by experience limits.",
	"502: API Services rejected request with error. HTTP 400 (Bad Request)",
];

export function shutDown(stage: Stage, host: Host): void {
	const { server } = host;
	stage.note(`server ${server.id} begins to shut down`);
	host.closingAt = stage.world.now();
	stage.world.task.delay(LAST_CHANCE_SECONDS - 0.1, () => (host.queuedInTime = server.counters.queued));
	server.beginShutdown();
}

export function crash(stage: Stage, host: Host): void {
	stage.note(`server ${host.server.id} crashes`);
	host.crashedAt = stage.world.now();
	host.server.crash();
}

/** With no host, it hits every server. */
export function startOutage(stage: Stage, host: Host | undefined, seconds: number): void {
	const { world } = stage;
	const scope = stage.dice.pick(OUTAGE_SCOPES);
	stage.note(`outage of ${scope} for ${seconds} s, on ${host ? `server ${host.server.id}` : "every server"}`);
	stage.outages.push({ host, scope, from: world.now(), to: world.now() + seconds });
	(host?.server ?? world).startOutage(scope, seconds);
}

export function refuseRequests({ dice }: Stage, { server }: Pick<Host, "server">): void {
	server.failNext({ message: dice.pick(REFUSALS), times: dice.whole(1, 3) });
}

/** One request is very slow, and then goes on. Often that is just after the module has given up on it. */
export function delayRequest(stage: Stage, { server }: Pick<Host, "server">, endsAt: number): void {
	const { dice, world } = stage;
	const [trip, at] = [dice.pick(["read", "write"] as const), dice.pick(["beforeCommit", "afterCommit"] as const)];
	const seconds = dice.chance(0.7) ? PATIENCE_SECONDS + dice.pause(world.settings.latency) : dice.between(2, 28);
	const hold = server.holdNext({ trip, at });
	world.task.spawn(() => {
		while (!hold.isHeld() && world.now() < endsAt) world.task.wait(0.1);
		if (hold.isHeld()) stage.note(`server ${server.id} has a ${trip} held ${at}, for ${"%.2f".format(seconds)} s`);
		if (hold.isHeld()) world.task.wait(seconds);
		hold.release();
	});
}

/** Crashes, shutdowns, refusals, slow requests and outages. `replace` starts a server in place of each that stops. */
export function unleash(stage: Stage, endsAt: number, replace: () => void): void {
	const { dice, climate } = stage;
	const pickHost = () => dice.pick(stage.openHosts());
	stage.every(endsAt / 2, endsAt, () => {
		(dice.chance(0.6) ? shutDown : crash)(stage, pickHost());
		replace();
	});
	if (climate.weather === "calm") return;
	stage.every(endsAt / 6, endsAt, () => refuseRequests(stage, pickHost()));
	if (climate.weather === "rough") return;
	stage.every(endsAt / 6, endsAt, () => delayRequest(stage, pickHost(), endsAt));
	stage.every(endsAt / 2, endsAt, () =>
		startOutage(stage, dice.chance(0.6) ? pickHost() : undefined, dice.pick([1, 5, 12, 25, 45])),
	);
}
