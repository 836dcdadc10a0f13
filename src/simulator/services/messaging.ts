// The limits here are Roblox's documented ones. The wording of the errors is ours: Roblox documents none.
import { RateLimit, requestsPerMinute } from "../../shared/limits";
import { toText } from "../dataStores/checks";
import { Client } from "../dataStores/client";
import { copyAsStored, copyValue } from "../serialization/copy";
import { MinuteWindow } from "../time/meters";
import { chance } from "../time/random";
import { Threads } from "../time/threads";
import { Message, MessageHub } from "./messageHub";
import { Connection } from "./signal";

const MAX_TOPIC_BYTES = 80;
const MAX_MESSAGE_BYTES = 1000;
const PUBLISH_LIMIT: RateLimit = { base: 600, perPlayer: 240 };
const SUBSCRIBE_LIMIT: RateLimit = { base: 240, perPlayer: 0 };
const OPEN_SUBSCRIPTIONS: RateLimit = { base: 20, perPlayer: 8 };

const UNAVAILABLE = "MessagingService: Service disconnected.";

interface Listener {
	readonly connection: Connection;
	readonly callback: Callback;
}

function checkTopic(argument: unknown): string {
	const topic = toText(argument);
	if (topic === "" || topic.size() > MAX_TOPIC_BYTES) {
		error(`MessagingService: A topic must have 1 to ${MAX_TOPIC_BYTES} characters.`, 0);
	}
	return topic;
}

/** Imitates `MessagingService`. */
export class Messaging {
	readonly ClassName = "MessagingService";
	private readonly publishes = new MinuteWindow();
	private readonly subscribes = new MinuteWindow();
	private readonly listeners = new Map<string, Listener[]>();
	private subscriptions = 0;

	constructor(
		private readonly client: Client,
		private readonly hub: MessageHub,
		private readonly threads: Threads,
	) {}

	PublishAsync(topicArgument: unknown, message: unknown): void {
		const { encode, counters, serverId } = this.client.parts;
		const topic = checkTopic(topicArgument);
		if (encode(message).size() > MAX_MESSAGE_BYTES) error("MessagingService: The message exceeds 1kB.", 0);
		const data = copyAsStored(message);
		this.call(this.publishes, PUBLISH_LIMIT, () => {
			counters.messages.published += 1;
			this.hub.publish(topic, data, serverId);
		});
	}

	SubscribeAsync(topicArgument: unknown, callback: unknown): Connection {
		const { players } = this.client.parts;
		const topic = checkTopic(topicArgument);
		if (!typeIs(callback, "function")) error("MessagingService: A subscriber must be a function.", 0);
		let hasRoom = false;
		const connection = new Connection(() => {
			if (hasRoom) this.remove(topic, listener);
		}, this.threads.owner());
		const listener: Listener = { connection, callback };
		this.call(this.subscribes, SUBSCRIBE_LIMIT, () => {
			hasRoom = connection.Connected && this.subscriptions < requestsPerMinute(OPEN_SUBSCRIPTIONS, players());
			if (hasRoom) this.add(topic, listener);
		});
		if (!hasRoom) error("MessagingService: Too many subscriptions on this server.", 0);
		return connection;
	}

	private add(topic: string, listener: Listener): void {
		const { timeline, counters, serverId } = this.client.parts;
		this.subscriptions += 1;
		if (this.listeners.get(topic)?.push(listener) !== undefined) return;
		const listeners = [listener];
		this.listeners.set(topic, listeners);
		this.hub.subscribe(topic, {
			serverId,
			isAlive: () => !listeners.isEmpty() && timeline.isAlive(),
			overLimit: () => (counters.messages.lost += 1),
			deliver: (message, delay) => {
				const addressees = table.clone(listeners);
				timeline.atServer(delay, () => this.receive(message, addressees));
			},
		});
	}

	private remove(topic: string, listener: Listener): void {
		const listeners = this.listeners.get(topic)!;
		this.subscriptions -= 1;
		listeners.remove(listeners.indexOf(listener));
		if (listeners.isEmpty()) this.listeners.delete(topic);
		this.hub.prune(topic);
	}

	/** A message reaches a server once, so its subscribers there all get it in one frame, or none does. */
	private receive({ data, sent }: Message, addressees: readonly Listener[]): void {
		const { conditions, counters, random, task } = this.client.parts;
		if (!addressees.some(({ connection }) => connection.Connected)) return;
		if (conditions.isDown("messaging") || chance(random, conditions.getFaults().messageLoss)) {
			counters.messages.lost += 1;
			return;
		}
		counters.messages.delivered += 1;
		for (const { connection, callback } of addressees) {
			if (!connection.Connected) continue;
			task.spawn(this.threads.threadOf(callback, connection.owner), { Data: copyValue(data), Sent: sent });
		}
	}

	private call(window: MinuteWindow, limit: RateLimit, perform: () => void): void {
		const { network, parts } = this.client;
		const { timeline, conditions, random, players } = parts;
		this.client.await((reply) => {
			if (!timeline.isAlive()) return;
			if (!window.trySpend(timeline.now(), 1, requestsPerMinute(limit, players()))) {
				return timeline.atServer(0, () => reply("MessagingService: Rate limit exceeded."));
			}
			timeline.atBackend(network.halfTrip(), () => {
				const fails = conditions.isDown("messaging") || chance(random, conditions.getFaults().messageErrors);
				if (!fails) perform();
				timeline.atServer(network.halfTrip(), () => reply(fails ? UNAVAILABLE : undefined));
			});
		});
	}
}
