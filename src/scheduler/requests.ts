import { Address, identify } from "../engine/address";
import { Engine, NO_REPLY, Reply } from "../engine/engine";
import { EngineError } from "../engine/parseError";
import { Platform } from "../engine/platform";
import { RequestType } from "../shared/limits";
import { Dispatcher, isWrite } from "./dispatcher";
import { Health } from "./health";
import { Monitor } from "./monitor";

const STORE_PAUSE_SECONDS = 1;

/** One engine call. */
export interface Request<T> {
	/** Runs under pcall, in a thread of its own. */
	readonly perform: () => T;
	readonly onReply: (reply: Reply<T>) => void;
	/** Gets the reply of a call that was given up on, if it ever returns. */
	readonly onLateReply?: (reply: Reply<T>) => void;
}

function identifyStore({ store, ordered }: Address): string {
	return identify({ store, ordered, scope: "" });
}

/** Makes engine calls, and passes on what each reply says about the budgets, the stores and Roblox's health. */
export class Requests {
	private readonly storePauses = new Map<string, number>();

	public constructor(
		private readonly platform: Platform,
		private readonly engine: Engine,
		private readonly dispatcher: Dispatcher,
		private readonly monitor: Monitor,
		private readonly health: Health,
	) {}

	public send<T>(address: Address, requestType: RequestType, patience: number, request: Request<T>): void {
		this.monitor.counters.requests += 1;
		const onReply = (reply: Reply<T>) => {
			if (reply.ok) {
				this.dispatcher.succeeded(requestType);
				this.health.record(isWrite(requestType), true);
			} else {
				this.failed(address, requestType, reply.error);
			}
			request.onReply(reply);
		};
		this.engine.invoke(request.perform, patience, onReply, request.onLateReply);
	}

	public storePausedUntil(address: Address): number {
		if (this.storePauses.isEmpty()) return -math.huge;
		for (const [store, pausedUntil] of this.storePauses) {
			if (pausedUntil <= this.platform.clock()) this.storePauses.delete(store);
		}
		return this.storePauses.get(identifyStore(address)) ?? -math.huge;
	}

	private failed(address: Address, requestType: RequestType, failure: EngineError): void {
		const { dispatcher, platform } = this;
		const { throttle } = failure;
		if (failure === NO_REPLY) dispatcher.abandoned(requestType);
		this.monitor.requestFailed(address, failure);
		if (failure.retryable && throttle !== "key") this.health.record(isWrite(requestType), false);
		if (throttle === "server" || throttle === "experience") {
			dispatcher.budgets[failure.requestType ?? requestType].throttled(throttle, dispatcher.isClosing());
		} else if (throttle === "store") {
			const pause = STORE_PAUSE_SECONDS * (0.5 + platform.random());
			this.storePauses.set(identifyStore(address), platform.clock() + pause);
		}
	}
}
