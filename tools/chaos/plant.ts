import { buildPatchedSpecs } from "../build/patch";
import type { Tree } from "../build/tree";
import type { Mutant } from "./mutants";

const ENTRY = "ReplicatedStorage/Project/test/chaos/main";

/** Compiles once, with every mutant in the TypeScript behind a switch. It gives the place with one of them switched on. */
export function plant(mutants: readonly Mutant[]): (mutant: Mutant | undefined) => Tree {
	const edits = mutants.map(({ module, find, replace }, index) => ({
		module,
		find,
		replace: `((_G as { mutant?: number }).mutant === ${index} ? (${replace}) : (${find}))`,
	}));
	const tree = buildPatchedSpecs(edits);
	return (mutant) => {
		const choice = `_G.mutant = ${mutant === undefined ? -1 : mutants.indexOf(mutant)}; `;
		return tree.map((script) =>
			script.path.join("/") === ENTRY ? { ...script, source: choice + script.source } : script,
		);
	};
}
