import { rm } from "node:fs/promises";
import { ClassicLevel } from "classic-level";
import { z } from "zod";
import { CloudError } from "../errors";

/** Small buffers, because these databases are read once from end to end. */
const OPTIONS = { valueEncoding: "json", cacheSize: 1 << 20, writeBufferSize: 1 << 20 } as const;

const lockedDatabase = z.object({ cause: z.object({ code: z.literal("LEVEL_LOCKED") }) });

/** The operating system holds the database's lock, and frees it however the process ends. */
export async function openDatabase<Value>(folder: string, activity: string): Promise<ClassicLevel<string, Value>> {
	const database = new ClassicLevel<string, Value>(folder, OPTIONS);
	try {
		await database.open();
	} catch (thrown) {
		if (!lockedDatabase.safeParse(thrown).success) throw thrown;
		throw new CloudError("locked", `Another process is ${activity}. Wait for it, or stop it.`);
	}
	return database;
}

/** Does the work with a database that no other process can have, and removes that afterwards. */
export async function withDatabase<Value, T>(
	folder: string,
	activity: string,
	work: (database: ClassicLevel<string, Value>) => Promise<T>,
): Promise<T> {
	const database = await openDatabase<Value>(folder, activity);
	try {
		return await work(database);
	} finally {
		await database.close();
		await rm(folder, { recursive: true, force: true });
	}
}
