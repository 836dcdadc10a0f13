import type { CaptureTimes, Memory, MethodTimes, Shape } from "../../bench/figures";
import type { Vm } from "../vm/run";
import type { Scores } from "./comparison";
import type { Row, Section } from "./section";
import { count, duration, size, times } from "./units";

const VM_NAMES: Record<Vm, string> = { embedded: "Embedded", lune: "Lune" };
const FRAME_SECONDS = 0.016;

/** A table with the same rows for each VM. The VMs take turns, as one would slow the other. `only` is for a
 * target that is stated for one VM. */
export function onEachVm(
	name: string,
	header: readonly string[],
	rowsOf: (measure: <Output>(entry: string, input: unknown) => Promise<Output>) => Promise<Row[]>,
	only?: Vm,
): Section {
	return {
		name,
		async run({ measure, vms }) {
			const rows: Row[] = [];
			for (const vm of only !== undefined && vms.includes(only) ? [only] : vms) {
				const own = await rowsOf((entry, input) => measure(`cpu/${entry}`, input, vm));
				rows.push(...own.map((row) => ({ ...row, cells: [VM_NAMES[vm], ...row.cells] })));
			}
			return { header: ["VM", ...header], rows };
		},
	};
}

const DEPTHS = [100, 1000, 10_000];

const queueDepth = onEachVm(
	"queue-depth",
	["Calls", ...DEPTHS.map((depth) => `${count(depth)} waiting`), "Growth"],
	async (measure) => {
		const rows: Row[] = [];
		for (const [keys, title] of Object.entries({ many: "On different keys", one: "On one key" })) {
			const seconds = await measure<Scores<number>>("queueDepth", { keys, depths: DEPTHS });
			const growth = seconds.at(-1)! / seconds[0];
			const target = { text: "1.3x or less", met: growth <= 1.3 };
			rows.push({ cells: [title, ...seconds.map(duration), times(growth)], target });
		}
		return rows;
	},
);

const SHAPES: Record<Shape, string> = {
	records: "Wide: item records",
	numbers: "Wide: one array of numbers",
	dictionary: "Wide: one dictionary",
	deep: "Deep: chains of 40 tables",
	sentences: "Strings of 1 to 8 words",
	text: "Strings of 1 KB",
};
const VALUE_SIZES = [1e3, 1e5, 4e6];

const capture = onEachVm(
	"capture",
	[
		"Data",
		...VALUE_SIZES.map(size),
		"Worst against a copy that checks UTF-8",
		"Worst against `table.clone`",
		`Time for ${size(VALUE_SIZES.at(-1)!)}`,
	],
	async (measure) => {
		const inputs = Object.keys(SHAPES).flatMap((shape) => VALUE_SIZES.map((bytes) => ({ shape, bytes })));
		const all = await measure<CaptureTimes[]>("capture", inputs);
		return Object.values(SHAPES).map((title) => {
			const bySize = all.splice(0, VALUE_SIZES.length);
			const against = (copy: keyof CaptureTimes) => bySize.map((seconds) => seconds.capture / seconds[copy]);
			const ratios = [...against("plain"), Math.max(...against("checking")), Math.max(...against("cloning"))];
			return {
				cells: [title, ...ratios.map(times), duration(bySize.at(-1)!.capture)],
				target: { text: "2x or less", met: Math.max(...against("plain")) <= 2 },
			};
		});
	},
);

const FOLDS = [
	{ bytes: 1e4, updates: 500 },
	{ bytes: 1e5, updates: 50 },
	{ bytes: 1e6, updates: 5 },
];

const folding = onEachVm(
	"folding",
	["Waiting on one key", "Longest frame", "With one update alone", "Ratio"],
	async (measure) => {
		const frames = await measure<[alone: number, folded: number][]>("folding", FOLDS);
		return frames.map(([alone, folded], index) => {
			const title = `${FOLDS[index]!.updates} updates of ${size(FOLDS[index]!.bytes)}`;
			return {
				cells: [title, duration(folded), duration(alone), times(folded / alone)],
				target: { text: "under 16 ms", met: folded < FRAME_SECONDS },
			};
		});
	},
);

const memory = onEachVm(
	"memory",
	["Keys written", "Heap growth while busy", "Heap growth when quiet", "Held by the module when quiet"],
	async (measure) => {
		const keys = 100_000;
		const { busy, quiet, held } = await measure<Memory>("memory", { keys });
		const target = { text: "holds under 1% of the busy growth", met: held < busy / 100 };
		return [{ cells: [count(keys), ...[busy, quiet, held].map((kilobytes) => size(kilobytes * 1024))], target }];
	},
);

const methods = onEachVm(
	"methods",
	["Method", "Sizes", "Small", "Large", "10 times as large", "Growth", "Encodes"],
	async (measure) =>
		(await measure<MethodTimes[]>("methods", undefined)).map(({ method, unit, sizes, seconds, encodes }) => {
			const [, large, larger] = seconds;
			if (large === undefined || larger === undefined) {
				return { cells: [method, "", duration(seconds[0]!), "", "", "", count(encodes)] };
			}
			const sized = unit === "bytes" ? sizes.map(size).join(", ") : `${sizes.map(count).join(" / ")} ${unit}`;
			return {
				cells: [method, sized, ...seconds.map(duration), times(larger / large), count(encodes)],
				target: { text: "20x or less", met: larger / large <= 20 },
			};
		}),
);

export const CPU_SECTIONS = [queueDepth, capture, folding, memory, methods];
