import type { Result } from "../../../src";
import type { Server } from "../../../src/testing";
import { Host, Stage } from "../stage";

/** A player's time on one server, from a load that succeeded. */
export interface Visit {
	readonly server: Server;
	/** Absent on a server of the old release. */
	readonly host?: Host;
	readonly userId: number;
	readonly loadedAt: number;
	readonly changes: { readonly entry: string; readonly at: number }[];
	lacksNewField?: boolean;
	ending?: Result<undefined>;
}

/** What the games of both releases did. Entries start with `c` for a change, and `o` or `m` for old or new mail. */
export class Story {
	public readonly visits: Visit[] = [];
	public readonly sends: {
		readonly userId: number;
		readonly entry: string;
		readonly verdict: () => string | undefined;
	}[] = [];
	public readonly gifts: { readonly from: number; readonly to: number; readonly entry: string }[] = [];
	public readonly purchases: { readonly userId: number; readonly entry: string }[] = [];
	public readonly crashes = new Map<Server, number>();
	private lastEntry = 0;

	public constructor(private readonly stage: Stage) {}

	public newEntry(prefix: string): string {
		this.lastEntry += 1;
		return `${prefix}${this.lastEntry}`;
	}

	public open({ server, host }: Pick<Visit, "server" | "host">, userId: number): Visit {
		const visit = { server, host, userId, loadedAt: this.stage.world.now(), changes: [] };
		this.visits.push(visit);
		this.stage.note(`server ${server.id} Players/${userId} is loaded, on the ${host ? "new" : "old"} release`);
		return visit;
	}

	public change({ changes }: Visit): string {
		const entry = this.newEntry("c");
		changes.push({ entry, at: this.stage.world.now() });
		return entry;
	}
}
