import { t } from "@rbxts/t";
import { Messaging, publish } from "../../engine/messaging";
import { topicOf } from "../../shared/mail";
import { Runtime } from "../../stores/runtime";

/** `nudge`: please release. `busy`: the holder is alive, and trying to. `mail`: the inbox has something new. */
const KINDS = ["nudge", "busy", "mail"] as const;
export type SignalKind = (typeof KINDS)[number];

/** A topic may receive 80 messages a minute for each server, and Roblox drops the rest. */
const SEND_GAP_SECONDS = 1;
/** What fits in a message of 1 KB. */
const SESSIONS_PER_MESSAGE = 55;

const sessions = t.optional(t.array(t.string));
const isMessage = t.interface({ from: t.string, nudge: sessions, busy: sessions, mail: sessions });

type Outbox = { readonly kind: SignalKind; readonly session: string }[];

/**
 * Best-effort signals about sessions, between servers. They only make things faster or more patient: who may write is
 * settled by the lock alone. Each server has one topic, as subscriptions are rationed. The signals for one server
 * travel together, or a whole server of players on the move would drown them out.
 */
export class Signals {
	private readonly messaging: Messaging;
	/** A server has one from our first message to it until a gap passes with nothing more to say. */
	private readonly outboxes = new Map<string, Outbox>();

	public constructor(
		private readonly runtime: Runtime,
		private readonly server: string,
		private readonly receive: (kind: SignalKind, session: string, from: string) => void,
	) {
		this.messaging = new Messaging(runtime.platform, runtime.threads, topicOf(server), (data) => {
			// Open Cloud can publish only text.
			const message = typeIs(data, "string") ? pcall(runtime.platform.jsonDecode, data)[1] : data;
			if (!isMessage(message)) return;
			for (const kind of KINDS) for (const session of message[kind] ?? []) receive(kind, session, message.from);
		});
	}

	public listen(): void {
		if (!this.runtime.engine.isInMemory() && !this.runtime.isClosing()) this.messaging.listen();
	}

	/** Whether a signal for this server would have to wait for its turn. */
	public isBackedUp(to: string): boolean {
		return this.outboxes.has(to);
	}

	public send(kind: SignalKind, session: string, to: string): void {
		if (to === this.server) return this.receive(kind, session, to);
		const outbox = this.outboxes.get(to);
		if (outbox === undefined) {
			this.outboxes.set(to, [{ kind, session }]);
			this.runtime.threads.defer(() => this.flush(to));
		} else if (!outbox.some((waiting) => waiting.kind === kind && waiting.session === session)) {
			outbox.push({ kind, session });
		}
	}

	private flush(to: string): void {
		const outbox = this.outboxes.get(to)!;
		if (outbox.isEmpty()) {
			this.outboxes.delete(to);
			return;
		}
		const message: Partial<Record<SignalKind, string[]>> = {};
		for (const _ of $range(1, math.min(outbox.size(), SESSIONS_PER_MESSAGE))) {
			const { kind, session } = outbox.shift()!;
			(message[kind] ??= []).push(session);
		}
		publish(this.runtime.platform, this.runtime.threads, topicOf(to), { ...message, from: this.server });
		this.runtime.threads.delay(SEND_GAP_SECONDS, () => this.flush(to));
	}
}
