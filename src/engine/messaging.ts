import { Platform } from "./platform";
import { Threads } from "./threads";

/** A subscription that has not answered by then is tried again. */
const SUBSCRIBE_SECONDS = 10;

/** One topic to listen on. Nothing here yields or throws. */
export class Messaging {
	private connection?: RBXScriptConnection;
	private subscribingUntil = -math.huge;
	private isClosed = false;

	public constructor(
		private readonly platform: Platform,
		private readonly threads: Threads,
		private readonly topic: string,
		private readonly onMessage: (message: unknown) => void,
	) {}

	/** Subscribes, unless that is done or under way. Each call is another chance after a failure. */
	public listen(): void {
		const { clock, messagingService } = this.platform;
		if (this.connection?.Connected === true || clock() < this.subscribingUntil) return;
		this.subscribingUntil = clock() + SUBSCRIBE_SECONDS;
		this.threads.spawn(() => {
			pcall(() => {
				const connection = messagingService().SubscribeAsync(this.topic, ({ Data }) => this.onMessage(Data));
				this.connection?.Disconnect();
				this.connection = connection;
				if (this.isClosed) connection.Disconnect();
			});
			this.subscribingUntil = -math.huge;
		});
	}

	public close(): void {
		this.isClosed = true;
		this.connection?.Disconnect();
	}
}

/** Best effort. It neither yields nor throws. */
export function publish(platform: Platform, threads: Threads, topic: string, message: object): void {
	threads.spawn(() => pcall(() => platform.messagingService().PublishAsync(topic, message)));
}
