import { isProblem } from "../../src/engine/problem";
import { applyEntry } from "../../src/profiles/record/applyEntry";
import { readRecord, salvageRecord } from "../../src/profiles/record/readRecord";
import { JournalEntry } from "../../src/shared/journalFormat";
import { ProfileRecord } from "../../src/shared/profileFormat";
import { decodeJson } from "../../src/simulator/serialization/decode";
import { assertSame } from "../support/harness";
import { ENTRY_APPLICATIONS, SOUND_RECORDS, UNSOUND_RECORDS } from "../vectors/records";

export = () => {
	for (const { name, record, entry, applied } of ENTRY_APPLICATIONS) {
		it(`applies a journal entry as the shared vectors say: ${name}`, () => {
			const result = applyEntry(decodeJson(record) as ProfileRecord, decodeJson(entry) as JournalEntry);
			assertSame(result, decodeJson(applied));
		});
	}

	it("takes for a profile what the shared vectors say", () => {
		for (const value of SOUND_RECORDS) assertSame(isProblem(readRecord(decodeJson(value))), false, value);
		for (const { value, kind, salvaged } of UNSOUND_RECORDS) {
			const [read, kept] = [readRecord(decodeJson(value)), salvageRecord(decodeJson(value))];
			assertSame(isProblem(read) && read.kind, kind, value);
			assertSame(isProblem(kept) ? kept.kind : kept, salvaged === undefined ? kind : decodeJson(salvaged), value);
		}
	});
};
