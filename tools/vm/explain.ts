import type { Tree } from "../build/tree";

const PLUMBING = /^(tools\/host\/|loader|\[C\])|tools\/vm\/lune|[/_]testez[/@]|RuntimeLib|model\/simulator\/time\//;

/** Drops the runner's own frames from an error, and quotes the lines that it names: there are no source maps. */
export function explain(error: string, tree: Tree): string {
	const [message = "", ...frames] = error.trimEnd().split("\n");
	const lines = [message, ...frames.filter((frame) => !PLUMBING.test(frame.trim()))];
	const quoted = new Set<string>();
	return lines
		.flatMap((line) => {
			const [place, file, number] = /([^\s:]+\.luau?):(\d+)/.exec(line) ?? [];
			const source = tree.find((script) => script.file === file)?.source.split("\n")[Number(number) - 1];
			if (source === undefined || quoted.has(place!)) return [line];
			quoted.add(place!);
			return [line, `    > ${source.trim()}`];
		})
		.join("\n");
}
