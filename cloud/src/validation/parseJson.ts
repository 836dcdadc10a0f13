import { visit } from "jsonc-parser";
import { MAX_DEPTH } from "../../../src/shared/limits";
import { CloudError, describeThrown } from "../errors";
import type { Json, Path } from "./json";
import { depthError, valueError } from "./value";

/** The most digits that `toExponential` gives. */
const MAX_DIGITS = 101;

/** This only protects the stack, so it is beyond any value that Roblox holds. The exact limit is checked later. */
function checkDepth(path: Path): void {
	if (path.length > 5 * MAX_DEPTH) throw depthError(path.slice(0, MAX_DEPTH));
}

function significantDigits(literal: string): string {
	const digits = literal.replace(/e.*|[-.]/gi, "");
	const first = digits.search(/[1-9]/);
	return first < 0 ? "" : digits.slice(first, [...digits].findLastIndex((digit) => digit !== "0") + 1);
}

/** Roblox spells 0.1 as 0.10000000000000001, so any correct spelling of the double passes, not only the shortest. */
function survivesParsing(literal: string, parsed: number): boolean {
	const digits = significantDigits(literal);
	if (!Number.isFinite(parsed) || digits.length > MAX_DIGITS) return false;
	if (digits === significantDigits(String(parsed))) return true;
	return digits === significantDigits(parsed.toExponential(digits.length - 1));
}

/** `JSON.parse`, except that it refuses to round a number or to drop a repeated name. */
export function parseJson(text: string): Json {
	let value: Json;
	try {
		value = JSON.parse(text) as Json;
	} catch (thrown) {
		throw new CloudError("invalidValue", `this is not JSON (${describeThrown(thrown)}).`);
	}
	const names: Set<string>[] = [];
	visit(text, {
		onArrayBegin: (_offset, _length, _line, _column, path) => checkDepth(path()),
		onObjectBegin(_offset, _length, _line, _column, path) {
			checkDepth(path());
			names.push(new Set());
		},
		onObjectEnd: () => void names.pop(),
		onObjectProperty(name, _offset, _length, _line, _column, path) {
			if (names.at(-1)?.has(name)) throw valueError([...path(), name], "is given twice. Keep one.");
			names.at(-1)?.add(name);
		},
		onLiteralValue(parsed: unknown, offset, length, _line, _column, path) {
			const literal = text.slice(offset, offset + length);
			if (typeof parsed !== "number" || survivesParsing(literal, parsed)) return;
			throw valueError(path(), `is ${literal}, which would become ${parsed}. Round it, or store it as a string.`);
		},
	});
	return value;
}
