import assert from "node:assert/strict";
import { it } from "node:test";
import { ENTRY_APPLICATIONS, SOUND_RECORDS, UNSOUND_RECORDS } from "../../test/vectors/records";
import { applyEntry } from "../src/profiles/applyEntry";
import { entryOf } from "../src/profiles/journals";
import { readRecord, salvageRecord } from "../src/profiles/record";
import { parseJson } from "../src/validation/parseJson";

for (const vector of ENTRY_APPLICATIONS) {
	it(`applies a journal entry as the module does: ${vector.name}`, () => {
		const record = readRecord(parseJson(vector.record));
		const journal = { safeJournal: 2, beat: 1, interval: 2, entries: { a: parseJson(vector.entry) } };
		assert.deepEqual(applyEntry(record, entryOf(journal, "a")), parseJson(vector.applied));
		assert.deepEqual([record, journal.entries.a], [vector.record, vector.entry].map(parseJson));
	});
}

it("takes for a profile exactly what the module does", () => {
	for (const value of SOUND_RECORDS) assert.doesNotThrow(() => readRecord(parseJson(value)), value);
	for (const { value, kind, salvaged } of UNSOUND_RECORDS) {
		assert.throws(() => readRecord(parseJson(value)), { kind }, value);
		if (salvaged) assert.deepEqual(salvageRecord(parseJson(value)), parseJson(salvaged));
		else assert.throws(() => salvageRecord(parseJson(value)), { kind });
	}
});
