import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { digest } from "../digest";
import { Progress } from "./progress";

export const OLD_VALUES = "old-values.jsonl";
const UNDONE = "undone";

function readNote(file: string): string | undefined {
	return existsSync(file) ? readFileSync(file, "utf8") : undefined;
}

/** A kill leaves either the earlier text or this one. */
export function writeWhole(file: string, text: string): void {
	mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
	writeFileSync(`${file}.new`, text, { flush: true });
	renameSync(`${file}.new`, file);
}

/** Under the home folder, so that a run from another directory still finds it. */
export function defaultJobFolder(label: string, identity: string): string {
	const name = `${label.replace(/[^\w-]+/g, "_")}-${digest(identity).slice(0, 12)}`;
	return join(homedir(), ".safe-datastore", name);
}

/** A file that is renamed is known by its entries, and one that is edited by its path. Neither starts a new job. */
export function importJobFolder(label: string, target: string, file: string, source: string, apply: boolean): string {
	const byEntries = defaultJobFolder(label, `${target} ${source}`);
	const byPath = `${defaultJobFolder(label, `${target} ${resolve(file)}`)}.path`;
	const earlier = readNote(byPath);
	const folder = earlier && existsSync(earlier) && !existsSync(byEntries) ? earlier : byEntries;
	if (apply) writeWhole(byPath, folder);
	return folder;
}

/** If the file is a job's old values, that job can no longer say that what it finished is still done. */
export function noteUndo(file: string): void {
	if (basename(file) !== OLD_VALUES || !Progress.exists(dirname(file))) return;
	writeWhole(join(dirname(file), UNDONE), new Date().toISOString());
}

export function undoneAt(folder: string): string | undefined {
	return readNote(join(folder, UNDONE));
}

/** Notes that a job has done all of one request, so that a later run of it is no longer taken for a resumption. */
export class Completion {
	readonly #file: string;
	readonly #request: string;

	constructor(folder: string, request: unknown) {
		this.#file = join(folder, "completed");
		this.#request = digest(JSON.stringify(request));
	}

	isNoted(): boolean {
		return readNote(this.#file) === this.#request;
	}

	note(): void {
		writeWhole(this.#file, this.#request);
	}
}
