import { ERRORS, experienceThrottled, TRANSIENT_ERRORS } from "../errorText";
import { WorldSettings } from "../settings";
import { between, chance, RandomSource } from "../time/random";
import { Budgets } from "./budgets";
import { Conditions } from "./conditions";
import { Counters } from "./counters";
import { drawFault, Lineup, ScriptedFault } from "./faults";
import { Origin, Reply, Request, Timeline } from "./request";
import { Throttles } from "./throttles";

const DEFAULT_SCRIPTED_LATE_SECONDS = 5;
const REPEAT: ScriptedFault = { fault: "repeat" };

export interface NetworkParts {
	readonly serverId: number;
	readonly settings: WorldSettings;
	readonly timeline: Timeline;
	readonly conditions: Conditions;
	readonly throttles: Throttles;
	readonly counters: Counters;
	readonly random: RandomSource;
	readonly players: () => number;
	readonly hasApiAccess: boolean;
}

interface Exchange<T> {
	readonly request: Request;
	readonly perform: (origin: Origin) => T;
	readonly reply: Reply<T>;
	readonly sentAt: number;
}

/** Carries one server's requests to the backend and back, through its budgets and whatever goes wrong. */
export class Network {
	readonly budgets: Budgets;
	readonly lineup = new Lineup();

	constructor(private readonly parts: NetworkParts) {
		this.budgets = new Budgets(parts.settings, parts.timeline, parts.counters, parts.players);
	}

	/** `perform` runs at the backend, if the request gets there. `reply` runs on a later frame, if ever. */
	send<T>(request: Request, perform: (origin: Origin) => T, reply: Reply<T>): void {
		const { timeline, hasApiAccess } = this.parts;
		if (!timeline.isAlive()) return;
		if (!hasApiAccess) {
			const problem = request.trip === "write" ? ERRORS.studioWrite : ERRORS.studioRead;
			return timeline.atServer(this.halfTrip() * 2, () => reply(problem));
		}
		this.budgets.admit(request, (problem) => {
			if (problem !== undefined) reply(problem);
			else this.depart({ request, perform, reply, sentAt: timeline.now() });
		});
	}

	halfTrip(): number {
		const { settings, random } = this.parts;
		return (settings.latency / 2) * between(random, 1 - settings.latencyJitter, 1 + settings.latencyJitter);
	}

	private chooseFault(request: Request): ScriptedFault | undefined {
		const { conditions, random, settings } = this.parts;
		const fault = this.lineup.takeFault(request) ?? drawFault(conditions.getFaults(), request.trip, random);
		return fault ?? (request.trip === "write" && chance(random, settings.repeatRate) ? REPEAT : undefined);
	}

	private depart<T>(exchange: Exchange<T>): void {
		const fault = this.chooseFault(exchange.request);
		const hold = this.lineup.takeHold(exchange.request);
		if (fault !== undefined) this.parts.counters.faults += 1;
		this.parts.timeline.atBackend(this.halfTrip(), () => {
			if (hold === undefined) this.arrive(exchange, fault)();
			else hold.pass("beforeCommit", () => hold.pass("afterCommit", this.arrive(exchange, fault)));
		});
	}

	/** Does what happens at the backend, and gives back the step that starts the way home. */
	private arrive<T>(exchange: Exchange<T>, scripted: ScriptedFault | undefined): () => void {
		const { conditions, timeline, random } = this.parts;
		if (conditions.isDown("dataStores")) return () => this.answer(exchange, this.halfTrip(), ERRORS.unreachable);
		if (scripted === undefined) {
			const [problem, result] = this.execute(exchange, false);
			return () => this.answer(exchange, this.halfTrip(), problem, result);
		}

		const { fault, delay } = scripted;
		if (fault === "lostReply" || fault === "hangAfterCommit" || fault === "repeat") {
			this.execute(exchange, false, fault === "repeat");
		}
		if (fault === "repeat")
			return () => timeline.atBackend(this.halfTrip() * 2, () => this.arrive(exchange, undefined)());
		if (fault === "hang" || fault === "hangAfterCommit") {
			return () => this.answer(exchange, delay ?? math.huge, scripted.message ?? ERRORS.timedOut);
		}
		const message = scripted.message ?? TRANSIENT_ERRORS[math.floor(random() * TRANSIENT_ERRORS.size())];
		return () => {
			const seconds = this.halfTrip();
			this.answer(exchange, seconds, message);
			if (fault !== "lateCommit") return;
			timeline.atBackend(seconds + (delay ?? DEFAULT_SCRIPTED_LATE_SECONDS), () => this.execute(exchange, true));
		};
	}

	private execute<T>(
		exchange: Exchange<T>,
		late: boolean,
		repeated = false,
	): LuaTuple<[string | undefined, T | undefined]> {
		const { throttles, counters, serverId } = this.parts;
		const { request, perform, sentAt } = exchange;
		const cause = throttles.refusalOf(request);
		if (cause === undefined)
			return $tuple(undefined, perform({ server: serverId, method: request.method, sentAt, late, repeated }));
		counters.throttled[cause] += 1;
		return $tuple(cause === "key" ? ERRORS.keyThrottled : experienceThrottled(request.budget), undefined);
	}

	private answer<T>({ reply }: Exchange<T>, seconds: number, problem: string | undefined, result?: T): void {
		this.parts.timeline.atServer(seconds, () => {
			if (problem === undefined && this.parts.conditions.isDown("dataStores")) reply(ERRORS.timedOut);
			else reply(problem, result);
		});
	}
}
