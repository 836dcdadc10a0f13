import type { MethodTimes } from "../../bench/figures";
import type { Row, Section } from "./section";
import { count, duration, size, times } from "./units";

const HEADER = ["Sizes", "Small", "Large", "10 times as large", "Growth", "Encodes"];
const STOPWATCH =
	"The module's time for one call, which may be spread over frames. The stopwatch stops in data store calls, timers and `JSONEncode`, which are the engine's work. " +
	'"Growth" is the last size against the one before: linear work gives 10x. "Encodes" are the runs of `JSONEncode` at each size.';
/** Linear, with room for data that no longer fits the processor's caches. */
const MOST_GROWTH = 15;

/** The most that any entry's time grows at the last size. */
function growthOf({ seconds, sizes }: MethodTimes): number | undefined {
	return sizes.length === 1 ? undefined : Math.max(...seconds.map((bySize) => bySize[2]! / bySize[1]!));
}

function toCells(timed: MethodTimes): string[] {
	const { method, unit, sizes, seconds } = timed;
	const atSize = (index: number) => seconds.map((bySize) => duration(bySize[index]!)).join(" / ");
	const growth = growthOf(timed);
	const encodes = timed.encodes.map(count).join(", ");
	if (growth === undefined) return [method, "", atSize(0), "", "", "", encodes];
	const sized = unit === "bytes" ? sizes.map(size).join(", ") : `${sizes.map(count).join(" / ")} ${unit}`;
	return [method, sized, ...sizes.map((_, index) => atSize(index)), times(growth), encodes];
}

export const features: Section = {
	name: "features",
	title: "CPU of each feature",
	method:
		`${STOPWATCH} Each cell is TypeScript's entry module, then the Luau model's. ` +
		"Profiles hold an adventure game's inventory, quests and furniture. Reads come from the cache unless stated.",
	async run({ measure }) {
		const rows = (await measure<MethodTimes[]>("cpu/features", undefined)).map((timed): Row => {
			const growth = growthOf(timed);
			// A board's reads are bounded by its top list and its bands, so their growth is no test.
			const isJudged = growth !== undefined && timed.unit !== "scores";
			const target = isJudged ? { text: `${MOST_GROWTH}x or less`, met: growth <= MOST_GROWTH } : undefined;
			return { cells: toCells(timed), target, isHeadline: !timed.method.endsWith("not cached") };
		});
		return { header: ["Feature", ...HEADER], rows };
	},
};

export const methods: Section = {
	name: "methods",
	title: "CPU of every other method",
	method:
		`${STOPWATCH} The module runs it ` +
		"when a value is large enough to be near the size limit, or when a busy key's value has fractions, escapes or buffers, whose size only it knows.",
	async run({ measure }) {
		const all = await measure<MethodTimes[]>("cpu/methods", undefined);
		const rows = all.map((timed) => ({ cells: toCells(timed) }));
		return { header: ["Method", ...HEADER], rows };
	},
};
