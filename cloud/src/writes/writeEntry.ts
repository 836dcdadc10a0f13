import { judgeAttempt, TRAIL_KEY, type TrailMark } from "../../../src/shared/trailRules";
import { CloudError, expected, unconfirmed } from "../errors";
import { backoff } from "../http/clock";
import { type Json, jsonBytes } from "../validation/json";
import type { Tags } from "../validation/tags";
import { checkSize } from "../validation/value";
import type { Entry, EntryApi, WriteMode } from "./entryApi";
import { appendToken, newToken } from "./trail";

/** A checked value, and the tags that are to change with it. */
export type Change = Tags & { readonly value: Json };

/** Decides what to make of the current entry, or gives undefined to leave it. It can run more than once. */
export type Edit = (current: Entry | undefined) => Change | undefined | Promise<Change | undefined>;

/** All that it takes to send a write again, byte for byte, and to judge it afterwards. */
export interface Attempt extends TrailMark {
	readonly mode: WriteMode;
	readonly body: string;
}

/** Carries a write across the death of the process. */
export interface WriteLog {
	/** An attempt that an earlier process may have sent. */
	readonly unsettled?: Attempt;
	/** Must have reached the disk when it resolves. */
	sending(attempt: Attempt): Promise<void>;
	/** The recorded attempt never landed and never will. */
	died(): Promise<void>;
}

export type Written =
	| { readonly changed: true; readonly value: Json; readonly entry?: Entry }
	| { readonly changed: false; readonly entry?: Entry };

export function judge(attempt: Attempt, current: Entry | undefined): "applied" | "pending" | "dead" {
	const verdict = judgeAttempt(attempt, current?.info.version, current?.tokens ?? []);
	if (verdict !== "unknown") return verdict;
	throw unconfirmed("it was not confirmed, and later changes to the entry have left no proof either way");
}

function prepare(change: Change, current: Entry | undefined, removalEtag: string | undefined): Attempt {
	checkSize(change.value);
	const metadata = change.metadata ?? current?.info.metadata ?? {};
	const baseVersion = current?.info.version;
	const token = newToken();
	const { anchor, written } = appendToken(current?.tokens ?? [], baseVersion, jsonBytes(metadata), token);
	const body = JSON.stringify({
		value: change.value,
		users: (change.userIds ?? current?.info.userIds ?? []).map((id) => `users/${id}`),
		attributes: { ...metadata, [TRAIL_KEY]: written },
		etag: current?.etag ?? removalEtag,
	});
	return { token, anchor, baseVersion, body, mode: current ? "update" : removalEtag ? "revive" : "create" };
}

/** Roblox does not document its answer to a stale etag, so every likely form counts. */
function isConflict({ status, cause = "" }: CloudError, mode: WriteMode): boolean {
	if (status === 409 || status === 412) return true;
	if (status === 404) return mode === "update";
	return status === 400 && /precondition|etag|version|exist/i.test(cause);
}

function applied(attempt: Attempt, entry: Entry | undefined): Written {
	return { changed: true, value: (JSON.parse(attempt.body) as Change).value, entry };
}

/** Applies `edit` at most once, whatever replies are lost and whoever else writes. */
export async function writeEntry(api: EntryApi, key: string, edit: Edit, log?: WriteLog): Promise<Written> {
	// An attempt that may have landed, or may yet. Nothing else is sent until the trail has settled it.
	let open = log?.unsettled;
	let failure: CloudError | undefined;
	let createRefused = false;

	for (let sent = 0; ; sent++) {
		if (sent > 0) await api.transport.clock.sleep(backoff(sent - 1));
		const current = await api.read(key).catch((thrown: unknown) => {
			throw open ? unconfirmed("it was not confirmed, and the entry cannot be read", expected(thrown)) : thrown;
		});

		if (open) {
			const verdict = judge(open, current);
			if (verdict === "applied")
				return applied(open, current?.tokens.at(-1) === open.token ? current : undefined);
			if (verdict === "dead") {
				open = undefined;
				await log?.died();
			}
		}
		if (sent >= api.transport.attempts) {
			if (open) throw unconfirmed(`${sent} tries brought no confirmation`, failure);
			const message = `the entry changed under each of ${sent} tries. Try again when it is quieter.`;
			throw new CloudError("unavailable", message, { cause: failure?.message, status: failure?.status });
		}

		let attempt = open;
		if (!attempt) {
			const change = await edit(current);
			if (!change) return { changed: false, entry: current };
			// A removed key reads as missing, yet Open Cloud may refuse to create it.
			attempt = prepare(change, current, createRefused && !current ? await api.removalEtag(key) : undefined);
		}

		let recorded = open !== undefined;
		const record = async (): Promise<void> => {
			if (!recorded) await log?.sending(attempt);
			recorded = true;
		};
		try {
			return applied(attempt, await api.write(key, attempt.mode, attempt.body, record));
		} catch (thrown) {
			failure = expected(thrown);
		}

		const conflict = isConflict(failure, attempt.mode);
		createRefused ||= conflict && attempt.mode === "create";
		if (failure.outcome === "unknown") open = attempt;
		else if (!open) {
			await log?.died();
			if (!conflict) throw failure;
		} else if (!conflict) {
			// Sending again is of no use, but one more look may still settle the first try.
			sent = api.transport.attempts - 1;
		}
	}
}
