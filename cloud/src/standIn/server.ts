import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { describeThrown } from "../errors";
import { type Call, refusal, type Reply } from "./protocol";
import { budgetOf, route } from "./routes";
import { Universe } from "./universe";

const MINUTE = 60_000;
const UNIVERSE_PATH = /^\/(cloud\/v2\/universes|universes\/v1(?=\/\d+\/places\/\d+\/versions$))\/(\d+)\/?(.*)$/;

export interface StandInOptions {
	readonly port?: number;
	/** Milliseconds for a round trip. */
	readonly latency?: number;
	/** Requests of each type in any minute, beyond which it answers 429. */
	readonly budget?: number;
	readonly now?: () => number;
}

/** `loseReply` carries the call out and then drops the connection; `loseRequest` only drops it. */
export type Fault = Reply | "loseReply" | "loseRequest" | undefined;

/** Serves, on loopback and from memory, the part of Open Cloud that the client uses. It accepts any API key. */
export class StandIn {
	readonly universe = new Universe();
	/** Sees each call first. It may call `serve` itself, now or later, to choose when the call takes effect. */
	intercept: (call: Call, serve: () => Reply) => Fault | Promise<Fault> = () => undefined;
	readonly #options: StandInOptions;
	readonly #recent = new Map<Call["budget"], number[]>();
	readonly #server: Server;

	private constructor(options: StandInOptions) {
		this.#options = options;
		this.#server = createServer((request, response) => {
			this.#handle(request, response).catch((thrown: unknown) =>
				response.writeHead(400).end(describeThrown(thrown)),
			);
		});
	}

	static async start(options: StandInOptions = {}): Promise<StandIn> {
		const standIn = new StandIn(options);
		await once(standIn.#server.listen(options.port ?? 0, "127.0.0.1"), "listening");
		return standIn;
	}

	get url(): string {
		return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
	}

	async close(): Promise<void> {
		const closed = once(this.#server.close(), "close");
		this.#server.closeAllConnections();
		await closed;
	}

	async #handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
		const { latency } = this.#options;
		const { method = "GET", url = "/" } = request;
		const { pathname, searchParams: query } = new URL(url, "http://127.0.0.1");
		const [, api, universeId = "", path = ""] = UNIVERSE_PATH.exec(pathname) ?? [];
		const apiKey = request.headers["x-api-key"]?.toString();
		const bytes = await buffer(request);
		const isFile = api === "universes/v1" && request.headers["content-type"] === "application/octet-stream";
		const content = isFile ? { body: "", file: bytes } : { body: bytes.toString() };
		const call = { method, universeId, path, query, apiKey, ...content, budget: budgetOf(method, path) };

		if (latency) await setTimeout(latency / 2);
		const fault = await this.intercept(call, () => this.#serve(call));
		if (fault === "loseReply") this.#serve(call);
		if (typeof fault === "string") return void response.destroy();
		const { status, headers, body } = fault ?? this.#serve(call);
		if (latency) await setTimeout(latency / 2);
		response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
	}

	#serve(call: Call): Reply {
		if (!call.apiKey) return { status: 401, body: { errors: [{ code: 0, message: "Invalid API Key" }] } };
		return this.#charge(call.budget) ?? route(this.universe, call) ?? refusal(404, "No such method.");
	}

	#charge(type: Call["budget"]): Reply | undefined {
		const { budget, now = () => performance.now() } = this.#options;
		if (budget === undefined) return undefined;
		const time = now();
		const recent = (this.#recent.get(type) ?? []).filter((sent) => sent > time - MINUTE);
		this.#recent.set(type, recent);
		if (recent.length < budget) return void recent.push(time);
		const seconds = Math.ceil(((recent[0] ?? time) + MINUTE - time) / 1000);
		return { ...refusal(429, "Too many requests."), headers: { "retry-after": String(seconds) } };
	}
}
