import { z } from "zod";
import { CloudError } from "../errors";
import { Limiter } from "./limiter";
import { listAll, pageOf } from "./paging";
import type { Transport } from "./transport";

/** The longest that Roblox lets a task run. */
export const TASK_SECONDS = 300;
/** Roblox ends a task that runs too long, but gives no limit for the time that one may spend in its queue. */
const PATIENCE_SECONDS = 3 * TASK_SECONDS;
const TASKS_PER_MINUTE = 5;
/** Under the 45 reads of a task that Roblox allows in a minute. */
const POLL_MILLISECONDS = 2000;
const LOG_PAGE_SIZE = 10_000;
const ENDINGS = ["COMPLETE", "FAILED", "CANCELLED"];

const versionReply = z.object({ versionNumber: z.int() });
const taskReply = z.object({
	// Only the part below the universe is kept, so no reply can send the key to another address.
	path: z
		.string()
		.regex(/^universes\/\d+\/places(\/[\w-]+)+$/)
		.transform((path) => path.slice(path.indexOf("places"))),
	state: z.string().default("QUEUED"),
	output: z.object({ results: z.array(z.unknown()).default([]) }).nullish(),
	error: z.object({ code: z.string().default("UNKNOWN"), message: z.string().default("") }).nullish(),
});
const logsPage = pageOf("luauExecutionSessionTaskLogs", z.object({ messages: z.array(z.string()).default([]) }));

export interface TaskOutcome {
	/** What the script printed, of which Roblox keeps the newest 450 KB. */
	readonly logs: readonly string[];
	/** What the script returned. */
	readonly results: readonly unknown[];
	/** Why the task did not complete. `code` is Roblox's, such as `DEADLINE_EXCEEDED`, or else the task's state. */
	readonly error?: { readonly code: string; readonly message: string };
}

/** One place of the transport's universe: publishing over it, and running Luau in it on a Roblox server. */
export class Place {
	readonly #transport: Transport;
	readonly #versions: string;
	readonly #starts: Limiter;

	constructor(transport: Transport, placeId: number) {
		this.#transport = transport;
		this.#versions = `places/${placeId}/versions`;
		this.#starts = new Limiter("fixedInterval", TASKS_PER_MINUTE, transport.clock);
	}

	/** Makes an `.rbxl` file the version that players get, and answers its number. */
	async publish(file: Uint8Array): Promise<number> {
		const { versionNumber } = await this.#transport.send({
			api: "universes/v1",
			method: "POST",
			path: this.#versions,
			query: { versionType: "Published" },
			body: file,
			reply: versionReply,
			idempotent: true,
		});
		return versionNumber;
	}

	/** Runs a script to its end. A request whose reply is lost is sent again, so the script must bear running twice. */
	async run(version: number, script: string): Promise<TaskOutcome> {
		const transport = this.#transport;
		await this.#starts.admit();
		let task = await transport.send({
			method: "POST",
			path: `${this.#versions}/${version}/luau-execution-session-tasks`,
			body: JSON.stringify({ script, timeout: `${TASK_SECONDS}s` }),
			reply: taskReply,
			idempotent: true,
		});
		const { path } = task;
		const deadline = transport.clock.now() + PATIENCE_SECONDS * 1000;
		while (!ENDINGS.includes(task.state)) {
			if (transport.clock.now() > deadline) {
				const message = `the task is still ${task.state} after ${PATIENCE_SECONDS / 60} minutes. Try again later.`;
				throw new CloudError("timeout", message);
			}
			await transport.clock.sleep(POLL_MILLISECONDS);
			task = await transport.send({ path, reply: taskReply });
		}

		const logs: string[] = [];
		const request = { path: `${path}/logs`, query: { maxPageSize: LOG_PAGE_SIZE }, reply: logsPage };
		for await (const { messages } of listAll(transport, "its log", request)) logs.push(...messages);
		const error = task.state === "COMPLETE" ? undefined : (task.error ?? { code: task.state, message: "" });
		return { logs, results: task.output?.results ?? [], error };
	}
}
