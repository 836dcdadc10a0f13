import { Content, LiveRevision, Metadata } from "../backend/records";
import { SimulatedInstance } from "../instance";
import { copyValue } from "../serialization/copy";

/** Imitates `DataStoreKeyInfo`. */
class KeyInfo extends SimulatedInstance {
	readonly Version: string;
	readonly CreatedTime: number;
	readonly UpdatedTime: number;
	private readonly content: Content;

	constructor(revision: LiveRevision) {
		super("DataStoreKeyInfo");
		this.Version = revision.version;
		this.CreatedTime = revision.createdTime;
		this.UpdatedTime = revision.updatedTime;
		this.content = revision.content;
	}

	GetUserIds(): number[] {
		return table.clone(this.content.userIds);
	}

	GetMetadata(): Metadata {
		return copyValue(this.content.metadata);
	}
}

export type ValueAndInfo = LuaTuple<[unknown, KeyInfo | undefined]>;

/** A revision as a script is given it: a copy of the value, and key info unless the store is ordered. */
export function present(revision: LiveRevision | undefined, ordered: boolean): ValueAndInfo {
	if (revision === undefined) return $tuple(undefined, undefined);
	const { value } = revision.content;
	if (ordered) return $tuple(value, undefined);
	return $tuple(copyValue(value), new KeyInfo(revision));
}
