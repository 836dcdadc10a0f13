import { z } from "zod";
import { describeThrown } from "../errors";
import { parseOrUndefined } from "../http/failures";
import { type Call, ok, page, refusal, type Reply } from "./protocol";

const PLACE_PATH = /^places\/(\d+)\/versions(?:\/(\d+)\/(.+))?$/;
const TASK_PATH = /^luau-execution-sessions\/s\/tasks\/(\d+)(\/logs)?$/;
/** Far below Open Cloud's, so that every log of some length has several pages. */
const LOG_PAGE_SIZE = 100;

const taskRequest = z.object({
	script: z.string().min(1),
	timeout: z
		.string()
		.regex(/^\d+s$/)
		.refine((duration) => parseInt(duration) <= 300)
		.optional(),
});

export interface TaskEnding {
	readonly state: "COMPLETE" | "FAILED" | "CANCELLED";
	readonly logs?: readonly string[];
	readonly results?: readonly unknown[];
	readonly error?: { readonly code: string; readonly message: string };
}

interface Task {
	readonly path: string;
	polls: number;
	ending?: TaskEnding;
}

function internalError(message: string): TaskEnding {
	return { state: "FAILED", error: { code: "INTERNAL_ERROR", message } };
}

/** Publishing, and Luau execution. The stand-in has no Luau of its own, so a test supplies `execute`. */
export class Places {
	/** The files that have been published, oldest first, by `universeId/placeId`. No other place exists. */
	readonly versions = new Map<string, Buffer[]>();
	execute: (script: string, place: Buffer) => TaskEnding | Promise<TaskEnding> = () =>
		internalError("The stand-in runs no Luau.");
	readonly #tasks: Task[] = [];

	serve(call: Call): Reply | undefined {
		const [, placeId, version, rest] = PLACE_PATH.exec(call.path) ?? [];
		const versions = this.versions.get(`${call.universeId}/${placeId}`);
		if (!versions) return refusal(404, "Place not found.");
		if (rest === undefined) return call.method === "POST" ? this.#publish(versions, call) : undefined;
		const place = versions[Number(version) - 1];
		if (!place) return refusal(404, "Place version not found.");
		if (rest === "luau-execution-session-tasks" && call.method === "POST") {
			return this.#start(`universes/${call.universeId}/places/${placeId}/versions/${version}`, place, call);
		}
		const [, id, logs] = TASK_PATH.exec(rest) ?? [];
		const task = this.#tasks[Number(id)];
		if (!task || call.method !== "GET") return undefined;
		if (!logs) return ok(this.#describe(task));
		const lines = task.ending?.logs ?? [];
		return page(call, "luauExecutionSessionTaskLogs", LOG_PAGE_SIZE, lines, (line) => ({ messages: [line] }));
	}

	#publish(versions: Buffer[], { file, query }: Call): Reply {
		if (!file?.length || !query.has("versionType")) return refusal(400, "Expected a place file and a versionType.");
		return ok({ versionNumber: versions.push(file) });
	}

	#start(versionPath: string, place: Buffer, call: Call): Reply {
		const request = taskRequest.safeParse(parseOrUndefined(call.body)).data;
		if (!request) return refusal(400, "Expected a script, and a timeout of at most 300s.");
		const task: Task = { path: `${versionPath}/luau-execution-sessions/s/tasks/${this.#tasks.length}`, polls: 0 };
		this.#tasks.push(task);
		void Promise.resolve()
			.then(() => this.execute(request.script, place))
			.catch((thrown: unknown) => internalError(describeThrown(thrown)))
			.then((ending) => (task.ending = ending));
		return ok({ path: task.path, state: "QUEUED" });
	}

	/** No task is over when it is first asked about. */
	#describe(task: Task): object {
		const { path, ending } = task;
		if (++task.polls === 1 || !ending) return { path, state: "PROCESSING" };
		const { state, results, error } = ending;
		return { path, state, error, output: results && { results } };
	}
}
