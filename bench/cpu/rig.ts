import type { Tasks } from "../../src/engine/platform";
import { createLibrary, SafeDataStore } from "../../src/library";
import { createWorld, Server, World, WorldSettings } from "../../src/testing";
import { LARGE_EXPERIENCE } from "../conditions";
import type { EntryName } from "../figures";
import { requireEntry } from "./entries";
import { Stopwatch } from "./stopwatch";

/** Long enough that no call in a deep queue ever times out. */
const TIMEOUT_SECONDS = 3600;

function threadOf(work: Callback | thread): thread {
	return typeIs(work, "thread") ? work : coroutine.create(work);
}

/** The module on one simulated server, with a stopwatch that stops wherever Roblox would do the work. */
export class Rig {
	public readonly world: World;
	public readonly server: Server;
	public readonly stopwatch: Stopwatch;
	public readonly library: SafeDataStore;
	/** Its threads are timed. */
	public readonly task: Tasks;
	public encodes = 0;
	private readonly resume: (thread: thread, ...args: unknown[]) => thread;

	public constructor(settings: Partial<WorldSettings> = {}, entry?: EntryName) {
		this.world = createWorld({ ...LARGE_EXPERIENCE, logCommits: false, ...settings });
		this.server = this.world.addServer({ players: 30 });
		const { platform, DataStoreService: service } = this.server;
		const stopwatch = new Stopwatch(platform.clock);
		this.stopwatch = stopwatch;
		this.resume = stopwatch.wrap(true, (thread: thread, ...args: unknown[]) => {
			if (coroutine.status(thread) === "dead") return thread;
			const [ok, problem] = coroutine.resume(thread, ...args);
			return ok ? thread : error(problem, 0);
		});
		this.task = this.timedTasks();
		const untimedService = this.untimed(service) as DataStoreService;
		const jsonEncode = stopwatch.wrap(false, (value: unknown) => {
			this.encodes += 1;
			return platform.jsonEncode(value);
		});
		const timed = { ...platform, task: this.task, jsonEncode, dataStoreService: () => untimedService };
		const standIn = setmetatable(
			{ task: this.task, DataStoreService: untimedService },
			{ __index: this.server as never },
		);
		this.library =
			entry === undefined ? createLibrary(timed) : requireEntry(standIn as unknown as Server, entry, jsonEncode);
		this.library.start({ queueLimit: 1_000_000, timeout: TIMEOUT_SECONDS });
	}

	/** Runs `work` on `threads` threads at once, and moves the clock until all have returned. */
	public run(work: (index: number) => void, threads = 1): void {
		this.world.run(() => {
			const waiter = coroutine.running();
			let left = threads;
			const runOne = (index: number) => {
				work(index);
				if (--left === 0) this.world.task.defer(waiter);
			};
			for (const index of $range(1, threads)) this.task.spawn(runOne, index);
			coroutine.yield();
		});
	}

	private timedTasks(): Tasks {
		const { resume, stopwatch, server } = this;
		const resumeAfter: Tasks["delay"] = stopwatch.wrap(false, (seconds, work, ...args) => {
			const thread = threadOf(work);
			server.task.delay(seconds, resume, thread, ...args);
			return thread;
		});
		return {
			spawn: (work, ...args) => resume(threadOf(work), ...args),
			defer: stopwatch.wrap(false, (work, ...args) => {
				const thread = threadOf(work);
				server.task.defer(resume, thread, ...args);
				return thread;
			}),
			delay: resumeAfter,
			wait: (seconds = 0) => {
				resumeAfter(seconds, coroutine.running(), seconds);
				return coroutine.yield()[0] as number;
			},
			cancel: stopwatch.wrap(false, server.task.cancel),
		};
	}

	/** A stand-in for one of the simulator's objects, whose methods stop the stopwatch. Plain data needs none. */
	private untimed(object: unknown): unknown {
		if (!typeIs(object, "table") || getmetatable(object) === undefined) return object;
		const __index = this.stopwatch.wrap(false, (_: unknown, name: unknown) => {
			const member = (object as Map<unknown, unknown>).get(name);
			if (!typeIs(member, "function")) return member;
			const method = member as (...args: unknown[]) => LuaTuple<unknown[]>;
			const call = (_self: unknown, ...args: unknown[]) => {
				const [first, second] = method(object, ...args);
				return $tuple(this.untimed(first), this.untimed(second));
			};
			return (name as string).sub(-5) === "Async" ? this.yielding(call) : this.stopwatch.wrap(false, call);
		});
		return setmetatable({}, { __index });
	}

	/** The simulator works in a thread of its own. Only a transform, which is the module's code, is timed there. */
	private yielding(call: (...args: unknown[]) => LuaTuple<unknown[]>): Callback {
		const { stopwatch } = this;
		const begin = stopwatch.wrap(
			false,
			(caller: thread, handle: unknown, key: unknown, last: unknown, ...rest: unknown[]) => {
				const transform = typeIs(last, "function") && stopwatch.wrap(true, last);
				const given = transform
					? (value: unknown, info: unknown) => transform(value, this.untimed(info))
					: last;
				this.server.task.defer(() => {
					const [ok, first, second] = pcall(call, handle, key, given, ...rest) as LuaTuple<unknown[]>;
					this.resume(caller, ok, first, second);
				});
			},
		);
		return (handle: unknown, key: unknown, last: unknown, ...rest: unknown[]) => {
			begin(coroutine.running(), handle, key, last, ...rest);
			const [ok, first, second] = coroutine.yield();
			if (ok !== true) error(first, 0);
			return $tuple(first, second);
		};
	}
}
