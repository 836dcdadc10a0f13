import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { createScanner } from "jsonc-parser";
import { CloudError, expected } from "../errors";
import { type EntryLine, parseLine } from "./entryLines";

type Numbered<T> = [number: number, item: T | CloudError];

/** A document has to be held in memory whole. */
const MAX_DOCUMENT_LENGTH = 100_000_000;

/** Drops a byte order mark, and refuses bytes that it would otherwise replace. */
const utf8 = new TextDecoder("utf-8", { fatal: true });

export function decodeText(bytes: Uint8Array): string {
	try {
		return utf8.decode(bytes);
	} catch {
		throw new CloudError("invalidValue", "this is not UTF-8 text. Save the file as UTF-8.");
	}
}

function caught<T>(read: () => T): T | CloudError {
	try {
		return read();
	} catch (thrown) {
		return expected(thrown);
	}
}

export async function* readLines(file: string): AsyncGenerator<Numbered<string>> {
	// Latin-1 keeps the bytes as they are, so that bad UTF-8 can be blamed on its own line.
	const input = createReadStream(file, "latin1");
	let number = 0;
	try {
		for await (const bytes of createInterface({ input, crlfDelay: Infinity })) {
			yield [++number, caught(() => decodeText(Buffer.from(bytes, "latin1")).trim())];
		}
	} finally {
		input.destroy();
	}
}

/** The text of each object in an array, or in a run of objects that span lines. Its parser judges what is inside. */
function* splitDocument(text: string, firstLine: number): Generator<Numbered<string>> {
	const scanner = createScanner(text, true);
	let [depth, start, line, outline] = [0, 0, firstLine, ""];
	for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
		const at = scanner.getTokenOffset();
		if (depth === 0) [start, line] = [at, firstLine + scanner.getTokenStartLine()];
		if (text[at] === "{") depth++;
		else if (text[at] === "}" && depth > 0) {
			if (--depth > 0) continue;
			outline += "o";
			yield [line, text.slice(start, at + 1)];
		} else if (depth === 0) outline += text[at];
	}
	if (depth === 0 && /^(o*|\[(o(,o)*)?\])$/.test(outline)) return;
	const problem = "the file is neither JSON Lines nor one whole JSON array of objects. It may have been cut short.";
	yield [line, new CloudError("invalidValue", problem)];
}

/** Each line that is not blank, or each item if the file is a JSON array or is pretty-printed. */
async function* readTexts(file: string): AsyncGenerator<Numbered<string>> {
	let document: { text: string; firstLine: number } | undefined;
	let isFirst = true;
	for await (const [number, line] of readLines(file)) {
		if (line instanceof CloudError) yield [number, line];
		else if (document) document.text += `\n${line}`;
		else if (isFirst && /^(\[|\{$)/.test(line)) document = { text: line, firstLine: number };
		else if (line) yield [number, line];
		isFirst &&= line === "";
		if (document && document.text.length > MAX_DOCUMENT_LENGTH) {
			const problem = "a JSON document this large cannot be read. Put each entry on a line of its own.";
			return yield [document.firstLine, new CloudError("invalidValue", problem)];
		}
	}
	if (document) yield* splitDocument(document.text, document.firstLine);
}

/** Each entry with the number of its line, or the reason why it is none. */
export async function* readEntries(file: string): AsyncGenerator<Numbered<EntryLine>> {
	for await (const [number, text] of readTexts(file)) {
		yield [number, text instanceof CloudError ? text : caught(() => parseLine(text))];
	}
}
