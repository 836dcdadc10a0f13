import { t } from "@rbxts/t";
import { lastWritten, OldFormat } from "../oldFormat";

const LOCK_SECONDS = 600;

const isDocument = t.interface({
	data: t.any,
	documentServiceSchemaVersion: t.literal(0),
	dataSchemaVersion: t.optional(t.number),
	isLocked: t.optional(t.boolean),
	lockTimestamp: t.optional(t.number),
});

export const DOCUMENT_SERVICE: OldFormat = {
	read: (value, info) => {
		if (!isDocument(value)) return undefined;
		const { data, dataSchemaVersion, isLocked, lockTimestamp = lastWritten(info) } = value;
		const lock = isLocked ? { holder: "DocumentService", until: lockTimestamp + LOCK_SECONDS } : undefined;
		return { data, dataVersion: dataSchemaVersion, lock };
	},
	hasVersions: true,
};
