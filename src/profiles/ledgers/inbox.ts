import { Platform } from "../../engine/platform";
import { fail, isProblem, Problem } from "../../engine/problem";
import { MAX_MESSAGE_BYTES, MAX_MESSAGES } from "../../shared/mail";
import { ProfileRecord, StoredMessage } from "../../shared/profileFormat";
import { copyValue } from "../../validation/copy";
import { capture, Captured } from "../../validation/values";
import { Lists, State } from "../data/workingCopy";
import { withoutOpened } from "../record/applyEntry";
import { Account, Ledger } from "./ledger";

const FULL = new Problem({
	kind: "inboxFull",
	retryable: true,
	reason:
		`the inbox already holds ${MAX_MESSAGES} messages, so this one was not sent. It empties as the player's ` +
		"onMessage returns data. To discard a message there, return the data unchanged: nil keeps it.",
});

export function captureMessage(platform: Platform, message: unknown): Captured | Problem {
	return capture(platform, message, MAX_MESSAGE_BYTES);
}

/** It needs no lock: the holder's writes keep whatever they have not opened. */
export function addMessage(record: ProfileRecord, message: StoredMessage): ProfileRecord | Problem {
	const inbox = record.inbox ?? [];
	return inbox.size() >= MAX_MESSAGES ? FULL : { ...record, inbox: [...inbox, message] };
}

/** `lists` change if the game takes the message. */
export function openMessage(
	{ copy, runtime, address }: Account,
	onMessage: Callback,
	body: unknown,
	lists: Partial<Lists>,
): void {
	const changed = copy.update((data) => onMessage(data, copyValue(body)), lists);
	if (isProblem(changed)) runtime.monitor.failed(address, fail(address, changed).error, "onMessage for");
}

/** Gives each message to the game. Its effect and its removal are stored together. */
export class Inbox implements Ledger {
	public constructor(
		private readonly account: Account,
		private readonly onMessage: Callback | undefined,
	) {}

	public write(record: ProfileRecord, { opened }: State): ProfileRecord {
		return withoutOpened(record, opened);
	}

	public read({ inbox = [] }: ProfileRecord): void {
		const { account, onMessage } = this;
		const { copy, mirror } = account;
		if (onMessage === undefined) return;
		const stillListed: Record<string, true | undefined> = {};
		for (const { id } of inbox) stillListed[id] = copy.state.opened[id];
		if (next(copy.state.opened)[0] !== undefined) copy.keepOpened(stillListed);

		for (const { id, body } of inbox) {
			if (copy.state.opened[id] || !copy.isOpen || mirror?.hasRoom() === false) continue;
			const opened = { ...copy.state.opened, [id]: true as const };
			openMessage(account, onMessage, body, { ...mirror?.note({ message: { id, body } }), opened });
		}
		// Opened messages keep their places until the next save.
		if (inbox.size() > MAX_MESSAGES / 4 && next(copy.state.opened)[0] !== undefined) account.saveSoon();
	}
}
