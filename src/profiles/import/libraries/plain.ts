import { lastWritten, LONG_LOCK_SECONDS, OldFormat } from "../oldFormat";

/** The metadata with which Roblox's sample locks a key. */
export const LOCK_ID = "LockId";

export const PLAIN: OldFormat = {
	read: (value, info) => {
		const holder = info?.metadata[LOCK_ID];
		const deadAt = lastWritten(info) + LONG_LOCK_SECONDS;
		return { data: value, lock: holder === undefined ? undefined : { holder: tostring(holder), until: deadAt } };
	},
};
