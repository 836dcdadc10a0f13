import { isProblem, Problem } from "../engine/problem";
import { copyValue } from "../validation/copy";
import { protect } from "../validation/protect";
import { checkStored, checkWritten, Schema } from "../validation/schema";
import { walk, Walked } from "../validation/walk";
import { MAX_PROFILE_BYTES, ProfileRecord } from "../shared/profileFormat";
import { newerData } from "./record";
import { fillDefaults, noteDefaults } from "./template";
import { Migration } from "./types";

/** Checks and freezes a copy of data. What was sealed before is neither copied nor checked again. */
export function seal(data: unknown): Walked | Problem {
	if (typeIs(data, "table")) return walk(data, MAX_PROFILE_BYTES, true);
	return { kind: "invalidValue", reason: `a profile's data must be a table, and this is of type ${typeOf(data)}.` };
}

/** Seals data that the game gives, and holds it to the schema. */
export function admit(data: unknown, schema: Schema<unknown> | undefined): Walked | Problem {
	const sealed = seal(data);
	return isProblem(sealed) ? sealed : (checkWritten(schema, sealed.value) ?? sealed);
}

export function migrationFailed(what: string, problem: Problem): Problem {
	return {
		...problem,
		kind: "migrationFailed",
		reason: `${what} failed, and the profile is as it was: ${problem.reason}`,
	};
}

/** What a game's data must look like, and how older data gets there. */
export class Shape {
	public constructor(
		private readonly template: object,
		private readonly schema: Schema<unknown> | undefined,
		private readonly migrations: readonly Migration[],
	) {}

	public admit(data: unknown): Walked | Problem {
		return admit(data, this.schema);
	}

	public checkVersion({ dataVersion = 0 }: ProfileRecord): Problem | undefined {
		return dataVersion > this.migrations.size() ? newerData("the game") : undefined;
	}

	/** The record with its data migrated, filled in, checked and sealed. */
	public upgrade(record: ProfileRecord): ProfileRecord | Problem {
		const newer = this.checkVersion(record);
		if (newer !== undefined) return newer;
		const latest = this.migrations.size();
		const from = record.data === undefined ? latest : (record.dataVersion ?? 0);
		let data: unknown = from < latest ? copyValue(record.data) : (record.data ?? this.template);
		for (const number of $range(from + 1, latest)) {
			const [problem, migrated] = protect("migration", this.migrations[number - 1], data as never);
			if (problem !== undefined) return migrationFailed(`migration ${number}`, problem);
			if (!typeIs(migrated, "table")) {
				return migrationFailed(`migration ${number}`, {
					kind: "invalidValue",
					reason: "it must return the data.",
				});
			}
			data = migrated;
		}

		const sealed = seal(fillDefaults(data, this.template, record.defaults, record.data));
		const unfit = isProblem(sealed) ? sealed : checkStored(this.schema, sealed.value);
		if (unfit !== undefined) {
			return from < latest ? migrationFailed("migrating", unfit) : { ...unfit, kind: "invalidStoredData" };
		}
		const defaults = noteDefaults(this.template, record.defaults);
		return { ...record, data: (sealed as Walked).value as object, dataVersion: latest, defaults };
	}
}
