import { JOURNAL_STORE } from "../../src/shared/journalFormat";
import { FORMAT_FIELD, type ProfileRecord } from "../../src/shared/profileFormat";
import type { Outcome, Session, StoredKey } from "./play";
import { formatTable } from "./table";

const MAX_KEYS = 40;
const MAX_VALUE_LENGTH = 80;

function count(amount: number, noun: string): string {
	return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export function describeSession({ servers, players, seconds, faultRate, seed }: Session): string {
	const faults = `${Number((faultRate * 100).toFixed(4))}% of writes failing`;
	return `Simulated: ${count(servers, "server")} with ${count(players, "player")} each for ${seconds} s, ${faults}, seed ${seed}.`;
}

/** Of a profile, the game's data comes first: the rest of the record is the library's. */
function describeValue(json: string): string {
	const record = JSON.parse(json) as Partial<ProfileRecord> | null;
	if (record?.[FORMAT_FIELD] === undefined) return json;
	const { data, lock, inbox = [], gifts = [] } = record;
	const notes = [
		...(lock === undefined ? [] : ["still locked"]),
		...(inbox.length > 0 ? [`${count(inbox.length, "message")} waiting`] : []),
		...(gifts.length > 0 ? [`${count(gifts.length, "gift")} to deliver`] : []),
	];
	return `profile${notes.length > 0 ? ` (${notes.join(", ")})` : ""} ${JSON.stringify(data) ?? "with no data yet"}`;
}

function keyRow({ store, scope, key, ordered, json }: StoredKey): string[] {
	const whole = json === undefined ? "(removed)" : describeValue(json);
	const value = whole.length > MAX_VALUE_LENGTH ? `${whole.slice(0, MAX_VALUE_LENGTH)}...` : whole;
	return [ordered ? `${store} (ordered)` : store, scope === "global" ? key : `${scope}/${key}`, value];
}

function describeKeys(keys: readonly StoredKey[]): string {
	if (keys.length === 0) return "Nothing was stored.";
	const rows = keys.map(keyRow).sort((a, b) => a.join().localeCompare(b.join(), "en", { numeric: true }));
	const table = formatTable([["Store", "Key", "Value"], ...rows.slice(0, MAX_KEYS)]);
	return keys.length > MAX_KEYS ? `${table}\n... and ${count(keys.length - MAX_KEYS, "more key")}` : table;
}

/** What a game printed, what it left in the data stores, and what that cost. */
export function describeOutcome({ log, keys, counters }: Outcome): string {
	const lines = log.map(
		({ time, server, level, text }) =>
			`${time.toFixed(2).padStart(7)} s  server ${server}  ${level === "warn" ? "warning: " : ""}${text}`,
	);
	const sum = (amounts: number[]) => amounts.reduce((total, amount) => total + amount, 0);
	const requests = sum(counters.flatMap((server) => Object.values(server.requests)));
	const faults = sum(counters.map((server) => server.faults));
	const totals = `${count(requests, "data store request")}, ${count(faults, "fault")} injected.`;
	const data = describeKeys(keys.filter(({ store }) => store !== JOURNAL_STORE));
	const hasJournal = keys.some(({ store, json }) => store === JOURNAL_STORE && json !== undefined);
	const caveat = hasJournal
		? "A server left a journal, so a profile that is still locked may have later changes."
		: "";
	return [lines.join("\n"), data, caveat, totals].filter((part) => part !== "").join("\n\n");
}
