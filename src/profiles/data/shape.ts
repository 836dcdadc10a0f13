import { isProblem, Problem } from "../../engine/problem";
import { ProfileRecord } from "../../shared/profileFormat";
import { copyValue } from "../../validation/copy";
import { protect } from "../../validation/protect";
import { checkStored, checkWritten, Schema } from "../../validation/schema";
import { showPath } from "../../validation/show";
import { newerData } from "../record/readRecord";
import { carryGaps, fillDefaults, findDropped, findGaps, noteDefaults } from "./defaults";
import { seal } from "./reseal";

/** Takes data from one version to the next. It may change `data` in place, and must return the result. */
export type Migration = (data: never) => object;

export function migrationFailed(what: string, problem: Problem): Problem {
	const reason = `${what} failed, and the profile is as it was: ${problem.reason}`;
	return new Problem({ ...problem, kind: "migrationFailed", reason });
}

/** What a game's data must look like, and how older data gets there. */
export class Shape {
	/** `template` is sealed. */
	public constructor(
		private readonly template: object,
		private readonly schema: Schema<unknown> | undefined,
		private readonly migrations: readonly Migration[],
	) {}

	/** Holds a change from one sealed value to another to the schema and, unless it `mayDrop` fields, the template. */
	public checkChange(before: object, after: object, mayDrop: boolean): Problem | undefined {
		const dropped = mayDrop ? undefined : findDropped(this.template, before, after);
		if (dropped === undefined) return checkWritten(this.schema, after);
		const path = showPath(dropped);
		const reason = `the new data lacks ${path}, which the template has, so nothing changed. Carry it over, or remove it on purpose with edit.`;
		return new Problem({ kind: "invalidValue", path, reason });
	}

	public checkVersion({ dataVersion = 0 }: ProfileRecord): Problem | undefined {
		return dataVersion > this.migrations.size() ? newerData("the game") : undefined;
	}

	/** The record with its data migrated, filled in, checked, and sealed for `owner`. */
	public upgrade(record: ProfileRecord, owner: string): ProfileRecord | Problem {
		const latest = this.migrations.size();
		const isBehind = record.data !== undefined && (record.dataVersion ?? 0) < latest;
		const migrated = this.checkVersion(record) ?? (isBehind ? this.migrate(record) : record);
		if (isProblem(migrated)) return migrated;
		const data = this.fill(migrated, owner);
		if (isProblem(data)) {
			return isBehind ? migrationFailed("migrating", data) : new Problem({ ...data, kind: "invalidStoredData" });
		}
		return { ...record, data, dataVersion: latest, defaults: noteDefaults(this.template, migrated.defaults) };
	}

	private migrate(record: ProfileRecord): ProfileRecord | Problem {
		let data = copyValue(record.data!);
		const gaps = findGaps(record.defaults, record.data, data);
		for (const number of $range((record.dataVersion ?? 0) + 1, this.migrations.size())) {
			const [thrown, migrated] = protect("migration", this.migrations[number - 1], data as never);
			if (thrown !== undefined || !typeIs(migrated, "table")) {
				const problem = thrown ?? new Problem({ kind: "invalidValue", reason: "it must return the data." });
				return migrationFailed(`migration ${number}`, problem);
			}
			data = migrated;
		}
		return { ...record, data, defaults: carryGaps(gaps, data, this.template) };
	}

	/** Fields that play removed stay removed, except for those without which the schema would lock the player out. */
	private fill({ data = this.template, defaults }: ProfileRecord, owner: string): object | Problem {
		let removedCount = 0;
		const fillWith = (refills: (index: number) => boolean) => {
			removedCount = 0;
			const sealed = seal(
				fillDefaults(data, this.template, defaults, () => refills(++removedCount)),
				owner,
			);
			return isProblem(sealed) ? sealed : (checkStored(this.schema, sealed) ?? sealed);
		};
		const plain = fillWith(() => false);
		if (!isProblem(plain) || removedCount === 0) return plain;

		let best = fillWith(() => true);
		if (isProblem(best)) return plain;
		const spared = new Set<number>();
		for (const candidate of $range(1, removedCount)) {
			const tried = fillWith((index) => index !== candidate && !spared.has(index));
			if (isProblem(tried)) continue;
			spared.add(candidate);
			best = tried;
		}
		return best;
	}
}
