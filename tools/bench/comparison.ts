import type { Panel, Row } from "./section";

/** What each contender scored, with SafeDataStore first. */
export type Scores<T> = readonly [T, ...T[]];

export interface Comparison<T> extends Pick<Row, "isHeadline" | "method"> {
	readonly title: string;
	readonly show: (score: T) => string;
	readonly target?: readonly [text: string, isMet: (...scores: T[]) => boolean];
}

export function compare<T>(scores: Scores<T>, { title, show, target, ...rest }: Comparison<T>): Row {
	return {
		...rest,
		cells: [title, ...scores.map(show)],
		target: target && { text: target[0], met: target[1](...scores) },
	};
}

export function toPanel(
	title: string,
	measure: string,
	names: readonly string[],
	values: readonly number[],
	show: (value: number) => string,
): Panel {
	return { title, measure, bars: values.map((value, index) => ({ name: names[index]!, value, label: show(value) })) };
}
