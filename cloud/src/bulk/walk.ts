import { expected } from "../errors";
import { idOf, type Place } from "./entryLines";
import { forEachEntry, type Visitor, type Watcher } from "./forEach";
import { Spool } from "./spool";

export interface Walked {
	/** The entries that are known. If the walk stopped, there may be more. */
	readonly total: number;
	/** Why the walk ended before its last entry. */
	readonly stopped?: string;
}

export async function walkSpool<Item>(spool: Spool<Item>, watcher: Watcher, visitor: Visitor<Item>): Promise<Walked> {
	watcher.expect(spool.size, true);
	return { total: spool.size, stopped: await forEachEntry(spool.entries(), watcher, visitor) };
}

/** Visits each listed key once. The listing has a budget of its own, so it runs ahead while the visits go on. */
export function walkListing<Item extends Place>(
	items: AsyncIterable<Item>,
	watcher: Watcher,
	visitor: Visitor<Item>,
): Promise<Walked> {
	return Spool.use(async (spool: Spool<Item>) => {
		let listing = true;
		let visiting = true;
		let failure: { thrown: unknown } | undefined;

		const list = async (): Promise<void> => {
			try {
				for await (const item of items) {
					if (!visiting) return;
					await spool.put(idOf(item), item);
					watcher.expect(spool.size, false);
				}
				watcher.expect(spool.size, true);
			} catch (thrown) {
				failure = { thrown };
			} finally {
				listing = false;
			}
		};
		const listed = list();
		const entries = spool.entries(() => listing);
		const stopped = await forEachEntry(entries, watcher, visitor).finally(() => {
			visiting = false;
			return listed;
		});

		if (failure && spool.size === 0) throw failure.thrown;
		const unlisted = failure && `the listing failed (${expected(failure.thrown).message})`;
		return { total: spool.size, stopped: stopped ?? unlisted };
	});
}
