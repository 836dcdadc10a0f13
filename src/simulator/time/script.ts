/** A script of a simulated server. Its threads, timers, connections and subscriptions end when it is destroyed. */
export class Script {
	isDestroyed = false;
	/** Disconnects each of its connections. */
	readonly connections = new Set<() => void>();

	/** As in Roblox, a thread of the script that is running goes on until it next yields. */
	destroy(): void {
		this.isDestroyed = true;
		for (const disconnect of table.clone(this.connections)) disconnect();
	}
}

/** Stands for modules, the engine and the test itself. It is never destroyed. */
export const LASTING = new Script();
