import assert from "node:assert/strict";
import { it } from "node:test";
import { loadSources } from "../luauTypes/sources";

const { checker, exportsOf } = loadSources();

for (const file of ["src/index.ts", "src/testing/index.ts"]) {
	it(`documents every export of ${file}`, () => {
		const symbols = [...exportsOf(file)];
		const undocumented = symbols.filter(([, symbol]) => symbol.getDocumentationComment(checker).length === 0);
		assert(symbols.length > 0);
		assert.deepEqual(
			undocumented.map(([name]) => name),
			[],
		);
	});
}
