// Both the Luau module and the Open Cloud client are tested against these. They are JSON, as Roblox stores it, so an
// empty table is `[]`.

const LOCK = `"lock":{"server":"s","session":"a","journal":"j","revision":2}`;

function held(fields: string): string {
	return `{"safeProfile":2,${LOCK},${fields}}`;
}

function entry(differences: string, revision = 9): string {
	return `{"base":0,"revision":${revision},"differences":${differences}}`;
}

/** A record that has its session's first two revisions, a journal entry, and the record with that applied. */
export const ENTRY_APPLICATIONS: { name: string; record: string; entry: string; applied: string }[] = [
	{
		name: "puts and removes fields",
		record: held(`"data":{"coins":1,"muted":true,"old":1}`),
		entry: entry(`[[3,["data","coins"],1e18],[3,["data","muted"],false],[4,["data","old"]]]`),
		applied: held(`"data":{"coins":1e18,"muted":false}`),
	},
	{
		name: "takes null for a removal",
		record: held(`"data":{"a":1,"b":2}`),
		entry: entry(`[[3,["data","a"],null]]`),
		applied: held(`"data":{"b":2}`),
	},
	{
		name: "skips the revisions that the record has",
		record: held(`"data":{"items":["a","b"]}`),
		entry: entry(`[[1,["data","x"],1],[2,["data","items"],2,0,["b"]],[3,["data","items"],3,0,["c"]]]`),
		applied: held(`"data":{"items":["a","b","c"]}`),
	},
	{
		name: "skips an entry that the record has whole",
		record: held(`"data":{"coins":5}`),
		entry: entry(`[[2,["data","coins"],1]]`, 2),
		applied: held(`"data":{"coins":5}`),
	},
	{
		name: "counts positions from 1, in order",
		record: held(`"data":{"pets":[{"xp":1},{"xp":2},{"xp":3}]}`),
		entry: entry(`[[3,["data","pets",2,"xp"],20],[4,["data","pets"],1,1,[]],[5,["data","pets",2],{"xp":30}]]`),
		applied: held(`"data":{"pets":[{"xp":20},{"xp":30}]}`),
	},
	{
		name: "splices at the start, in the middle and at the end",
		record: held(`"data":{"n":[1,2,3,4]}`),
		entry: entry(`[[3,["data","n"],1,0,[0]],[4,["data","n"],3,2,[7,false,9]],[5,["data","n"],6,1,[]]]`),
		applied: held(`"data":{"n":[0,1,7,false,9]}`),
	},
	{
		name: "tells a name that is a number from a position",
		record: held(`"data":{"byId":{"1":"a","2":"b"}}`),
		entry: entry(`[[3,["data","byId","1"],"c"],[3,["data","byId","__proto__"],{"x":1}]]`),
		applied: held(`"data":{"byId":{"1":"c","2":"b","__proto__":{"x":1}}}`),
	},
	{
		name: "fills an empty table with names or with items",
		record: held(`"data":{"names":[],"items":[]}`),
		entry: entry(`[[3,["data","names","a"],1],[3,["data","items"],1,0,["a"]]]`),
		applied: held(`"data":{"names":{"a":1},"items":["a"]}`),
	},
	{
		name: "empties tables, and fills them as the other kind",
		record: held(`"data":{"a":{"x":1},"b":[1],"c":{"x":1}}`),
		entry: entry(
			`[[3,["data","a","x"]],[4,["data","a"],1,0,[5]],[5,["data","b"],1,1,[]],[6,["data","b","y"],6],[7,["data","c","x"]]]`,
		),
		applied: held(`"data":{"a":[5],"b":{"y":6},"c":[]}`),
	},
	{
		name: "makes the tables that a path lacks",
		record: held(`"data":{"a":5}`),
		entry: entry(`[[3,["data","a","b"],1],[3,["data","c","d"],1,0,[2]]]`),
		applied: held(`"data":{"a":{"b":1},"c":{"d":[2]}}`),
	},
	{
		name: "changes a value that an earlier difference put",
		record: held(`"data":{"a":1}`),
		entry: entry(`[[3,["data"],{"list":[1]}],[4,["data","list"],2,0,[2]]]`),
		applied: held(`"data":{"list":[1,2]}`),
	},
	{
		name: "records purchases and gifts",
		record: held(`"data":[],"purchases":["p1"]`),
		entry: entry(`[[3,["purchases"],2,0,["p2"]],[4,["gifts"],1,0,[{"id":"a:4","key":"7","body":1}]]]`),
		applied: held(`"data":[],"purchases":["p1","p2"],"gifts":[{"id":"a:4","key":"7","body":1}]`),
	},
	{
		name: "drops the messages that were opened",
		record: held(`"data":{"coins":0},"inbox":[{"id":"m1","body":5},{"id":"m2","body":6},{"id":"m3","body":7}]`),
		entry: entry(`[[2,["opened","m2"],true],[3,["opened","m1"],true],[3,["data","coins"],5]]`),
		applied: held(`"data":{"coins":5},"inbox":[{"id":"m2","body":6},{"id":"m3","body":7}]`),
	},
	{
		name: "keeps the inbox when nothing was opened",
		record: held(`"data":[],"inbox":[{"id":"m1","body":5}]`),
		entry: entry(`[[3,["opened"],[]]]`),
		applied: held(`"data":[],"inbox":[{"id":"m1","body":5}]`),
	},
];

/** Stored values that load. */
export const SOUND_RECORDS = [
	`{"safeProfile":1}`,
	`{"safeProfile":1,"data":{"a":1},"lock":{"server":"s","session":"a","writes":1,"interval":15,"at":1.5}}`,
	`{"safeProfile":2,"data":[],"defaults":[],"purchases":[],"inbox":[],"gifts":[],"received":[],"leftovers":[]}`,
	`{"safeProfile":2,"data":[1,2],"purchases":{},"received":{},"dataVersion":null,"erased":false}`,
	held(`"inbox":[{"id":"m","body":false}],"received":{"a:1":"7"},"leftovers":[{"journal":"j","session":"b"}]`),
];

/** Stored values that do not load, the error's kind, and what support work keeps of them. */
export const UNSOUND_RECORDS: { value: string; kind: string; salvaged?: string }[] = [
	{ value: `{"safeProfile":3,"data":[]}`, kind: "newerData" },
	...[`5`, `[]`, `{"data":{"a":1}}`, `{"safeProfile":0}`, `{"safeProfile":"2"}`].map((value) => ({
		value,
		kind: "invalidStoredData",
		salvaged: `{"safeProfile":2}`,
	})),
	...[
		`"data":"text"`,
		`"dataVersion":"2"`,
		`"dataVersion":1.5`,
		`"dataVersion":-1`,
		`"defaults":true`,
		`"lock":[]`,
		`"lock":{"server":"s","session":"a","revision":"1"}`,
		`"purchases":"p"`,
		`"purchases":[1]`,
		`"purchases":{"a":"p"}`,
		`"inbox":[{"id":"m"}]`,
		`"inbox":[{"id":"m","body":null}]`,
		`"gifts":[{"id":"g","body":1}]`,
		`"received":["7"]`,
		`"received":{"a:1":7}`,
		`"leftovers":[{"journal":"j"}]`,
	].map((field) => ({
		value: `{"safeProfile":2,"erased":true,${field}}`,
		kind: "invalidStoredData",
		salvaged: `{"safeProfile":2,"erased":true}`,
	})),
];
