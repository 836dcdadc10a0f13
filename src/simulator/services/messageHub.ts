import { RateLimit, requestsPerMinute } from "../../shared/limits";
import { WorldSettings } from "../settings";
import { ExpiringMap } from "../time/expiringMap";
import { MinuteWindow } from "../time/meters";
import { between, RandomSource } from "../time/random";

/** Deliveries a minute. These two grow with the number of servers, not of players. */
const TOPIC_LIMIT: RateLimit = { base: 40, perPlayer: 80 };
const GAME_LIMIT: RateLimit = { base: 400, perPlayer: 200 };

export interface Message {
	readonly data: unknown;
	/** Unix seconds. */
	readonly sent: number;
}

/** One server's interest in one topic, however many of its scripts have subscribed. */
export interface Subscriber {
	readonly serverId: number;
	readonly isAlive: () => boolean;
	readonly deliver: (message: Message, delay: number) => void;
	readonly overLimit: () => void;
}

/** The backend of MessagingService: who listens to what, and how much may be received. */
export class MessageHub {
	private readonly topics = new Map<string, Subscriber[]>();
	private readonly topicWindows = new ExpiringMap<MinuteWindow>(60);
	private readonly gameWindow = new MinuteWindow();

	constructor(
		private readonly settings: WorldSettings,
		private readonly now: () => number,
		private readonly random: RandomSource,
		private readonly servers: () => number,
	) {}

	subscribe(topic: string, subscriber: Subscriber): void {
		this.topics.set(topic, [...(this.topics.get(topic) ?? []), subscriber]);
	}

	/** Drops the topic's subscribers that have disconnected or stopped, and gives the rest. */
	prune(topic: string): readonly Subscriber[] {
		const alive = (this.topics.get(topic) ?? []).filter((subscriber) => subscriber.isAlive());
		if (alive.isEmpty()) this.topics.delete(topic);
		else this.topics.set(topic, alive);
		return alive;
	}

	/** The sender's own server has the message before the sender has its reply. */
	publish(topic: string, data: unknown, senderId: number): void {
		const { startTime, messageDelay } = this.settings;
		const message = { data, sent: math.floor(startTime + this.now()) };
		for (const subscriber of this.prune(topic)) {
			if (!this.tryReceive(topic)) subscriber.overLimit();
			else if (subscriber.serverId === senderId) subscriber.deliver(message, 0);
			else subscriber.deliver(message, between(this.random, messageDelay.min, messageDelay.max));
		}
	}

	sweep(): void {
		this.topicWindows.sweep(this.now());
	}

	private tryReceive(topic: string): boolean {
		const now = this.now();
		const window = this.topicWindows.get(topic) ?? new MinuteWindow();
		this.topicWindows.set(topic, window, now);
		return (
			window.trySpend(now, 1, requestsPerMinute(TOPIC_LIMIT, this.servers())) &&
			this.gameWindow.trySpend(now, 1, requestsPerMinute(GAME_LIMIT, this.servers()))
		);
	}
}
