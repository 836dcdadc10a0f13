import { appendFileSync, truncateSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";

const SCAN_BYTES = 65_536;

async function lengthOfWholeLines(file: FileHandle): Promise<number> {
	for (let end = (await file.stat()).size; end > 0; end -= SCAN_BYTES) {
		const start = Math.max(end - SCAN_BYTES, 0);
		const { buffer } = await file.read(Buffer.alloc(end - start), 0, end - start, start);
		if (buffer.includes("\n")) return start + buffer.lastIndexOf("\n") + 1;
	}
	return 0;
}

/** A file that only ever holds whole lines, so that `import` can read it. */
export class LineFile {
	readonly #file: FileHandle;
	readonly #path: string;
	#length: number;

	private constructor(file: FileHandle, path: string, length: number) {
		this.#file = file;
		this.#path = path;
		this.#length = length;
	}

	/** A line that a kill tore is dropped, as nothing has relied on it. */
	static async open(path: string): Promise<LineFile> {
		const file = await open(path, "a+", 0o600);
		const length = await lengthOfWholeLines(file);
		truncateSync(path, length);
		return new LineFile(file, path, length);
	}

	get isEmpty(): boolean {
		return this.#length === 0;
	}

	/** It is synchronous, so that it cannot interleave with another entry's. */
	append(line: string): void {
		try {
			appendFileSync(this.#file.fd, line);
			this.#length += Buffer.byteLength(line);
		} catch (thrown) {
			truncateSync(this.#path, this.#length);
			throw thrown;
		}
	}

	clear(): void {
		truncateSync(this.#path, (this.#length = 0));
	}

	sync(): Promise<void> {
		return this.#file.datasync();
	}

	close(): Promise<void> {
		return this.#file.close();
	}
}
