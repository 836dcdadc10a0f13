import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import type { ClientOptions, Json, Result, StoreError } from "../../src";
import type { Clock } from "../../src/http/clock";
import { readOptions } from "../../src/http/options";
import { Transport } from "../../src/http/transport";
import type { Call, Reply } from "../../src/standIn/protocol";
import { type Fault, StandIn, type StandInOptions } from "../../src/standIn/server";
import { Client } from "../../src/stores/client";
import { appendToken, newToken, readTrail } from "../../src/writes/trail";

export const API_KEY = "test-key-0123456789";
export const NOT_A_NUMBER = { m: null, t: "numeric", v: "nan" };
export const LOCK = { server: "s", session: "a", writes: 1, interval: 15, at: Math.floor(Date.now() / 1000) };

/** Sleeping takes no real time: it only moves the clock. */
export function virtualClock(): Clock {
	let time = 0;
	return { now: () => time, sleep: async (milliseconds) => void (time += Math.ceil(milliseconds)) };
}

/** A stand-in that lasts for one test, with a log of its calls and ways to act as other writers. */
export async function startServer(t: TestContext, options?: StandInOptions) {
	const standIn = await StandIn.start(options);
	t.after(() => standIn.close());
	const { universe } = standIn;
	const calls: Call[] = [];
	const planned: { method: string; act: StandIn["intercept"] }[] = [];
	standIn.intercept = (call, serve) => {
		calls.push(call);
		const at = planned.findIndex(({ method }) => method === call.method);
		return at < 0 ? undefined : planned.splice(at, 1)[0]?.act(call, serve);
	};
	return {
		standIn,
		universe,
		calls,
		sent: (method: string) => calls.filter((call) => call.method === method),
		writes: () => calls.filter((call) => call.method !== "GET"),
		valueOf: (key: string) => universe.latest("S", key)?.value,
		/** Writes to the store `S` as a script that knows nothing of trails. */
		put: (key: string, value?: Json) => void universe.write("S", key, { value }),
		/** Writes as a game server that runs the module. */
		putWithTrail(key: string, value: Json): void {
			const latest = universe.latest("S", key);
			const { written = "" } = appendToken(readTrail(latest?.attributes?._sd), latest?.id, 2, newToken());
			universe.write("S", key, { value, attributes: { _sd: written } });
		},
		/** Decides the fate of the next calls with this method, one each. */
		next(method: string, ...faults: (Fault | ((serve: () => Reply) => Fault | Promise<Fault>))[]): void {
			for (const fault of faults) {
				planned.push({ method, act: (_call, serve) => (typeof fault === "function" ? fault(serve) : fault) });
			}
		},
	};
}

export async function setUp(t: TestContext, options: Partial<ClientOptions> = {}, budget?: number) {
	const clock = virtualClock();
	const server = await startServer(t, { budget, now: clock.now });
	const settings = readOptions({ apiKey: API_KEY, universeId: 1, ...options, baseUrl: server.standIn.url });
	const connect = () => new Client(new Transport(settings, clock));
	const client = connect();
	return { ...server, clock, connect, client, store: client.getStore("S"), ordered: client.getOrderedStore("S") };
}

/** A fault: `action` happens, the connection drops, and the call takes effect only if `action` serves it. */
export function dropAfter(action: (serve: () => Reply) => unknown) {
	return (serve: () => Reply): Fault => {
		action(serve);
		return "loseRequest";
	};
}

export function errorOf(result: Result<unknown>): StoreError {
	assert(!result.ok, "expected a failure");
	return result.error;
}

export function verdictOf(result: Result<unknown>): string {
	return result.ok ? "ok" : `${result.error.kind} ${result.error.outcome}`;
}

export async function collect<T>(listing: AsyncIterable<T>): Promise<T[]> {
	const items: T[] = [];
	for await (const item of listing) items.push(item);
	return items;
}
