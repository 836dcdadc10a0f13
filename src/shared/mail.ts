// What both the module and the Open Cloud client need in order to write to a player.

/** A full inbox fits in what `MAX_PROFILE_BYTES` leaves of the key, so mail can never block a save. */
export const MAX_MESSAGES = 100;
export const MAX_MESSAGE_BYTES = 2048;

/** The messaging topic on which a server that holds profiles listens. */
export function topicOf(server: string): string {
	return `SafeDataStore:${server}`;
}
