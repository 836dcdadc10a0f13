import { parse, printParseErrorCode, type ParseError } from "jsonc-parser";
import { readText, type Properties } from "../build/tree";
import { Failure } from "../command";

export type JsonObject = Readonly<Record<string, unknown>>;

/** Reads JSON as Rojo does, with comments and trailing commas. */
export function readJson(file: string): unknown {
	const text = readText(file);
	const errors: ParseError[] = [];
	const value: unknown = parse(text, errors, { allowTrailingComma: true });
	if (errors[0] === undefined) return value;
	const line = text.slice(0, errors[0].offset).split("\n").length;
	throw new Failure(`${file}:${line} is not valid JSON in UTF-8: ${printParseErrorCode(errors[0].error)}.`);
}

export function isObject(value: unknown): value is JsonObject {
	return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown, what: string): JsonObject {
	if (isObject(value)) return value;
	throw new Failure(`${what} must be a JSON object.`);
}

export function optionalString(value: unknown, what: string): string | undefined {
	if (value === undefined || typeof value === "string") return value;
	throw new Failure(`${what} must be a string.`);
}

/** The strings, numbers and booleans among Rojo's properties or attributes, bare or as in `{ "Bool": true }`. */
export function plainValues(values: unknown): Properties {
	const entries = Object.entries(isObject(values) ? values : {}).flatMap(([name, written]) => {
		const value = isObject(written) ? Object.values(written)[0] : written;
		return typeof value === "object" || value === undefined ? [] : [[name, value]];
	});
	return Object.fromEntries(entries) as Properties;
}
