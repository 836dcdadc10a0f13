import type { ChangeTimes, EditTimes, JournalWrite, PetShape } from "../../bench/figures";
import type { Row, Section } from "./section";
import { count, duration, percent, size, times } from "./units";

const CHANGES = [1e5, 1e6].flatMap((bytes) => [false, true].map((isNested) => ({ bytes, isNested })));

const profileChange: Section = {
	name: "profile-change",
	title: "CPU of one change, beside the peers",
	method:
		"One field changes through `update`, with its share of a full copy and check of the profile. The game's own cloning is included. " +
		"ProfileStore's change is a plain assignment. Neither peer checks the data: Lapis runs with no `validate`, and with `freezeData` on, its default, and off.",
	async run({ measure }) {
		const all = await measure<ChangeTimes[]>("cpu/profileChange", CHANGES);
		const rows = all.map(({ whole, safe, profileStore, frozenLapis, unfrozenLapis }, index): Row => {
			const { bytes, isNested } = CHANGES[index]!;
			const title = `${isNested ? "An inventory item's field" : "A top-level field"}, ${size(bytes)}`;
			const peers = [profileStore, frozenLapis, unfrozenLapis].map(duration);
			const isHeadline = bytes === 1e6;
			const target = isHeadline ? { text: "under 1%", met: safe < whole / 100 } : undefined;
			return { cells: [title, `${duration(safe)}, ${percent(safe / whole)}`, ...peers], target, isHeadline };
		});
		return { header: ["Change", "SafeDataStore", "ProfileStore", "Lapis", "Lapis, not freezing"], rows };
	},
};

const PET_SHAPES: Record<PetShape, string> = {
	byId: "a dictionary",
	list: "an array",
	byWorld: "ten worlds",
	mixed: "an adventure game's data",
};
const PET_COUNTS = [50, 500, 5000];
/** What an edit may cost beyond three times its clones. */
const EDIT_CONSTANT_SECONDS = 10e-6;

interface EditFigure {
	readonly title: string;
	readonly show: (seconds: EditTimes) => string;
	readonly target: string;
	/** The time as a share of what the target allows. */
	readonly load: (seconds: EditTimes) => number;
}

const EDIT_FIGURES: readonly EditFigure[] = [
	{
		title: "By path, and its clones alone",
		show: ({ byPath, clones }) => `${duration(byPath)}, ${duration(clones)}`,
		target: `3x the clones + ${duration(EDIT_CONSTANT_SECONDS)}`,
		load: ({ byPath, clones }) => byPath / (3 * clones + EDIT_CONSTANT_SECONDS),
	},
	{
		title: "By path with 100 observers, against none",
		show: ({ byPath, withObservers }) => times(withObservers / byPath),
		target: "1.1x",
		load: ({ byPath, withObservers }) => withObservers / (1.1 * byPath),
	},
	{
		title: "Whole data, and its speed against copy, freeze and compare",
		show: ({ whole, copying }) => `${duration(whole)}, ${times(copying / whole)}`,
		target: "2x as fast",
		load: ({ whole, copying }) => (2 * whole) / copying,
	},
];

const edit: Section = {
	name: "edit",
	title: "CPU of `edit`",
	method:
		"One pet's field changes, in a profile with a schema by field. The clones are a bare `table.clone` of each table on the path, and the observers watch other pets. " +
		"A whole-data `edit` hands out ordinary tables, so it copies the profile and then looks at all of it: edit by path where the data is large.",
	async run({ measure }) {
		const shapes = Object.entries(PET_SHAPES);
		const inputs = shapes.flatMap(([shape]) => PET_COUNTS.map((pets) => ({ shape, count: pets })));
		const all = await measure<EditTimes[]>("cpu/edit", inputs);
		const rows = EDIT_FIGURES.flatMap(({ title, show, target, load }): Row[] => {
			const worst = PET_COUNTS.map((pets) =>
				all.filter((_, index) => inputs[index]!.count === pets).reduce((a, b) => (load(a) > load(b) ? a : b)),
			);
			const met = worst.every((seconds) => load(seconds) <= 1);
			const byShape = shapes.map(([shape, place]) => ({
				cells: [`The same, in ${place}`, ...all.filter((_, index) => inputs[index]!.shape === shape).map(show)],
			}));
			return [
				{
					cells: [`${title}: the worst of ${shapes.length} shapes`, ...worst.map(show)],
					target: { text: target, met },
					isHeadline: true,
				},
				...byShape,
			];
		});
		return { header: ["Edit", ...PET_COUNTS.map((pets) => `${count(pets)} pets`)], rows };
	},
};

const WRITES = [
	{ title: "100 KB each, one pet busy", pets: 1200, busyPets: 1, isHeadline: true },
	{ title: "10 KB each, one pet busy", pets: 120, busyPets: 1 },
	{ title: "100 KB each, five pets busy", pets: 1200, busyPets: 5, isHeadline: true },
];

const journalWrite: Section = {
	name: "journal-write",
	title: "CPU of a journal write",
	method:
		"The median write, in the best of three runs, when 100 players each change one pet every second. Lune has no `JSONEncode`, so the simulator's encoder, in interpreted Luau, stands in for the engine's. " +
		"The total counts it once for the engine and once for each of the module's own encodes.",
	async run({ measure }) {
		const inputs = WRITES.map(({ pets, busyPets }) => ({ pets, busyPets, players: 100 }));
		const all = await measure<JournalWrite[]>("cpu/journalWrite", inputs);
		const rows = all.map(({ seconds, encodes, bytes, encoding }, index): Row => {
			const { title, isHeadline } = WRITES[index]!;
			const total = seconds + (1 + encodes) * encoding;
			return {
				cells: [title, size(bytes), duration(seconds), count(encodes), duration(encoding), duration(total)],
				target: { text: "under 2 ms", met: total < 0.002 },
				isHeadline,
			};
		});
		return { header: ["100 players", "Journal", "The module", "Its encodes", "One encode", "Total"], rows };
	},
};

export const PROFILE_CPU_SECTIONS = [profileChange, edit, journalWrite];
