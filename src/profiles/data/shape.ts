import { isProblem, Problem } from "../../engine/problem";
import { ProfileRecord } from "../../shared/profileFormat";
import { copyValue } from "../../validation/copy";
import { protect } from "../../validation/protect";
import { AnySchema, checkStored, checkWritten } from "../../validation/schema";
import { showPath } from "../../validation/show";
import { newerData } from "../record/readRecord";
import { carryGaps, fillDefaults, findDropped, findGaps, noteDefaults } from "./defaults";
import { seal } from "./reseal";

/** Takes data from one version to the next. It may change `data` in place, and must return the result. */
type Migrate = (data: never) => object;

/** With `backwardsCompatible`, a server from before the migration may still load data that has had it. */
export type Migration = Migrate | { readonly migrate: Migrate; readonly backwardsCompatible?: boolean };

const NO_FIELDS = table.freeze({});

export function migrationFailed(what: string, problem: Problem): Problem {
	const reason = `${what} failed, and the profile is as it was: ${problem.reason}`;
	return new Problem({ ...problem, kind: "migrationFailed", reason });
}

/** What a game's data must look like, and how older data gets there. */
export class Shape {
	private readonly migrations: readonly Migrate[];
	/** The fewest migrations that a server needs to read data which has had all of ours. */
	public readonly oldestReader: number;
	public readonly latest: number;

	/** `template` is sealed, or else it makes a new player's data from their key. */
	public constructor(
		private readonly template: object | ((key: string) => unknown),
		private readonly schema: AnySchema | undefined,
		migrations: readonly Migration[],
	) {
		this.migrations = migrations.map((step) => (typeIs(step, "function") ? step : step.migrate));
		this.latest = migrations.size();
		const isBreaking = (step: Migration) => typeIs(step, "function") || step.backwardsCompatible !== true;
		this.oldestReader = migrations.reduce((last, step, index) => (isBreaking(step) ? index + 1 : last), 0);
	}

	/** Holds a change from one sealed value to another to the schema. It must keep the fields that `kept` names. */
	public checkChange(before: object, after: object, kept: object | undefined): Problem | undefined {
		const dropped = kept && findDropped(kept, before, after);
		if (dropped === undefined) return checkWritten(this.schema, after, before);
		const path = showPath(dropped);
		const reason = `the new data lacks the template's field ${path}, so nothing changed. Carry it over, or remove it on purpose with edit.`;
		return new Problem({ kind: "invalidValue", path, reason });
	}

	public checkVersion({ dataVersion = 0, compatible }: ProfileRecord): Problem | undefined {
		const needed = compatible?.to === dataVersion ? compatible.from : dataVersion;
		return needed > this.latest ? newerData("the game") : undefined;
	}

	/** The part of a record that a new player starts with. */
	public create(key: string, owner: string): Pick<ProfileRecord, "data" | "dataVersion" | "defaults"> | Problem {
		const { template } = this;
		const [thrown, made] = protect("template", typeIs(template, "function") ? template : () => template, key);
		const data = thrown ?? seal(made, owner);
		const problem = isProblem(data) ? data : template === made ? undefined : checkWritten(this.schema, data);
		if (problem !== undefined) return new Problem({ ...problem, reason: `for a new player, ${problem.reason}` });
		return { data, dataVersion: this.latest, defaults: noteDefaults(data, undefined) };
	}

	/** A record that has data, with that migrated, filled in, checked, and sealed for `owner`. */
	public upgrade(record: ProfileRecord, owner: string): ProfileRecord | Problem {
		const [version, latest] = [record.dataVersion ?? 0, this.latest];
		const migrated = this.checkVersion(record) ?? (version < latest ? this.migrate(record) : record);
		if (isProblem(migrated)) return migrated;
		const data = this.fill(migrated, owner);
		if (isProblem(data)) {
			return version < latest
				? migrationFailed("migrating", data)
				: new Problem({ ...data, kind: "invalidStoredData" });
		}
		const upgraded = { ...record, data, defaults: noteDefaults(this.defaults(), migrated.defaults) };
		// Data from a newer release keeps its version, so that no migration runs twice when that release returns.
		if (version > latest) return upgraded;
		const compatible = this.oldestReader < latest ? { from: this.oldestReader, to: latest } : undefined;
		return { ...upgraded, dataVersion: latest, compatible };
	}

	/** The `defaults` for data from a library that never filled anything in: what one of its tables lacks, play removed. */
	public filledIn(data: object): object {
		const names = noteDefaults(this.defaults(), undefined) as Map<string, unknown>;
		for (const [name] of names) if (!(data as Map<string, unknown>).has(name)) names.delete(name);
		return names;
	}

	/** A template that is a function is for new players alone. What it makes can differ every time. */
	private defaults(): object {
		return typeIs(this.template, "function") ? NO_FIELDS : this.template;
	}

	private migrate(record: ProfileRecord): ProfileRecord | Problem {
		let data = copyValue(record.data!);
		const gaps = findGaps(record.defaults, record.data, data);
		for (const number of $range((record.dataVersion ?? 0) + 1, this.latest)) {
			const [thrown, migrated] = protect("migration", this.migrations[number - 1], data as never);
			if (thrown !== undefined || !typeIs(migrated, "table")) {
				const problem = thrown ?? new Problem({ kind: "invalidValue", reason: "it must return the data." });
				return migrationFailed(`migration ${number}`, problem);
			}
			data = migrated;
		}
		const defaults = this.defaults() === NO_FIELDS ? record.defaults : carryGaps(gaps, data, this.template);
		return { ...record, data, defaults };
	}

	/** Fields that play removed stay removed, except for those without which the schema would lock the player out. */
	private fill({ data, defaults }: ProfileRecord, owner: string): object | Problem {
		let removedCount = 0;
		const fillWith = (refills: (index: number) => boolean) => {
			removedCount = 0;
			const sealed = seal(
				fillDefaults(data, this.defaults(), defaults, () => refills(++removedCount)),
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
