import type { CaptureTimes, Memory, Shape } from "../../bench/figures";
import type { Scores } from "./comparison";
import type { Row, Section } from "./section";
import { count, duration, size, times } from "./units";

const FRAME_SECONDS = 0.016;
const DEPTHS = [100, 1000, 10_000];

const queueDepth: Section = {
	name: "queue-depth",
	title: "Queue depth",
	method:
		"The module's time for one `increment`, from the call to its answer. On different keys, callers keep the queue at its depth while the budget lets calls through. " +
		"On one key, the calls come in bursts and fold.",
	async run({ measure }) {
		const rows: Row[] = [];
		for (const [keys, title] of Object.entries({ many: "On different keys", one: "On one key" })) {
			const seconds = await measure<Scores<number>>("cpu/queueDepth", { keys, depths: DEPTHS });
			const growth = seconds.at(-1)! / seconds[0];
			const target = { text: "1.3x or less", met: growth <= 1.3 };
			rows.push({ cells: [title, ...seconds.map(duration), times(growth)], target });
		}
		return { header: ["Calls", ...DEPTHS.map((depth) => `${count(depth)} waiting`), "Growth"], rows };
	},
};

const SHAPES: Record<Shape, string> = {
	records: "Wide: item records",
	numbers: "Wide: one array of numbers",
	dictionary: "Wide: one dictionary",
	deep: "Deep: chains of 40 tables",
	sentences: "Strings of 1 to 8 words",
	text: "Strings of 1 KB",
};
const VALUE_SIZES = [1e3, 1e5, 4e6];

const capture: Section = {
	name: "capture",
	title: "Checking and capturing a value",
	method:
		"The time of the one pass that checks and copies a value, over that of a plain recursive copy. Sizes are bytes of JSON. " +
		"A copy shares strings without reading them, and the check has to read every byte to refuse invalid UTF-8. " +
		"So data that is mostly strings can miss the target by any factor, and the copy that checks UTF-8 is the like-for-like figure there.",
	async run({ measure }) {
		const inputs = Object.keys(SHAPES).flatMap((shape) => VALUE_SIZES.map((bytes) => ({ shape, bytes })));
		const all = await measure<CaptureTimes[]>("cpu/capture", inputs);
		const rows = Object.values(SHAPES).map((title) => {
			const bySize = all.splice(0, VALUE_SIZES.length);
			const against = (copy: keyof CaptureTimes) => bySize.map((seconds) => seconds.capture / seconds[copy]);
			const ratios = [...against("plain"), Math.max(...against("checking")), Math.max(...against("cloning"))];
			return {
				cells: [title, ...ratios.map(times), duration(bySize.at(-1)!.capture)],
				target: { text: "2x a plain copy", met: Math.max(...against("plain")) <= 2 },
			};
		});
		const worst = ["Worst against a copy that checks UTF-8", "Worst against `table.clone`"];
		return { header: ["Data", ...VALUE_SIZES.map(size), ...worst, `Time for ${size(VALUE_SIZES.at(-1)!)}`], rows };
	},
};

const FOLDS = [
	{ bytes: 1e4, updates: 500 },
	{ bytes: 1e5, updates: 50 },
	{ bytes: 1e6, updates: 5 },
];

const folding: Section = {
	name: "folding",
	title: "Folding",
	method:
		"The longest frame while updates of one large value fold, each changing one field. The frame in which the game makes the calls is left out. " +
		"A fold stops for the frame after a fixed amount of work, but one update is never split. A value for which one is too long belongs in a profile or in several keys.",
	async run({ measure }) {
		const frames = await measure<[alone: number, folded: number][]>("cpu/folding", FOLDS);
		const rows = frames.map(([alone, folded], index) => {
			const title = `${FOLDS[index]!.updates} updates of ${size(FOLDS[index]!.bytes)}`;
			return {
				cells: [title, duration(folded), duration(alone), times(folded / alone)],
				target: { text: "under 16 ms", met: folded < FRAME_SECONDS },
			};
		});
		return { header: ["Waiting on one key", "Longest frame", "With one update alone", "Ratio"], rows };
	},
};

const memory: Section = {
	name: "memory",
	title: "Memory",
	method:
		"One server writes each key once, and then makes no call for three minutes. The heap's growth includes the simulator's timers and the VM's table of strings. " +
		"The module's own share is what is freed by dropping it.",
	async run({ measure }) {
		const keys = 100_000;
		const { busy, quiet, held } = await measure<Memory>("cpu/memory", { keys });
		const target = { text: "holds under 1% of the busy growth", met: held < busy / 100 };
		return {
			header: [
				"Keys written",
				"Heap growth while busy",
				"Heap growth when quiet",
				"Held by the module when quiet",
			],
			rows: [{ cells: [count(keys), ...[busy, quiet, held].map((kilobytes) => size(kilobytes * 1024))], target }],
		};
	},
};

export const STORE_CPU_SECTIONS = [queueDepth, capture, folding, memory];
