import { Address } from "../engine/address";
import { isProblem, Problem } from "../engine/problem";
import { ProfileRecord } from "../shared/profileFormat";
import { Tags } from "../validation/tags";
import { Shape } from "./data/shape";
import { outOfStep } from "./record/outOfStep";
import { readRecord } from "./record/readRecord";
import { Purpose } from "./session/purpose";

/** A record that a newer version of the game wrote is refused before its holder hears of us. */
export function unlessNewer(shape: Shape, record: ProfileRecord | Problem): ProfileRecord | Problem {
	return isProblem(record) ? record : (shape.checkVersion(record) ?? record);
}

/** A load starts a new player, migrates and checks. */
export function loadPurpose(address: Address, shape: Shape, tags: Tags, hasImporter: boolean): Purpose {
	let created: ReturnType<Shape["create"]> | undefined;
	return {
		read: (value) => unlessNewer(shape, readRecord(value)),
		prepare: (stored, session) => {
			// This can run many times, and the template only once.
			const start = stored.data === undefined ? (created ??= shape.create(address.key!, session)) : undefined;
			const record = isProblem(start) ? start : shape.upgrade({ ...stored, ...start }, session);
			return isProblem(record) ? record : { record: hasImporter ? record : outOfStep(record), tags };
		},
	};
}
