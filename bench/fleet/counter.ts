import { connect, createWorld, Server } from "../../src/testing";
import { requestCount } from "../../test/support/harness";
import { FIFTH_OF_WRITES_FAIL, LARGE_EXPERIENCE } from "../conditions";
import type { Contender, FleetFigures, Input } from "./figures";
import { incrementWithRetries, KEY, STORE } from "./plain";

const SECONDS = 150;
const READ_SECONDS = 5;
/** A tenth of the servers shut down during the run, and new ones take their places. */
const REPLACED_SHARE = 0.1;
const SETTLING_SECONDS = 90;

/** The baseline has the module's pace, or a slower one where the key's 4,000 writes a minute need it. */
const PLAIN_SEND_SECONDS = 12;
const PLAIN_WRITES_PER_SECOND = 45;
const PLAIN_CACHE_SECONDS = 10;

interface Counting {
	readonly add: () => void;
	readonly get: () => number | undefined;
}

function safe(server: Server): Counting {
	const counter = connect(server).getCounter(STORE);
	return {
		add: () => counter.add(),
		get: () => {
			const total = counter.get();
			return total.ok ? total.value : undefined;
		},
	};
}

/** Gathers adds, sends them with retries, keeps what failed for the next send, and caches its reads. */
function plain(server: Server, servers: number): Counting {
	const { platform, task: tasks } = server;
	const pause = math.max(PLAIN_SEND_SECONDS, servers / PLAIN_WRITES_PER_SECOND);
	let [waiting, sending, readAt] = [0, 0, -math.huge];
	let total: number | undefined;
	const send = () => {
		const delta = waiting;
		waiting = 0;
		sending += 1;
		if (delta > 0 && !incrementWithRetries(server, delta)) waiting += delta;
		sending -= 1;
	};
	tasks.delay(platform.random() * pause, () => {
		for (; ; tasks.wait(pause)) tasks.spawn(send);
	});
	platform.bindToClose(() => {
		while (waiting > 0 || sending > 0) {
			send();
			tasks.wait();
		}
	});
	return {
		add: () => (waiting += 1),
		get: () => {
			if (platform.clock() - readAt < PLAIN_CACHE_SECONDS) return total;
			readAt = platform.clock();
			const [ok, stored] = pcall(() => server.DataStoreService.GetDataStore(STORE).GetAsync<number>(KEY)[0]);
			if (ok) total = stored ?? 0;
			return total;
		},
	};
}

const COUNTINGS: Record<Contender, (server: Server, servers: number) => Counting> = { safe, plain };

/** The whole fleet begins at once, on a counter that does not exist yet. */
export function counter({ contender, seed, size, isRough }: Input): FleetFigures["counter"] {
	const faults = isRough ? FIFTH_OF_WRITES_FAIL : {};
	const world = createWorld({ ...LARGE_EXPERIENCE, seed, faults, logCommits: false });
	const addedAt: number[] = [];
	let behind = 0;
	let serverSeconds = 0;

	const runServer = (stopsAt: number) => {
		const server = world.addServer({ players: 10 });
		const { add, get } = COUNTINGS[contender](server, size);
		const every = (seconds: number, work: () => void) =>
			server.task.delay(world.random() * seconds, () => {
				for (; world.now() < stopsAt; server.task.wait(seconds)) work();
			});
		every(1, () => {
			add();
			addedAt.push(world.now());
		});
		// A total of n is as old as add number n + 1, the first that it lacks.
		every(READ_SECONDS, () => {
			const total = get() ?? 0;
			behind = math.max(behind, world.now() - (addedAt[total] ?? math.huge));
		});
		serverSeconds += stopsAt - world.now();
		world.task.delay(stopsAt - world.now(), () => stopsAt < SECONDS && server.beginShutdown());
	};
	for (const index of $range(1, size)) {
		const stopsAt = index <= size * REPLACED_SHARE ? world.random() * SECONDS : SECONDS;
		runServer(stopsAt);
		if (stopsAt < SECONDS) world.task.delay(stopsAt, runServer, SECONDS);
	}
	world.advance(SECONDS);
	const requests = world.servers.reduce((sum, server) => sum + requestCount(server), 0);
	world.advance(SETTLING_SECONDS);

	const keyThrottles = world.servers.reduce((sum, { counters }) => sum + counters.throttled.key, 0);
	const reader = world.addServer({ players: 10 });
	const total = reader.run(COUNTINGS[contender](reader, size).get)!;
	return { added: addedAt.size(), total, behind, requestsPerMinute: (60 * requests) / serverSeconds, keyThrottles };
}
