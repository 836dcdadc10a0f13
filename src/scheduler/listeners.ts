/** A game's callbacks for one kind of event. */
export class Listeners<A extends unknown[]> {
	private entries: { readonly callback: (...args: A) => void; connected: boolean }[] = [];

	public constructor(private readonly runLater: (callback: () => void) => void) {}

	/** Returns a function that disconnects the callback. */
	public add(callback: (...args: A) => void): () => void {
		const entry = { callback, connected: true };
		this.entries.push(entry);
		return () => {
			entry.connected = false;
			this.entries = this.entries.filter((other) => other.connected);
		};
	}

	public fire(...args: A): void {
		for (const entry of this.entries) {
			this.runLater(() => {
				if (entry.connected) entry.callback(...args);
			});
		}
	}
}

/** An event that happens once. A callback that is added afterwards is still called, and none is kept afterwards. */
export class Once<T extends defined> {
	private listeners: Listeners<[T]>;
	private value?: T;

	public constructor(private readonly runLater: (callback: () => void) => void) {
		this.listeners = new Listeners(runLater);
	}

	public add(callback: (value: T) => void): () => void {
		const disconnect = this.listeners.add(callback);
		if (this.value !== undefined) this.fire(this.value);
		return disconnect;
	}

	public fire(value: T): void {
		this.value = value;
		this.listeners.fire(value);
		this.listeners = new Listeners(this.runLater);
	}
}
