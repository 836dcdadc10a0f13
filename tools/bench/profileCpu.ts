import type { EditTimes, JournalWrite, PetShape } from "../../bench/figures";
import { compare, type Scores } from "./comparison";
import { onEachVm } from "./cpu";
import { LIBRARY_IDS, LIBRARY_NAMES } from "./profiles";
import type { Row } from "./section";
import { count, duration, percent, size, times } from "./units";

const profileChange = onEachVm("profile-change", ["Profile", ...LIBRARY_NAMES], async (measure) => {
	const rows: Row[] = [];
	for (const bytes of [1e5, 1e6]) {
		const shares = await measure<Scores<number>>("profileChange", { libraries: LIBRARY_IDS, bytes });
		rows.push(compare(shares, { title: size(bytes), show: percent, target: ["under 1%", (ours) => ours < 0.01] }));
	}
	return rows;
});

const PET_SHAPES: Record<PetShape, string> = { byId: "in a dictionary", list: "in an array", byWorld: "in ten worlds" };
/** What an edit may cost beyond three times its clones. */
const EDIT_CONSTANT_SECONDS = 10e-6;

const edit = onEachVm(
	"edit",
	[
		"Pets",
		"By path",
		"Its clones alone",
		"With 100 observers",
		"Whole data",
		"Copy, freeze and compare, against that",
	],
	async (measure) => {
		const inputs = Object.keys(PET_SHAPES).flatMap((shape) =>
			[50, 500, 5000].map((pets) => ({ shape, count: pets })),
		);
		return (await measure<EditTimes[]>("edit", inputs)).map(
			({ byPath, withObservers, clones, whole, copying }, index) => {
				const { shape, count: pets } = inputs[index]!;
				const met =
					byPath <= 3 * clones + EDIT_CONSTANT_SECONDS &&
					withObservers < 1.1 * byPath &&
					copying >= 2 * whole;
				const figures = [
					duration(byPath),
					duration(clones),
					times(withObservers / byPath),
					duration(whole),
					times(copying / whole),
				];
				return {
					cells: [`${count(pets)} ${PET_SHAPES[shape as PetShape]}`, ...figures],
					target: { text: "3x the clones + 10 µs; under 1.1x; 2x", met },
				};
			},
		);
	},
	"lune",
);

const WRITES = [
	{ title: "100 KB each, one pet busy", pets: 1200, busyPets: 1 },
	{ title: "10 KB each, one pet busy", pets: 120, busyPets: 1 },
	{ title: "100 KB each, five pets busy", pets: 1200, busyPets: 5 },
];

const journalWrite = onEachVm(
	"journal-write",
	["100 players", "The module", "Its encodes", "Journal", "The engine's encode, in Luau"],
	async (measure) => {
		const inputs = WRITES.map((input) => ({ ...input, players: 100 }));
		return (await measure<JournalWrite[]>("journalWrite", inputs)).map(
			({ seconds, encodes, bytes, encoding }, index) => ({
				cells: [WRITES[index]!.title, duration(seconds), count(encodes), size(bytes), duration(encoding)],
				target: { text: "under 2 ms together", met: seconds + (1 + encodes) * encoding < 0.002 },
			}),
		);
	},
	"lune",
);

export const PROFILE_CPU_SECTIONS = [profileChange, edit, journalWrite];
