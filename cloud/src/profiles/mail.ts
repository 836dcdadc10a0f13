import { MAX_MESSAGE_BYTES, MAX_MESSAGES, topicOf } from "../../../src/shared/mail";
import type { Lock } from "../../../src/shared/profileFormat";
import { CloudError, expected } from "../errors";
import { emptyReply } from "../http/replies";
import type { Transport } from "../http/transport";
import { captureValue } from "../validation/value";
import type { EntryApi } from "../writes/entryApi";
import { newToken } from "../writes/trail";
import { writeEntry } from "../writes/writeEntry";
import { checkGameStore } from "./journals";
import { readRecord, toJson } from "./record";

/** Where a message that has been stored now waits. */
export interface Delivery {
	readonly id: string;
	/** `new`: the profile has no data yet. `woken`: its holder has been told. `held`: it could not be. */
	readonly profile: "new" | "offline" | "woken" | "held";
	/** Why the holder could not be told. */
	readonly cause?: string;
}

/** Signals a lock's holder, once. That only makes things faster, so a failure is given back rather than thrown. */
export async function signalHolder(transport: Transport, kind: "mail" | "nudge", { server, session }: Lock) {
	const message = JSON.stringify({ from: "OpenCloud", [kind]: [session] });
	const body = JSON.stringify({ topic: topicOf(server), message });
	const request = { method: "POST", path: ":publishMessage", body, reply: emptyReply, attempts: 1 } as const;
	return transport.send(request).then(() => undefined, expected);
}

/** It takes no lock, as the holder's writes keep whatever they have not opened, and so changes nothing else. */
export function prepareMail(api: EntryApi, key: string, message: unknown): () => Promise<Delivery> {
	checkGameStore(api.store);
	const letter = {
		id: newToken() + newToken(),
		body: captureValue(message, ["message"], { maxBytes: MAX_MESSAGE_BYTES }),
	};
	return async () => {
		const written = await writeEntry(api, key, (stored) => {
			const record = readRecord(stored?.value);
			const { inbox = [] } = record;
			if (inbox.length < MAX_MESSAGES) return { value: toJson({ ...record, inbox: [...inbox, letter] }) };
			const advice = "It empties as the player's onMessage returns data.";
			throw new CloudError("inboxFull", `the inbox already holds ${MAX_MESSAGES} messages. ${advice}`);
		});
		const { lock, data } = readRecord(written.changed ? written.value : undefined);
		if (!lock) return { id: letter.id, profile: data ? "offline" : "new" };
		const failure = await signalHolder(api.transport, "mail", lock);
		return { id: letter.id, profile: failure ? "held" : "woken", cause: failure?.message };
	};
}
