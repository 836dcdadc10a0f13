import { Address } from "../engine/address";
import { isProblem } from "../engine/problem";
import { Tags } from "../validation/tags";
import { Intent } from "./acquire";
import { ProfileRecord } from "../shared/profileFormat";
import { Importer, Seed } from "./importer";
import { Shape } from "./shape";

/** A load imports, migrates and checks inside the write that takes the lock, so a failure leaves nothing behind. */
export function loadIntent(
	address: Address,
	shape: Shape,
	importer: Importer | undefined,
	tags: Tags,
): Omit<Intent, "timeout"> {
	let seed: Seed | undefined;

	const start = (stored: ProfileRecord, { data, dataVersion, purchases, messages = [] }: Seed): ProfileRecord => {
		return { ...stored, data, dataVersion, purchases, inbox: [...messages, ...(stored.inbox ?? [])] };
	};

	return {
		check: (stored) => shape.checkVersion(stored),
		prepare: (stored) => {
			const imports = importer !== undefined && stored.data === undefined && !stored.erased;
			if (imports && seed === undefined) return undefined;
			const record = shape.upgrade(imports ? start(stored, seed!) : stored);
			if (isProblem(record)) return record;
			return { record, tags: imports ? { ...seed!.tags, ...tags } : tags };
		},
		getReady: (timeout) => {
			const fetched = importer!.fetch(address, timeout);
			if (!fetched.ok) return fetched;
			seed = fetched.value;
			return undefined;
		},
	};
}
