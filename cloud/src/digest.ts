import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";

export function digest(content: string | Uint8Array): string {
	return createHash("sha256").update(content).digest("hex");
}

export async function digestFile(file: string): Promise<string> {
	const hash = createHash("sha256");
	for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer);
	return hash.digest("hex");
}
