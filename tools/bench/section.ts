export interface Target {
	readonly text: string;
	readonly met: boolean;
}

export interface Row {
	readonly cells: readonly string[];
	readonly target?: Target;
	/** Whether the benchmarks page has it. The command prints every row. */
	readonly isHeadline?: boolean;
	/** What a reader must know about this row. Rows that give the same text share one note. */
	readonly method?: string;
}

/** One panel of the chart. */
export interface Panel {
	readonly title: string;
	readonly measure: string;
	readonly bars: readonly { readonly name: string; readonly value: number; readonly label: string }[];
}

export interface Table {
	readonly header: readonly string[];
	readonly rows: readonly Row[];
	readonly panels?: readonly Panel[];
}

/** Calls `main` of a module under `bench/`. */
export type Measure = <Output>(entry: string, input: unknown) => Promise<Output>;

export interface Bench {
	readonly measure: Measure;
	readonly seed: number;
}

export interface Section {
	/** What the filter matches. */
	readonly name: string;
	readonly title: string;
	/** What a reader must know about every row. */
	readonly method: string;
	readonly run: (bench: Bench) => Promise<Table>;
}

/** A section that has been run. */
export type Report = Omit<Section, "run"> & Table;
