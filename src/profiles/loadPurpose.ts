import { Address } from "../engine/address";
import { isProblem, Problem } from "../engine/problem";
import { ProfileRecord } from "../shared/profileFormat";
import { Tags } from "../validation/tags";
import { Shape } from "./data/shape";
import { Importer, Seed } from "./import/importer";
import { readRecord } from "./record/readRecord";
import { Purpose } from "./session/takeover";

function withSeed(stored: ProfileRecord, { data, dataVersion, purchases, messages = [] }: Seed): ProfileRecord {
	return { ...stored, data, dataVersion, purchases, inbox: [...messages, ...(stored.inbox ?? [])] };
}

/** A record that a newer version of the game wrote is refused before its holder hears of us. */
export function unlessNewer(shape: Shape, record: ProfileRecord | Problem): ProfileRecord | Problem {
	return isProblem(record) ? record : (shape.checkVersion(record) ?? record);
}

/** A load imports, migrates and checks. */
export function loadPurpose(address: Address, shape: Shape, importer: Importer | undefined, tags: Tags): Purpose {
	let seed: Seed | undefined;
	let created: ReturnType<Shape["create"]> | undefined;
	return {
		read: (value) => unlessNewer(shape, readRecord(value)),
		prepare: (stored, session) => {
			const imports = importer !== undefined && stored.data === undefined && !stored.erased;
			if (imports && seed === undefined) return undefined;
			const found = imports ? withSeed(stored, seed!) : stored;
			// This can run many times, and the template only once.
			const start = found.data === undefined ? (created ??= shape.create(address.key!, session)) : undefined;
			const record = isProblem(start) ? start : shape.upgrade({ ...found, ...start }, session);
			return isProblem(record) ? record : { record, tags: imports ? { ...seed!.tags, ...tags } : tags };
		},
		getReady: (onDone) =>
			importer!.fetch(address, (fetched) => {
				if (fetched.ok) seed = fetched.value;
				onDone(fetched.ok ? undefined : fetched);
			}),
	};
}
