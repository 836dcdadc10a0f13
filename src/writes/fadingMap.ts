import { Threads } from "../engine/threads";

/**
 * A map that forgets an item between one and two periods after it was last set. It keeps two generations, so
 * forgetting any number of items is one assignment.
 */
export class FadingMap<T extends defined> {
	public recent = new Map<string, T>();
	public older = new Map<string, T>();
	private isAgeing = false;

	public constructor(
		private readonly threads: Threads,
		private readonly periodSeconds: number,
	) {}

	public get(id: string): T | undefined {
		return this.recent.get(id) ?? this.older.get(id);
	}

	public set(id: string, item: T): void {
		this.older.delete(id);
		this.recent.set(id, item);
		if (!this.isAgeing) this.ageLater();
	}

	public delete(id: string): void {
		this.recent.delete(id);
		this.older.delete(id);
	}

	private ageLater(): void {
		this.isAgeing = true;
		this.threads.delay(this.periodSeconds, () => {
			this.older = this.recent;
			this.recent = new Map();
			this.isAgeing = false;
			if (!this.older.isEmpty()) this.ageLater();
		});
	}
}
