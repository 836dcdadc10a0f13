import { LASTING, Script } from "../time/script";
import { Threads } from "../time/threads";

/** Imitates `RBXScriptConnection`. */
export class Connection {
	/** As for a `SimulatedInstance`. */
	readonly __robloxType = "RBXScriptConnection";
	Connected = true;

	private readonly disconnect = (): void => this.Disconnect();

	constructor(
		private readonly onDisconnect: () => void,
		readonly owner: Script = LASTING,
	) {
		if (owner.isDestroyed) this.Connected = false;
		else if (owner !== LASTING) owner.connections.add(this.disconnect);
	}

	Disconnect(): void {
		if (!this.Connected) return;
		this.Connected = false;
		this.owner.connections.delete(this.disconnect);
		this.onDisconnect();
	}
}

/** Imitates `RBXScriptSignal`. */
export class Signal<Args extends unknown[]> {
	/** Replaced, never changed, so that a handler may connect or disconnect while the signal fires. */
	private listeners: readonly { readonly connection: Connection; readonly handler: (...args: Args) => void }[] = [];

	constructor(
		private readonly threads: Threads,
		private readonly isDeferred: boolean,
	) {}

	Connect(handler: (...args: Args) => void): Connection {
		const connection: Connection = new Connection(() => {
			this.listeners = this.listeners.filter((listener) => listener.connection !== connection);
		}, this.threads.owner());
		this.listeners = [...this.listeners, { connection, handler }];
		return connection;
	}

	Once(handler: (...args: Args) => void): Connection {
		const connection: Connection = this.Connect((...args) => {
			connection.Disconnect();
			handler(...args);
		});
		return connection;
	}

	Wait(): LuaTuple<unknown[]> {
		const waiter = coroutine.running();
		this.Once((...args) => {
			if (coroutine.status(waiter) !== "dead") this.threads.task.spawn(waiter, ...args);
		});
		return coroutine.yield();
	}

	fire(...args: Args): void {
		const start = this.isDeferred ? this.threads.task.defer : this.threads.task.spawn;
		for (const { connection, handler } of this.listeners) {
			const handle = () => {
				if (connection.Connected) handler(...args);
			};
			start(this.threads.threadOf(handle, connection.owner));
		}
	}
}
