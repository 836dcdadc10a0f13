import { Runtime } from "../scheduler/runtime";
import { Scheduler } from "../scheduler/scheduler";
import { newToken } from "../writes/trail";
import { Lock } from "../shared/profileFormat";
import { SignalKind, Signals } from "./signals";
import { ReleaseReason } from "./types";

/** A session of this server, from the start of its load to the end of its release. */
export interface Holder {
	readonly isActive: () => boolean;
	readonly letGo: (reason: ReleaseReason) => void;
	readonly checkMail: () => void;
}

/**
 * This server's sessions, and its line to other servers. Signals only make things faster or more patient: who may
 * write is settled by the lock alone.
 */
export class Hub {
	public readonly scheduler: Scheduler;
	public readonly server: string;
	public readonly holders = new Map<string, Holder>();
	/** The loads that wait on another server, each told the session that has just shown life. */
	public readonly watchers = new Set<(session: string) => void>();
	private readonly signals: Signals;

	public constructor({ scheduler, shutdown }: Runtime) {
		this.scheduler = scheduler;
		// Not the JobId, which is empty in Studio.
		this.server = this.newId();
		this.signals = new Signals(scheduler.platform, this.server, (kind, session, from) =>
			this.receive(kind, session, from),
		);
		shutdown.finalizers.push(() => {
			for (const [, holder] of table.clone(this.holders)) holder.letGo("shutdown");
		});
	}

	public newId(): string {
		const { random } = this.scheduler.platform;
		return newToken(random) + newToken(random);
	}

	public listen(): void {
		if (!this.scheduler.engine.isInMemory() && !this.scheduler.isClosing()) this.signals.listen();
	}

	public signal(kind: SignalKind, { server, session }: Pick<Lock, "server" | "session">): void {
		this.signals.send(kind, session, server);
	}

	private receive(kind: SignalKind, session: string, from: string): void {
		const holder = this.holders.get(session);
		if (kind === "busy") {
			for (const watcher of this.watchers) watcher(session);
		} else if (kind === "mail") {
			holder?.checkMail();
		} else if (holder !== undefined) {
			this.signal("busy", { server: from, session });
			holder.letGo("handedOver");
		}
	}
}
