import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { ClassicLevel } from "classic-level";
import type { Attempt } from "../writes/writeEntry";
import { openDatabase } from "./database";

/** What makes two runs the same job. */
export interface JobIdentity {
	/** The command, the server, the universe, the store and the scope. */
	readonly target: string;
	/** The digest of the script or the import file. */
	readonly source: string;
}

/** A write to an ordered key, and the value that it was to replace. */
export interface OrderedAttempt {
	readonly token: string;
	readonly before?: number;
	readonly after: number;
}

/** The digest of the line that an import wrote. It is `true` where a job has no such lines. */
export type Mark = string | true;

export type Begun = (Attempt | OrderedAttempt) & { readonly mark?: Mark };

const DATABASE = "journal";

/** Which keys a job has finished, and the write that it was about to send for each of those that it has begun. */
export class Progress {
	readonly #database: ClassicLevel<string, JobIdentity>;
	readonly #finished;
	readonly #attempts;

	private constructor(database: ClassicLevel<string, JobIdentity>) {
		this.#database = database;
		this.#finished = database.sublevel<string, Mark>("finished", { valueEncoding: "json" });
		this.#attempts = database.sublevel<string, Begun>("attempts", { valueEncoding: "json" });
	}

	static exists(folder: string): boolean {
		return existsSync(join(folder, DATABASE));
	}

	static async open(folder: string): Promise<Progress> {
		await mkdir(folder, { recursive: true, mode: 0o700 });
		return new Progress(await openDatabase(join(folder, DATABASE), `running the job in ${folder}`));
	}

	identity(): Promise<JobIdentity | undefined> {
		return this.#database.get("identity");
	}

	claim(identity: JobIdentity): Promise<void> {
		return this.#database.put("identity", identity, { sync: true });
	}

	finishedWith(key: string): Promise<Mark | undefined> {
		return this.#finished.get(key);
	}

	attemptOn(key: string): Promise<Begun | undefined> {
		return this.#attempts.get(key);
	}

	unsettledKeys(): AsyncIterable<string> {
		return this.#attempts.keys();
	}

	begin(key: string, attempt: Begun): Promise<void> {
		const batch = this.#database.batch().put(key, attempt, { sublevel: this.#attempts });
		return batch.del(key, { sublevel: this.#finished }).write({ sync: true });
	}

	abandon(key: string): Promise<void> {
		return this.#attempts.del(key);
	}

	/** It need not wait for the disk: if this record is lost, the attempt remains, and the trail settles it. */
	finish(key: string, mark: Mark): Promise<void> {
		const batch = this.#database.batch().put(key, mark, { sublevel: this.#finished });
		return batch.del(key, { sublevel: this.#attempts }).write();
	}

	close(): Promise<void> {
		return this.#database.close();
	}
}
