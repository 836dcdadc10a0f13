import type { WaitOptions } from "../profiles/types";
import type { Result } from "../shared/result";

/** A total that every server can add to, as often as it likes. */
export interface Counter {
	/** Adds a whole number, 1 by default, which may be negative. It does not yield, and is stored within about 15 s. */
	add(delta?: number): Result<undefined>;
	/**
	 * The total, with all of this server's adds, and those of other servers up to about half a minute ago. It yields
	 * unless its cache is fresh, and answers the last good total through an outage.
	 */
	get(options?: WaitOptions): Result<number>;
	/** Yields until this server's adds so far are stored. If it fails they still wait, so do not add them again. */
	flush(options?: WaitOptions): Result<undefined>;
}
