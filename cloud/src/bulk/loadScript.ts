import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { digest } from "../digest";
import { CloudError, describeThrown } from "../errors";
import { checkReshape, type Reshape } from "../profiles/transformData";
import type { Json } from "../validation/json";
import type { EntryInfo } from "../writes/edits";

type Script = (value: Json, info: EntryInfo) => unknown;

export async function loadScript(file: string): Promise<{ script: Script; source: string; reshape: Reshape }> {
	const source = digest(await readFile(file));
	let exported: Record<string, unknown>;
	try {
		exported = (await import(pathToFileURL(file).href)) as typeof exported;
	} catch (thrown) {
		throw new CloudError("transformFailed", `${file} did not load: ${describeThrown(thrown)}`);
	}
	const { default: script, dataVersion, drops } = exported;
	if (typeof script === "function")
		return { script: script as Script, source, reshape: checkReshape({ dataVersion, drops }) };
	throw new CloudError(
		"transformFailed",
		`${file} must export a function, as in: export default (value) => value + 1`,
	);
}
