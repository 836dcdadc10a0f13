import { writeFileSync } from "node:fs";
import { runCommand } from "./command";
import { generateLuauTypes, TYPES_FILE } from "./luauTypes/generate";
import { loadSources } from "./luauTypes/sources";
import { fromRoot } from "./paths";

runCommand(async () => {
	writeFileSync(fromRoot(TYPES_FILE), generateLuauTypes(loadSources()));
	console.log(`Wrote ${TYPES_FILE}`);
	return true;
});
