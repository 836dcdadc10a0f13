import { MAX_TIMESTAMP_LEAD_SECONDS } from "../../shared/limits";
import { listKeys, listVersions, Rank } from "../backend/listings";
import { Entry, ifLive, isVersion, Revision } from "../backend/records";
import { ERRORS } from "../errorText";
import { instanceWith } from "../instance";
import { Method } from "../network/request";
import { enumName, toText } from "./checks";
import { GlobalStore } from "./globalStore";
import { present, ValueAndInfo } from "./keyInfo";
import { fromCursor, ListingPages, pageSizeOr, toCursor } from "./pages";
import { Target } from "./target";

const DEFAULT_KEY_PAGE_SIZE = 50;
const DEFAULT_VERSION_PAGE_SIZE = 1024;
const SORT_DIRECTIONS = ["Ascending", "Descending"];

/** Imitates `DataStore`, apart from the deprecated `RemoveVersionAsync` and `OnUpdate`. */
export class StandardStore extends GlobalStore {
	readonly ClassName = "DataStore";

	GetVersionAsync(key: unknown, version: unknown): ValueAndInfo {
		const target = this.target(key);
		const id = toText(version, 2);
		if (!isVersion(id)) error(ERRORS.badVersion, 0);
		return this.readVersion("GetVersionAsync", target, (revision) => revision.version === id);
	}

	GetVersionAtTimeAsync(key: unknown, timestamp: unknown): ValueAndInfo {
		const target = this.target(key);
		const latest = this.client.parts.storage.unixMillis() + MAX_TIMESTAMP_LEAD_SECONDS * 1000;
		if (!(typeIs(timestamp, "number") && timestamp > 0 && timestamp <= latest)) error(ERRORS.badTimestamp, 0);
		return this.readVersion("GetVersionAtTimeAsync", target, (revision) => revision.updatedTime <= timestamp);
	}

	ListVersionsAsync(key: unknown, direction: unknown = "Ascending", minDate = 0, maxDate = 0, pageSize?: number) {
		const { client } = this;
		const target = this.target(key);
		const query = {
			ascending: enumName(direction, SORT_DIRECTIONS) !== "Descending",
			min: minDate,
			max: maxDate === 0 ? math.huge : maxDate,
			pageSize: pageSizeOr(DEFAULT_VERSION_PAGE_SIZE, pageSize),
		};
		return new ListingPages<Revision, Rank>(client, {
			className: "DataStoreVersionPages",
			request: { ...target.read("ListVersionsAsync", 1, () => 0), budget: "StandardList" },
			fetch: (after) => listVersions(client.parts.storage, target.address, query, after),
			describe: (revision) =>
				instanceWith("DataStoreObjectVersionInfo", {
					Version: revision.version,
					CreatedTime: revision.updatedTime,
					IsDeleted: revision.content === undefined,
				}),
		});
	}

	ListKeysAsync(prefix = "", pageSize?: number, cursor?: string, excludeDeleted = false) {
		const { client } = this;
		const { store, scope } = this.handle;
		const scopePrefix = scope === undefined ? "" : `${scope}/`;
		const query = {
			store,
			prefix: scopePrefix + toText(prefix),
			pageSize: pageSizeOr(DEFAULT_KEY_PAGE_SIZE, pageSize),
			excludeDeleted,
		};
		return new ListingPages<Entry, string>(
			client,
			{
				className: "DataStoreKeyPages",
				request: { method: "ListKeysAsync", trip: "read", budget: "StandardList", cost: 1, store },
				fetch: (after) => listKeys(client.parts.storage, query, after),
				describe: (entry) =>
					instanceWith("DataStoreKey", { KeyName: entry.address.path.sub(scopePrefix.size() + 1) }),
				cursorOf: toCursor,
			},
			fromCursor(cursor),
		);
	}

	BatchGetAsync(): never {
		error("BatchGetAsync is only supported on ordered data stores", 0);
	}

	/** Reads the newest version that matches. */
	private readVersion(method: Method, target: Target, matches: (revision: Revision) => boolean): ValueAndInfo {
		const find = () => ifLive(this.client.parts.storage.history(target.address).filter(matches).pop());
		const request = target.read(method, 1, () => find()?.content.json.size() ?? 0);
		return present(this.client.call(request, find), false);
	}
}
