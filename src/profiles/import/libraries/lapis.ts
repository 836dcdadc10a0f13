import { t } from "@rbxts/t";
import { OUR_NAME } from "../marker";
import { lastWritten, LONG_LOCK_SECONDS, OldFormat } from "../oldFormat";

const isDocument = t.interface({
	data: t.optional(t.any),
	migrationVersion: t.number,
	lastCompatibleVersion: t.optional(t.number),
	lockId: t.optional(t.string),
	[OUR_NAME]: t.optional(t.any),
});

export const LAPIS: OldFormat = {
	read: (value, info) => {
		if (!isDocument(value)) return undefined;
		const { data, migrationVersion, lastCompatibleVersion, lockId } = value;
		return {
			data,
			dataVersion: migrationVersion,
			oldestReader: lastCompatibleVersion,
			lock: lockId === undefined ? undefined : { holder: lockId, until: lastWritten(info) + LONG_LOCK_SECONDS },
			marker: value[OUR_NAME] ?? info?.metadata[OUR_NAME],
		};
	},
	hasVersions: true,
	writer: {
		saveSeconds: 300,
		pollSeconds: 3,
		rewrite: ({ value, info }, { holder, marker, content, userIds }) => {
			const document = {
				// Before 0.2.8, Lapis throws on a document that has no scheme.
				...((value as object | undefined) ?? { compressionScheme: "None" }),
				...(content && {
					data: content.data,
					migrationVersion: content.dataVersion,
					lastCompatibleVersion: content.oldestReader,
				}),
				lockId: holder,
				[OUR_NAME]: marker,
			};
			// A Lapis load drops the fields that it does not know. From 0.3.3 it keeps the metadata, so the marker goes there
			// too, unless the game uses that space.
			const others = { ...info?.metadata, [OUR_NAME]: undefined };
			const metadata = next(others)[0] === undefined ? { [OUR_NAME]: marker } : others;
			return {
				value: document,
				tags: { metadata, userIds: info?.userIds[0] === undefined ? userIds : undefined },
			};
		},
	},
};
